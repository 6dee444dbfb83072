"""Artists as pyqtgraph items, which are updated in place from frame to frame.

Item coordinates are device pixels, so that precision does not depend on the zoom.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from quadrica.model.arrays import Array, Floats, Mask
from quadrica.model.cache import Cache
from quadrica.model.plotting.artists import Artist, Group, Image, Markers, Polylines, Rectangle
from quadrica.model.plotting.symbols import MAX_SYMBOL_EXTENT

from .painter import build_polyline_path, paint_artists, rasterise_artists
from .primitives import MAX_EXACT_MARKERS, get_brush, get_pen, get_symbol_path, wrap_image

MAX_LINES_PER_ITEM = 16
"""The time that Qt takes to stroke one path grows faster than its number of lines."""
MAX_LIVE_MARKERS = 500
"""A group of more markers than this is painted once, and shown as an image while it is unchanged."""
MIN_STATIC_ARTISTS = 24
"""Painting this many items takes longer than blending one image of them."""
MAX_SEPARATE_ARTISTS = 120
"""In a still frame with more artists, lines and markers share one item, which takes half the time."""
_HAIRLINE_OFFSETS = ((0.57, 0.18), (-0.44, 0.41), (-0.13, -0.59))
"""Three lines of width 1 at these offsets, times w − 1, cover about as much as one of width w ≤ 2."""
_BOUNDS = QRectF(-1e5, -1e5, 2e5, 2e5)
"""Every item reports these bounds. The plot area clips them, and exact ones would cost more than painting."""


def _suits_hairlines(artist: Polylines) -> bool:
    return 1 < artist.width <= 2 and artist.opacity == 1 and not artist.dashes


class _FixedBounds:
    def boundingRect(self) -> QRectF:
        return _BOUNDS


class RasterItem(_FixedBounds, pg.ImageItem):  # type: ignore[misc]
    """An ImageItem of packed ARGB pixels, which Qt copies to the screen without conversion."""

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")

    def set_artist(self, artist: Image, pixel_ratio: float) -> None:
        self._artist = artist
        if self.image is None or self.image.shape != artist.pixels.shape:
            self.setImage(artist.pixels, autoLevels=False)
        self.image: Array | None = artist.pixels
        self.render()

    def render(self) -> None:
        self.qimage, self._renderRequired, self._unrenderable = wrap_image(self._artist), False, False


class CurveItem(_FixedBounds, pg.PlotCurveItem):  # type: ignore[misc]
    """A PlotCurveItem of several polylines."""

    def __init__(self) -> None:
        super().__init__(antialias=True, connect="array", skipFiniteCheck=True)

    def set_artist(self, artist: Polylines, pixel_ratio: float) -> None:
        self._artist = artist
        self.opts["pen"] = get_pen(artist.colour, artist.width, artist.dashes, artist.opacity)
        # setData would validate the points, and notify a view box that does not scale this item.
        (self.xData, self.yData), self.path = np.concatenate(artist.lines).T, None
        self._lineSegmentsRendered = False

    def generatePath(self, x: Floats, y: Floats) -> QPainterPath:
        if len(lines := self._artist.lines) <= MAX_LINES_PER_ITEM:
            return build_polyline_path(lines)
        is_connected = np.ones(len(x), bool)
        is_connected[np.cumsum(list(map(len, lines))) - 1] = False
        path: QPainterPath = pg.arrayToQPath(x, y, is_connected, finiteCheck=False)
        return path

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None) -> None:
        """During a drag, imitate a wider pen by hairlines, which Qt draws 15 times faster."""
        artist = self._artist
        if not (self.parentItem().is_dragged and _suits_hairlines(artist)):
            super().paint(painter, option, widget)
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(get_pen(artist.colour, 1))
        path, spread = self.getPath(), artist.width - 1
        for x, y in _HAIRLINE_OFFSETS:
            painter.drawPath(path.translated(spread * x, spread * y))


class MarkerItem(_FixedBounds, pg.ScatterPlotItem):  # type: ignore[misc]
    """A ScatterPlotItem of identical markers."""

    def __init__(self) -> None:
        super().__init__(antialias=True)
        self._appearance: object = None
        self._points = np.empty((0, 2))

    def set_artist(self, artist: Markers, pixel_ratio: float) -> None:
        count = len(artist.points)
        colours = artist.fill_colour, artist.edge_colour, artist.opacity
        appearance = (
            artist.symbol,
            artist.size,
            artist.edge_width,
            colours,
            count > MAX_EXACT_MARKERS,
            pixel_ratio,
        )
        if appearance != self._appearance:
            self._appearance = appearance
            self._set_appearance(artist, pixel_ratio)
        elif np.array_equal(artist.points, self._points):
            return
        # setData looks up the style of every point in Python. Copying one record does not.
        self.data: Array = self.data if len(self.data) == count else self.data[:1].repeat(count)
        self.data["x"], self.data["y"] = artist.points.T
        self._points = artist.points
        self.invalidate()

    def _set_appearance(self, artist: Markers, pixel_ratio: float) -> None:
        """Many markers are sprites in logical pixels; a few are exact paths in the item's coordinates."""
        uses_sprites = len(artist.points) > MAX_EXACT_MARKERS
        # pyqtgraph scales the path and the pen by this length.
        side = artist.size * (1 if artist.symbol == "circle" else MAX_SYMBOL_EXTENT) + artist.edge_width
        self.setData(
            [0],
            [0],
            symbol=get_symbol_path(artist.symbol, artist.size / side),
            size=side / pixel_ratio if uses_sprites else side,
            pen=get_pen(artist.edge_colour, artist.edge_width / side, (), artist.opacity),
            brush=get_brush(artist.fill_colour, artist.opacity),
            pxMode=uses_sprites,
        )

    def viewRect(self) -> QRectF:
        return _BOUNDS

    def _maskAt(self, _: object) -> Mask:
        return np.ones(len(self.data), bool)  # the plot has already removed the points that are out of view


