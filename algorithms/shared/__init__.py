"""Mathematics that several families use."""
