"""The scene: an immutable value, its edits and its file."""
