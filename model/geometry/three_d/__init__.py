"""Cameras, and the pictures of surfaces and solids."""
