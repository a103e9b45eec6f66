"""Finding the points that are near a point."""
