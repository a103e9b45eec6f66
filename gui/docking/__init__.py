"""A result's views as tabs that can be dragged to any side, onto each other, or out and back."""
