"""Legend entries, and their layout in rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .artists import Artist, Markers, Polylines
from .style import Style
from .text_layout import MeasureText, elide_text, wrap_text

SWATCH_HEIGHT = 1.25
ROW_HEIGHT = 1.65
TEXT_GAP = 0.4
"""All three are in font sizes."""


@dataclass(frozen=True, eq=False)
class LegendEntry:
    """`artists` in a swatch `width` pixels wide, then `text`. It is shown only while `layer` is."""

    artists: Sequence[Artist]
    width: float
    text: str
    layer: str = "legend"


def get_swatch_size(style: Style) -> tuple[float, float]:
    """Return the default width and height of a swatch in pixels."""
    return (2.6 if style.is_grey else 1.8) * style.font_size, SWATCH_HEIGHT * style.font_size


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
) -> list[list[tuple[float, LegendEntry]]]:
    """Return rows of entries, each with its left edge.

    A long entry continues on a second row. Entries beyond `max_row_count` rows are only counted.
    """
    rows: list[list[tuple[float, LegendEntry]]] = [[]]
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
        x += width + 1.1 * font_size
    if len(rows) > max_row_count:
        omitted_count = sum(bool(entry.artists) for row in rows[max_row_count - 1 :] for _, entry in row)
        rows[max_row_count - 1 :] = [[(0, LegendEntry([], 0, f"and {omitted_count} more"))]]
    return rows
