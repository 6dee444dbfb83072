"""The Qt pens, brushes, symbols and images that both back ends make from artists."""

from functools import lru_cache

import numpy as np
import shiboken6
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainterPath, QPen, QPolygonF

from quadrica.model.arrays import Floats
from quadrica.model.plotting.artists import Image
from quadrica.model.plotting.symbols import SYMBOL_OUTLINES

MAX_EXACT_MARKERS = 12
"""On pixel devices, more markers than this are copies of one sprite."""


@lru_cache(maxsize=256)
def get_brush(colour: str | None, opacity: float = 1.0) -> QBrush:
    """Return a solid brush, or an empty one if `colour` is None."""
    if colour is None:
        return QBrush()
    value = QColor(colour)
    value.setAlphaF(opacity)
    return QBrush(value)


@lru_cache(maxsize=256)
def get_pen(colour: str | None, width: float, dashes: tuple[float, ...] = (), opacity: float = 1.0) -> QPen:
    """Return a pen as `Polylines` describes it, or an empty one if `colour` is None."""
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(get_brush(colour, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap if dashes and dashes[0] >= 1 else Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)  # on smooth curves it looks round, at half the cost
    if dashes:
        pen.setDashPattern(dashes)
    return pen


def build_polygon(points: Floats) -> QPolygonF:
    """Return `points` (n, 2), with n > 0, as a polygon. They are copied without a Python loop."""
    polygon = QPolygonF()
    polygon.resize(len(points))
    memory = shiboken6.VoidPtr(polygon.data(), 16 * len(points), True)  # type: ignore[call-arg, arg-type]
    np.frombuffer(memory).reshape(-1, 2)[:] = points  # type: ignore[call-overload]
    return polygon


@lru_cache(maxsize=64)
def get_symbol_path(symbol: str, size: float) -> QPainterPath:
    """Return the outline of the marker `symbol`, centred on the origin."""
    path = QPainterPath()
    if symbol == "circle":
        path.addEllipse(QPointF(), size / 2, size / 2)
    else:
        path.addPolygon(build_polygon(size * SYMBOL_OUTLINES[symbol]))
        path.closeSubpath()
    return path


def wrap_image(artist: Image) -> QImage:
    """Return a QImage that shares the pixels of `artist`, which must outlive it."""
    height, width = artist.pixels.shape
    image_format = (
        QImage.Format.Format_ARGB32_Premultiplied if artist.has_alpha else QImage.Format.Format_RGB32
    )
    return QImage(artist.pixels.data, width, height, 4 * width, image_format)
