"""Legend entries, and their layout in rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .artists import Artist, Markers, Polygons, Polylines
from .style import Style
from .text_layout import MeasureText, elide_text, wrap_text

SWATCH_HEIGHT = 1.25
TEXT_GAP = 0.35
ENTRY_GAP = 0.9
"""All three are in font sizes."""
type LegendRows = list[list[tuple[float, LegendEntry]]]
"""Rows of entries, each with its left edge."""


@dataclass(frozen=True, eq=False)
class LegendEntry:
    """`artists` in a swatch `width` pixels wide, then `text`. It is shown only while `layer` is."""

    artists: Sequence[Artist]
    width: float
    text: str
    layer: str = "legend"
    is_class: bool = False
    """Whether it only names a class, so that a label in the plot can replace it."""


def _scale_artist(artist: Artist, scale: float) -> Artist:
    match artist:
        case Markers():
            return replace(artist, points=scale * artist.points, size=scale * artist.size)
        case Polylines():
            return replace(artist, lines=[scale * line for line in artist.lines])
        case Polygons():
            return replace(artist, polygons=[scale * polygon for polygon in artist.polygons])
    return artist


def scale_entry(entry: LegendEntry, scale: float) -> LegendEntry:
    """Return `entry` with its swatch resized by the factor `scale`."""
    artists = [_scale_artist(artist, scale) for artist in entry.artists]
    return replace(entry, artists=artists, width=scale * entry.width)


def get_swatch_size(style: Style) -> tuple[float, float]:
    """Return the default width and height of a swatch in pixels."""
    return (2.2 if style.is_grey else 1.7) * style.font_size, SWATCH_HEIGHT * style.font_size


def build_legend_entry(
    sample: Polylines | Markers, text: str, style: Style, layer: str = "legend"
) -> LegendEntry:
    """Return an entry that shows one line or marker in the style of `sample`."""
    width, height = get_swatch_size(style)
    if isinstance(sample, Markers):
        return LegendEntry([replace(sample, points=np.full((1, 2), height / 2))], height, text, layer)
    return LegendEntry(
        [replace(sample, lines=[np.array([[0, height / 2], [width, height / 2]])])], width, text, layer
    )


def arrange_legend(
    entries: Sequence[LegendEntry],
    font_size: float,
    max_width: float,
    max_row_count: int,
    measure: MeasureText,
) -> tuple[LegendRows, int]:
    """Return the rows, and the number of entries that they omit.

    A long entry continues on a second row. Entries beyond `max_row_count` rows are only counted.
    """
    rows: LegendRows = [[]]
    x = 0.0
    for entry in entries:
        text_offset = entry.width + TEXT_GAP * font_size
        text, *others = wrap_text(entry.text, font_size, max_width - text_offset, measure) or [""]
        width = max_width if others else text_offset + measure(text, font_size, False)
        if x and x + width > max_width:
            rows.append([])
            x = 0
        rows[-1].append((x, replace(entry, text=text)))
        if others:
            text = elide_text(" ".join(others), font_size, max_width - text_offset, measure)
            rows.append([(0, replace(entry, artists=[], text=text))])
        x += width + ENTRY_GAP * font_size
    if len(rows) <= max_row_count:
        return rows, 0
    omitted_count = sum(bool(entry.artists) for row in rows[max_row_count - 1 :] for _, entry in row)
    summary = LegendEntry([], 0, f"and {omitted_count} more")
    return [*rows[: max_row_count - 1], [(0, summary)]], omitted_count
