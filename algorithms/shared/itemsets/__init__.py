"""Transactions, and the searches for their frequent itemsets."""
