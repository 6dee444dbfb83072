"""Legend entries as handles of matplotlib's own legend."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.legend_handler import HandlerBase
from matplotlib.lines import Line2D

from quadrica.model.arrays import Floats
from quadrica.model.formatting import escape_control_characters, truncate_text
from quadrica.model.plotting.legend import SWATCH_HEIGHT, LegendEntry

from .matplotlib_artists import LITERAL_TEXT, ArtistConverter

MAX_LEGEND_ROWS, MAX_LEGEND_ENTRIES = 8, 24
MAX_LABEL_LENGTH, CAPTION_LINE_LENGTH = 60, 36
"""In characters."""


class LegendHandle(Line2D):
    """An empty line that stands for `entry`, so that a later `ax.legend()` or `figure.legend()` finds it."""

    def __init__(self, entry: LegendEntry, font_size: float) -> None:
        text = escape_control_characters(truncate_text(entry.text, MAX_LABEL_LENGTH))
        super().__init__([], [], label=text, color="none", in_layout=False)
        self.entry, self.font_size = entry, font_size


class _SwatchHandler(HandlerBase):
    def create_artists(
        self,
        legend: Legend,
        orig_handle: Any,
        xdescent: float,
        ydescent: float,
        width: float,
        height: float,
        fontsize: float,
        trans: Any,
    ) -> list[Artist]:
        entry, font_size = orig_handle.entry, orig_handle.font_size
        pixels_per_point = font_size / (0.85 * fontsize)
        scales = min(1 / pixels_per_point, width / max(entry.width, 1)), -1 / pixels_per_point
        source_centre = entry.width / 2, SWATCH_HEIGHT * font_size / 2
        target_centre = width / 2 - xdescent, height / 2 - ydescent

        def transform_pixels(pixels: Floats) -> Floats:
            return np.asarray((pixels - source_centre) * scales + target_centre)

        artists = list(ArtistConverter(transform_pixels, pixels_per_point).convert_artists(entry.artists))
        for artist in artists:
            artist.set_transform(trans)
        return artists or [Line2D([], [])]


Legend.update_default_handler_map({LegendHandle: _SwatchHandler()})


def add_legend(ax: Axes, entries: Sequence[LegendEntry], font_size: float, caption: str) -> None:
    """Give `ax` a legend of `entries`, whose pixels suit `font_size`, with `caption` as its title."""
    handles = [LegendHandle(entry, font_size) for entry in entries]
    for handle in handles:
        ax.add_artist(handle)
    if len(handles) > MAX_LEGEND_ENTRIES:
        summary = LegendEntry([], 0, f"and {len(handles) - MAX_LEGEND_ENTRIES + 1} more")
        handles[MAX_LEGEND_ENTRIES - 1 :] = [LegendHandle(summary, font_size)]
    if not (handles or caption):
        return
    size = matplotlib.rcParams["legend.fontsize"]
    legend = ax.legend(
        handles or [LegendHandle(LegendEntry([], 0, ""), font_size)],
        [""] * max(len(handles), 1),  # the texts are set below, where a leading "_" or a "$" means nothing
        ncols=max(1, math.ceil(len(handles) / MAX_LEGEND_ROWS)),
        title=textwrap.fill(escape_control_characters(caption), CAPTION_LINE_LENGTH),
        fontsize="small" if size == "medium" else size,  # the default would cover much of a panel
        title_fontsize="x-small",
        alignment="left",
    )
    legend.get_title().set(**LITERAL_TEXT)
    for text, handle in zip(legend.get_texts(), handles):
        text.set(text=handle.get_label(), **LITERAL_TEXT)
