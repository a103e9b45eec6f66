"""Changes made by hand, as steps of a recipe. They belong to no family."""
