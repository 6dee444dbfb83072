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
PARAGRAPH_SCALES = (0.85, 0.75, 0.65, 0.55, 0.45)
"""The paragraphs take the largest of these font sizes at which they fit."""
MAX_TITLE_LENGTH, MAX_PARAGRAPH_LENGTH = 300, 1_500
MAX_TEXT_LENGTH = 20_000
"""Paragraphs beyond this many characters are not laid out."""
OVERFLOW_NOTICE = "The rest of the text does not fit on this page."
TEXT_SHARE = 0.36
"""The part of the page that the paragraphs may take."""


class Figure:
    """`plots` of one style, in equal cells of `page`. It raises InputError if they do not fit.

    Attributes:
        paragraph_count: How many of the page's paragraphs fit. OVERFLOW_NOTICE replaces the others.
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
        has_side_column = bool(page.paragraphs) and len(plots) == 1 and page.width > 1.4 * page.height
        right = round((1 - TEXT_SHARE) * page.width) if has_side_column else page.width
        self._paragraph_texts, bottom = self._arrange_paragraphs(
            measure, (right, top + 2 * font_size) if has_side_column else None
        )
        row_count = min(len(plots), max(1, round(math.sqrt(len(plots) * page.height / page.width))))
        column_count = math.ceil(len(plots) / row_count)
        width, height = right // column_count, (bottom - top) // row_count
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

    def _arrange_paragraphs(
        self, measure: MeasureText, column_corner: tuple[float, float] | None
    ) -> tuple[list[Artist], int]:
        """Return the lines of the paragraphs, and the y at which the plots end.

        They are in a side column from its top left `column_corner`, or else under the plots.
        """
        page, style, margin = self.page, self.style, self.style.margin * self.style.font_size
        left, top = column_corner or (0, (1 - TEXT_SHARE) * page.height)
        visible_count = len(page.paragraphs) - page.hidden_paragraph_count
        for scale in PARAGRAPH_SCALES:
            size, height, lines, length = scale * style.font_size, 0.0, [], 0
            self.paragraph_count = 0
            for paragraph, is_bold in page.paragraphs:
                if (length := length + len(paragraph)) > MAX_TEXT_LENGTH:
                    break
                text, y = escape_control_characters(paragraph), height + 0.4 * size * is_bold
                wrapped = wrap_text(text, size, page.width - left - 2 * margin, measure, is_bold)
                line_count = max(len(wrapped), 1)
                has_successor = self.paragraph_count + 1 < len(page.paragraphs)  # the notice needs a line
                if top + y + 1.3 * size * (line_count + has_successor) + margin > page.height:
                    break
                if self.paragraph_count < visible_count:
                    lines += [(line, y + 1.3 * size * index, is_bold) for index, line in enumerate(wrapped)]
                height = y + (1.3 * line_count + (0.6 if column_corner else 0.15)) * size
                self.paragraph_count += 1
            if self.paragraph_count == len(page.paragraphs):
                break
        else:
            if self.paragraph_count < visible_count:
                lines.append((OVERFLOW_NOTICE, height, True))
            height += 1.3 * size
        bottom = page.height
        if not column_corner:
            top = bottom = page.height - math.ceil(height + margin * bool(height))
        texts: list[Artist] = [
            Text(line, left + margin, top + y, size, style.foreground_colour, is_bold=is_bold)
            for line, y, is_bold in lines
        ]
        return texts, bottom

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
            *self._paragraph_texts,
            *(artist for axes in self.axes for artist in axes.build_decorations()),
        ]
