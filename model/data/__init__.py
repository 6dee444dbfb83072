"""Labelled rows, and where they came from."""
