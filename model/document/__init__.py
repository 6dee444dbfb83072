"""The scene: an immutable value, and every edit of it."""
