"""What a method declares, is handed and gives back."""
