"""Parsed tables: their columns, and the options with which they are read."""