class PainterItem(_FixedBounds, QGraphicsItem):
    """Text and polygons. pyqtgraph's own text items interpret HTML, and it has no item for polygons."""

    artists: Sequence[Artist] = ()

    def set_artist(self, artist: Group, pixel_ratio: float) -> None:
        self.artists = artist.artists

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, /, widget: QWidget | None = None
    ) -> None:
        paint_artists(painter, self.artists)


class FigureItem(PainterItem):
    """The background and the decorations, which are skipped while only `content_rect` needs repainting."""

    def __init__(self) -> None:
        super().__init__()
        self.background_colour, self.content_rect, self.is_content_opaque = "#ffffff", QRectF(), False
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, /, widget: QWidget | None = None
    ) -> None:
        exposed = option.exposedRect
        is_content_only = self.content_rect.contains(exposed)
        if not (is_content_only and self.is_content_opaque):
            painter.fillRect(exposed.adjusted(-2, -2, 2, 2), get_brush(self.background_colour))
        if not is_content_only:
            super().paint(painter, option, widget)


_ITEM_TYPES: frozendict[type, Any] = frozendict(
    {Image: RasterItem, Polylines: CurveItem, Markers: MarkerItem, Group: PainterItem}
)


class PlotAreaItem(QGraphicsRectItem):
    """The plot area: it clips its children, and keeps a pool of them of each type."""

    def __init__(self) -> None:
        super().__init__()
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlags(
            self.GraphicsItemFlag.ItemClipsChildrenToShape | self.GraphicsItemFlag.ItemHasNoContents
        )
        self._pools: dict[type, list[Any]] = {artist_type: [] for artist_type in _ITEM_TYPES}
        self._shown: dict[Any, tuple[Artist, float, int]] = {}
        self._cache = Cache()
        self.is_dragged = False
        self._previous_artists: Sequence[Artist] = ()

    def _freeze_static_artists(self, artists: Sequence[Artist], area: Rectangle) -> list[Artist]:
        """During a drag, merge the ellipses and markers that stay where they are into one image."""
        previous, self._previous_artists = self._previous_artists, artists if self.is_dragged else ()
        previous_ids = set(map(id, previous))
        static = tuple(
            item for item in artists if id(item) in previous_ids and isinstance(item, Polylines | Markers)
        )
        if len(static) < MIN_STATIC_ARTISTS:
            return list(artists)
        image = self._cache.get_or_compute(
            "static", (static, area), lambda: rasterise_artists(static, area.width, area.height)
        )
        static_ids = set(map(id, static[1:]))
        return [image if item is static[0] else item for item in artists if id(item) not in static_ids]

    def _flatten(self, artists: Sequence[Artist], area: Rectangle) -> Iterator[Artist]:
        """Yield one artist for each item: nothing empty, and adjacent text and polygons as one group."""
        item_types = set(_ITEM_TYPES)
        if self.is_dragged:
            item_types -= {Markers}  # an item costs more than painting the few markers that it has
        elif len(artists) > MAX_SEPARATE_ARTISTS:
            item_types -= {Polylines, Markers}
        for has_item, run in groupby(artists, lambda artist: type(artist) in item_types):
            for artist in run if has_item else ():
                match artist:
                    case Polylines(lines) if lines and self.is_dragged and _suits_hairlines(artist):
                        yield artist
                    case Polylines(lines) if not 0 < len(lines) <= MAX_LINES_PER_ITEM:
                        starts = range(0, len(lines), MAX_LINES_PER_ITEM)
                        yield from (
                            replace(artist, lines=lines[start : start + MAX_LINES_PER_ITEM])
                            for start in starts
                        )
                    case Markers(points) if len(points) == 0:
                        pass
                    case Group(children) if (
                        sum(len(item.points) for item in children if isinstance(item, Markers))
                        > MAX_LIVE_MARKERS
                    ):
                        yield self._cache.call(rasterise_artists, (artist,), area.width, area.height)
                    case Group(children, (0, 0)):
                        yield from self._flatten(children, area)
                    case Group():
                        yield Group([artist])
                    case _:
                        yield artist
            if not has_item:
                yield Group(list(run))

    def show_artists(self, artists: Sequence[Artist], area: Rectangle, pixel_ratio: float) -> None:
        """Show `artists`, from back to front, in the rectangle `area` of the parent."""
        self.setPos(area.x, area.y)
        self.setRect(0, 0, area.width, area.height)
        free_items, shown = {artist_type: iter(pool) for artist_type, pool in self._pools.items()}, {}
        for depth, artist in enumerate(self._flatten(self._freeze_static_artists(artists, area), area)):
            if (item := next(free_items[type(artist)], None)) is None:
                item = _ITEM_TYPES[type(artist)]()
                item.setParentItem(self)
                item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
                self._pools[type(artist)].append(item)
            previous, shown[item] = self._shown.pop(item, None), (artist, pixel_ratio, depth)
            if previous is None or previous[:2] != shown[item][:2]:
                item.set_artist(artist, pixel_ratio)
            if previous is None or previous[2] != depth:
                item.setZValue(depth)
                item.show()
        for item in self._shown:
            item.hide()
        self._shown = shown
