"""The back ends for artists: pyqtgraph for the screen, QPainter for PNG, SVG and PDF, and matplotlib."""
