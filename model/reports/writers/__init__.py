"""Blocks as plain text, HTML and LaTeX."""
