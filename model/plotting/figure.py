"""A page of plots, laid out in a grid under a title."""

import math
from collections.abc import Sequence

from ..errors import InputError, Remedy
from ..formatting import escape_control_characters, truncate_text
from .artists import Artist, Rectangle, Text
from .axes import Axes
from .page import Page
from .plot import Plot
from .text_layout import MeasureText, wrap_text

TITLE_SCALE = 1.2
MAX_TITLE_LENGTH, MAX_PARAGRAPH_LENGTH = 300, 1_500


class Figure:
    """`plots` of one style, in equal cells of `page`. It raises InputError if they do not fit."""

    def __init__(self, plots: Sequence[Plot], page: Page, measure: MeasureText) -> None:
        self.page, self.style = page, plots[0].style
        self.title = escape_control_characters(" ".join(truncate_text(page.title, MAX_TITLE_LENGTH).split()))
        font_size = self.style.font_size
        title_width = page.width - 2 * self.style.margin * font_size
        self._title_lines = (
            [] if page.is_bare else wrap_text(self.title, TITLE_SCALE * font_size, title_width, measure, True)
        )
        top = round((len(self._title_lines) * 1.3 * TITLE_SCALE + 0.4 * bool(self._title_lines)) * font_size)
        row_count = min(len(plots), max(1, round(math.sqrt(len(plots) * page.height / page.width))))
        column_count = math.ceil(len(plots) / row_count)
        width, height = page.width // column_count, (page.height - top) // row_count
        cells = [
            Rectangle(column * width, top + row * height, width, height)
            for row in range(row_count)
            for column in range(column_count)
        ]
        self.axes = [
            Axes(plot, cell, measure, is_bare=page.is_bare, has_caption=page.has_caption)
            for plot, cell in zip(plots, cells)
        ]
        if any(axes.is_too_small for axes in self.axes):
            raise InputError(
                f"{page.width}×{page.height} pixels leave no room for the plot beside its axes and legend.",
                Remedy("Choose a larger size", size=None),
                Remedy("Choose a lower resolution", dpi=None),
            )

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
            *(artist for axes in self.axes for artist in axes.build_decorations()),
        ]
