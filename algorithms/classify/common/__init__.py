"""What this family's methods share."""
