"""What every plot is made of: Figure → Axes → artists, with styles and text layout.

`plots` has the plot types.
"""
