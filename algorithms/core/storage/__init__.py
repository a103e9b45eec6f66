"""Stored values, as a project file holds them."""
