"""Artists as matplotlib lines, patches, texts and images."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib import artist as mpl_artist
from matplotlib import text as mpl_text
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from quadrica.model.arrays import Floats
from quadrica.model.plotting.artists import Artist, Group, Image, Markers, Polygons, Polylines, Text
from quadrica.model.plotting.symbols import SYMBOL_OUTLINES
from quadrica.model.plotting.text_layout import BASELINE

LITERAL_TEXT: frozendict[str, Any] = frozendict(parse_math=False, usetex=False)
"""The properties that keep a user's "$" or "_" from being read as markup."""
SEAM_WIDTH = 0.4
"""In points. An outline in the fill colour closes the seam that antialiasing leaves between neighbours."""


@lru_cache(maxsize=4096)
def _measure_unit_width(text: str, font: FontProperties) -> float:
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / font.get_size_in_points()


def measure_text(text: str, size: float, is_bold: bool) -> float:
    """Return the width of `text` in matplotlib's current font, in the unit of the font size `size`."""
    return size * _measure_unit_width(text, FontProperties(size=100, weight="bold" if is_bold else "normal"))


@dataclass(frozen=True)
class ArtistConverter:
    """Makes matplotlib artists.

    Attributes:
        transform_pixels: Maps pixels (n, 2) to the coordinates of the result.
        pixels_per_point: The scale of widths and font sizes.
        ax: The axes that an image fills.
    """

    transform_pixels: Callable[[Floats], Floats]
    pixels_per_point: float
    ax: Axes | None = None

    def convert_artists(self, artists: Iterable[Artist]) -> Iterator[mpl_artist.Artist]:
        """Yield the counterpart of each of `artists` that is not empty. Labels must have been placed."""
        for artist in artists:
            match artist:
                case Image():
                    yield self._convert_image(artist)
                case Polygons(polygons) if len(polygons):
                    yield self._convert_polygons(artist)
                case Polylines(lines) if len(lines):
                    yield self._convert_polylines(artist)
                case Markers(points) if len(points):
                    yield self._convert_markers(artist)
                case Text():
                    yield self._convert_text(artist)
                case Group(children, offset):
                    yield from self._translate_origin(offset).convert_artists(children)

    def _translate_origin(self, offset: tuple[float, float]) -> ArtistConverter:
        return replace(self, transform_pixels=lambda pixels: self.transform_pixels(pixels + offset))

    def _convert_image(self, artist: Image) -> AxesImage:
        assert self.ax is not None
        height, width = artist.pixels.shape
        channels = np.ascontiguousarray(artist.pixels, "<u4").view(np.uint8).reshape(height, width, 4)
        rgba = channels[..., [2, 1, 0, 3]]
        if artist.has_alpha:  # matplotlib's colours are not premultiplied
            rgba[..., :3] = np.minimum(rgba[..., :3] * np.uint16(255) // np.maximum(rgba[..., 3:], 1), 255)
        (left, top), (right, bottom) = self.transform_pixels(np.array([[0.0, 0.0], [width, height]]))
        image = AxesImage(self.ax, origin="upper", extent=(left, right, bottom, top))
        image.set_data(rgba)
        return image

    def _convert_polygons(self, artist: Polygons) -> PathPatch:
        paths = (
            Path(self.transform_pixels(np.vstack([points, points[:1]])), closed=True)
            for points in artist.polygons
        )
        return PathPatch(
            Path.make_compound_path(*paths),
            facecolor=artist.colour,
            edgecolor=artist.colour,
            alpha=artist.opacity,
            linewidth=SEAM_WIDTH if artist.opacity == 1 else 0,
            linestyle="-",
            joinstyle="bevel",
            snap=False,
        )

    def _convert_polylines(self, artist: Polylines) -> Line2D:
        gap = np.full((1, 2), np.nan)
        points = self.transform_pixels(np.vstack([part for line in artist.lines for part in (gap, line)][1:]))
        return Line2D(
            points[:, 0],
            points[:, 1],
            color=artist.colour,
            alpha=artist.opacity,
            linewidth=artist.width / self.pixels_per_point,
            linestyle=(0, artist.dashes) if artist.dashes else "-",
            marker="none",
            solid_capstyle="round",
            dash_capstyle="butt" if artist.dashes and artist.dashes[0] >= 1 else "round",
        )

    def _convert_markers(self, artist: Markers) -> Line2D:
        marker, size = MarkerStyle("o"), artist.size / self.pixels_per_point
        if artist.symbol != "circle":
            outline = SYMBOL_OUTLINES[artist.symbol] * (1, -1)
            marker = MarkerStyle(Path(np.vstack([outline, outline[:1]]), closed=True), fillstyle="full")
            size *= 2 * float(np.abs(outline).max())  # matplotlib scales a path to fit the unit square
        points = self.transform_pixels(artist.points)
        return Line2D(
            points[:, 0],
            points[:, 1],
            color=artist.fill_colour or artist.edge_colour,
            alpha=artist.opacity,
            linestyle="none",
            marker=marker,
            markersize=size,
            markerfacecolor=artist.fill_colour or "none",
            markeredgecolor=artist.edge_colour or "none",
            markeredgewidth=artist.edge_width / self.pixels_per_point,
        )

    def _convert_text(self, artist: Text) -> mpl_text.Text:
        # A centred anchor halves the effect of a difference between the measured and the drawn width.
        along = (0.5 - artist.anchor) * measure_text(artist.text, artist.size, artist.is_bold)
        across = BASELINE * artist.size
        offset = (across, -along) if artist.is_vertical else (along, across)
        x, y = self.transform_pixels(np.array([[artist.x, artist.y]]) + offset)[0]
        text = mpl_text.Text(
            x,
            y,
            artist.text,
            color=artist.colour,
            fontsize=artist.size / self.pixels_per_point,
            fontweight="bold" if artist.is_bold else "normal",
            horizontalalignment="center",
            verticalalignment="baseline",
            rotation=90 if artist.is_vertical else 0,
            rotation_mode="anchor",
            **LITERAL_TEXT,
        )
        if artist.background_colour:
            box = {"boxstyle": "round,pad=0.15", "facecolor": artist.background_colour, "edgecolor": "none"}
            text.set_bbox(box | {"alpha": 0.75})
        return text
