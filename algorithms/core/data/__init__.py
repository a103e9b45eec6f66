"""Datasets: tables, baskets, sequences and belief networks, and their recipes."""
