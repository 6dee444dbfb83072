"""Worked solutions and analyses as blocks, and the writers that format blocks."""
