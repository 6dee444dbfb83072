"""The two back ends for artists: pyqtgraph items for the screen, and QPainter for PNG, SVG and PDF."""
