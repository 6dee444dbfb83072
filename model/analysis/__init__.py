"""The results of a scene, as numbers."""
