"""Scene files, the built-in examples and decks."""
