"""Painting artists with QPainter, on any device."""

import math
from collections.abc import Iterable

import numpy as np
import shiboken6
from PySide6.QtCore import Qt, QThread
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPainterPath, QPixmap

from quadrica.model.arrays import Floats
from quadrica.model.plotting.artists import Artist, Group, Image, Markers, Polygons, Polylines, Text

from .fonts import paint_text
from .primitives import MAX_EXACT_MARKERS, build_polygon, get_brush, get_pen, get_symbol_path, wrap_image


def paint_artists(painter: QPainter, artists: Iterable[Artist]) -> None:
    """Paint `artists` in order. Labels must have been placed."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for artist in artists:
        match artist:
            case Image():
                painter.drawImage(0, 0, wrap_image(artist))
            case Polygons():
                _paint_polygons(painter, artist)
            case Polylines():
                _paint_polylines(painter, artist)
            case Markers():
                _paint_markers(painter, artist)
            case Text():
                paint_text(painter, artist)
            case Group(children, (x, y)):
                painter.translate(x, y)
                paint_artists(painter, children)
                painter.translate(-x, -y)


def rasterise_artists(artists: Iterable[Artist], width: int, height: int) -> Image:
    """Return `artists` painted on a transparent image."""
    image = Image(np.zeros((height, width), np.uint32), has_alpha=True)
    device = wrap_image(image)
    with QPainter(device) as painter:
        paint_artists(painter, artists)
    return image


def build_polyline_path(lines: Iterable[Floats]) -> QPainterPath:
    """Return a path with an open subpath for each of `lines` (n, 2)."""
    path = QPainterPath()
    for points in lines:
        if len(points) > 2:
            path.addPolygon(build_polygon(points))
        else:  # even a region smaller than a pixel leaves a dot
            (x0, y0), (x1, y1) = points[0].tolist(), points[-1].tolist()
            path.moveTo(x0, y0)
            path.lineTo(x1 + 0.01, y1)
    return path


def _paint_polygons(painter: QPainter, artist: Polygons) -> None:
    # An outline in the fill colour closes the seam that antialiasing leaves between neighbours.
    painter.setPen(get_pen(artist.colour if artist.opacity == 1 else None, 1.0))
    painter.setBrush(get_brush(artist.colour, artist.opacity))
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for points in artist.polygons:
        path.addPolygon(build_polygon(points))
        path.closeSubpath()
    painter.drawPath(path)


def _paint_polylines(painter: QPainter, artist: Polylines) -> None:
    painter.setPen(get_pen(artist.colour, artist.width, artist.dashes, artist.opacity))
    painter.setBrush(get_brush(None))
    for points in artist.lines:  # Qt strokes many small paths faster than one large one
        painter.drawPath(build_polyline_path([points]))


def _paint_symbols(painter: QPainter, artist: Markers, points: Iterable[list[float]]) -> None:
    painter.setPen(get_pen(artist.edge_colour, artist.edge_width, (), artist.opacity))
    painter.setBrush(get_brush(artist.fill_colour, artist.opacity))
    for x, y in points:
        painter.drawPath(get_symbol_path(artist.symbol, artist.size).translated(x, y))


def _paint_markers(painter: QPainter, artist: Markers) -> None:
    if len(artist.points) <= MAX_EXACT_MARKERS or painter.paintEngine().type() != QPaintEngine.Type.Raster:
        _paint_symbols(painter, artist, artist.points.tolist())
        return
    side = 2 * math.ceil(0.75 * artist.size + artist.edge_width) + 1
    sprite = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    sprite.fill(0)
    with QPainter(sprite) as sprite_painter:
        sprite_painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_symbols(sprite_painter, artist, [[side / 2, side / 2]])
    if not QThread.isMainThread():  # a QPixmap belongs to the main thread
        for x, y in (np.floor(artist.points) - side // 2).astype(int).tolist():
            painter.drawImage(x, y, sprite)
        return
    # Each row is a QPainter.PixmapFragment: centre, source rectangle, scales, rotation and opacity.
    fragments = np.tile([0.0, 0, 0, 0, side, side, 1, 1, 0, 1], (len(artist.points), 1))
    fragments[:, :2] = np.floor(artist.points) + 0.5
    first = shiboken6.wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment)
    assert isinstance(first, QPainter.PixmapFragment)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(first, len(fragments), QPixmap(sprite))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
