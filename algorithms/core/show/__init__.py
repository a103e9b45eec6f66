"""What a result shows: figures, tables and the working."""
