"""Legend entries as handles of matplotlib's own legend."""

import math
import textwrap
from collections.abc import Mapping, Sequence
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
MAX_AREA_FRACTION = 0.1
"""A legend that covers more of its axes is made compact."""
COMPACT_OPTIONS: frozendict[str, Any] = frozendict(
    fontsize="xx-small",
    title_fontsize="xx-small",
    labelspacing=0.25,
    borderpad=0.3,
    borderaxespad=0.3,
    handletextpad=0.5,
    columnspacing=0.8,
)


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


def add_legend(
    ax: Axes, entries: Sequence[LegendEntry], font_size: float, caption: str, omits_classes: bool
) -> None:
    """Give `ax` a legend of `entries`, whose pixels suit `font_size`, with `caption` as its title.

    Even if it `omits_classes`, a later `ax.legend()` lists them.
    """
    handles = [LegendHandle(entry, font_size) for entry in entries]
    for handle in handles:
        ax.add_artist(handle)
    if omits_classes:
        other_handles = [handle for handle in handles if not handle.entry.is_class]
        if not (other_handles or caption):
            _create_legend(ax, handles, "", 1, {}).set_visible(False)
            return
        handles = other_handles
    if len(handles) > MAX_LEGEND_ENTRIES:
        summary = LegendEntry([], 0, f"and {len(handles) - MAX_LEGEND_ENTRIES + 1} more")
        handles[MAX_LEGEND_ENTRIES - 1 :] = [LegendHandle(summary, font_size)]
    if not (handles or caption):
        return
    size = matplotlib.rcParams["legend.fontsize"]
    # The default size would cover much of a panel.
    options = {"fontsize": "small" if size == "medium" else size, "title_fontsize": "x-small"}
    title = escape_control_characters(caption)
    legend = _create_legend(
        ax,
        handles or [LegendHandle(LegendEntry([], 0, ""), font_size)],
        textwrap.fill(title, CAPTION_LINE_LENGTH),
        math.ceil(max(len(handles), 1) / MAX_LEGEND_ROWS),
        options,
    )
    if (
        size == "medium"
        and handles
        and math.prod(legend.get_window_extent().size) > MAX_AREA_FRACTION * math.prod(ax.bbox.size)
    ):
        # A wide, flat legend fits in the margin that the limits leave around the classes.
        for column_count in range(min(len(handles), 4), 0, -1):
            legend = _create_legend(
                ax,
                handles,
                textwrap.fill(title, 2 * CAPTION_LINE_LENGTH if column_count > 1 else CAPTION_LINE_LENGTH),
                column_count,
                COMPACT_OPTIONS,
            )
            if legend.get_window_extent().width < 0.95 * ax.bbox.width:
                break


def _create_legend(
    ax: Axes, handles: list[LegendHandle], title: str, column_count: int, options: Mapping[str, Any]
) -> Legend:
    legend = ax.legend(
        handles,
        [""] * len(handles),  # the texts are set below, where a leading "_" or a "$" means nothing
        ncols=column_count,
        title=title,
        alignment="left",
        **options,
    )
    legend.get_title().set(**LITERAL_TEXT)
    for text, handle in zip(legend.get_texts(), handles):
        text.set(text=handle.get_label(), **LITERAL_TEXT)
    return legend
