"""A page of plots, laid out in a grid under a title."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError, Remedy
from ..formatting import escape_control_characters, quote_text, truncate_text
from .annotations import MAX_LEGEND_SHARE, Annotations
from .artists import Artist, Group, Rectangle, Text
from .axes import Axes
from .labels import find_overlapping_texts
from .page import CM_PER_INCH, Page
from .plot import Plot
from .text_layout import MeasureText, wrap_text

TITLE_SCALE = 1.2
MAX_TITLE_LENGTH, MAX_PARAGRAPH_LENGTH = 300, 1_500
MIN_CELL_EMS, SMALL_CELL_SCALE = 15, 0.8
"""Plots that share a page use smaller type if a side of their cells is less than this many font sizes."""
MIN_PRINTED_EMS = 5
"""The least side of a plot area in print, in font sizes."""
MAX_REQUIRED_ENTRIES = 16
"""A longer legend may end in "and 12 more"."""


def _list_texts(artists: Sequence[Artist]) -> list[Text]:
    nested = [text for item in artists if isinstance(item, Group) for text in _list_texts(item.artists)]
    return [item for item in artists if isinstance(item, Text)] + nested


class Figure:
    """`plots` of one style, in equal cells of `page`, with one legend and one caption.

    It raises InputError if no room is left for a plot.
    """

    def __init__(self, plots: Sequence[Plot], page: Page, measure: MeasureText) -> None:
        self.page, self.style = page, plots[0].style
        self.title = escape_control_characters(" ".join(truncate_text(page.title, MAX_TITLE_LENGTH).split()))
        font_size = self.style.font_size
        title_width = page.width - 2 * self.style.margin * font_size
        self._title_lines = (
            [] if page.is_bare else wrap_text(self.title, TITLE_SCALE * font_size, title_width, measure, True)
        )
        top = round((len(self._title_lines) * 1.3 * TITLE_SCALE + 0.4 * bool(self._title_lines)) * font_size)
        margin, is_shared = self.style.margin * font_size, len(plots) > 1
        self._shared_annotations = shared = Annotations(
            plots,
            measure,
            margin,
            page.width - margin,
            MAX_LEGEND_SHARE * page.height,
            has_legend=is_shared and not page.is_bare,
            has_caption=is_shared and page.has_caption and not page.is_bare,
        )
        self._legend_top, self._indent = top + margin, margin + 3 * font_size
        top += math.ceil(shared.measure_legend(self._indent))
        bottom = page.height - math.ceil(shared.measure_caption(self._indent))
        self._caption_top = bottom - margin
        row_count = min(len(plots), max(1, round(math.sqrt(len(plots) * page.height / page.width))))
        column_count = math.ceil(len(plots) / row_count)
        width, height = page.width // column_count, (bottom - top) // row_count
        cells = [
            Rectangle(column * width, top + row * height, width, height)
            for row in range(row_count)
            for column in range(column_count)
        ]
        if is_shared and min(width, height) < MIN_CELL_EMS * font_size:
            plots = [
                replace(plot, style=replace(plot.style, font_size=SMALL_CELL_SCALE * font_size))
                for plot in plots
            ]
        self.axes = [
            Axes(
                plot,
                cell,
                measure,
                is_bare=page.is_bare,
                has_legend=not is_shared,
                has_caption=page.has_caption and not is_shared,
            )
            for plot, cell in zip(plots, cells)
        ]
        if any(axes.is_too_small for axes in self.axes):
            raise InputError(
                f"{page.width}×{page.height} pixels leave no room for the plot beside its axes and legend.",
                Remedy("Choose a larger size", size=None),
                Remedy("Choose a lower resolution", dpi=None),
            )

    def _find_problem(self) -> tuple[str, str] | None:
        """Return what does not fit, and a remedy other than a larger size."""
        if any(min(axes.area[2:]) < MIN_PRINTED_EMS * self.style.font_size for axes in self.axes):
            return "the plot has too little room", "omit the title, the caption or a second plot"
        legends = [(axes.annotations, float(axes.area.x)) for axes in self.axes]
        for annotations, indent in (*legends, (self._shared_annotations, self._indent)):
            if annotations.count_omitted_entries(indent) and len(annotations.entries) <= MAX_REQUIRED_ENTRIES:
                return "the legend is too long", "shorten the names, or hide the legend layer"
        # A three-dimensional plot is too slow to draw twice.
        contents = [(axes, axes.build_content()) for axes in self.axes if axes.plot.tool != "rotate"]
        for text in _list_texts(
            [*self.build_decorations(), *(item for _, items in contents for item in items)]
        ):
            if text.text.endswith("…") and text.text not in self._title_lines[-1:]:
                return f"the text {quote_text(text.text)} is cut off", "shorten that name"
        for axes, artists in contents:
            if texts := find_overlapping_texts(artists, axes.measure):
                first, second = map(quote_text, texts)
                return f"the labels {first} and {second} overlap", "narrow the limits, or hide a layer"
        return None

    def list_problems(self) -> list[str]:
        """Return a message if a figure for print has text that overlaps, is cut off or is omitted.

        A slide is exempt: its type grows with the page, so a larger size would not help.
        """
        page = self.page
        if page.preset == "slide" or page.is_bare or not (problem := self._find_problem()):
            return []
        width, height = (length / page.dpi * CM_PER_INCH for length in (page.width, page.height))
        return [
            f"The figure does not fit {width:.1f}×{height:.1f} cm: {problem[0]}. "
            f"Choose a larger size, or {problem[1]}."
        ]

    def build_decorations(self) -> list[Artist]:
        """Return the title, and everything else outside the plot areas."""
        style, size = self.style, TITLE_SCALE * self.style.font_size
        title = [
            Text(
                line,
                self.page.width / 2,
                style.margin * style.font_size + index * 1.3 * size,
                size,
                style.foreground_colour,
                0.5,
                True,
            )
            for index, line in enumerate(self._title_lines)
        ]
        return [
            *title,
            *self._shared_annotations.build_artists(self._indent, self._legend_top, self._caption_top),
            *(artist for axes in self.axes for artist in axes.build_decorations()),
        ]
