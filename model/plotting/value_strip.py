"""The strip under an animation that prints its changing values, each at a fixed position."""

from collections.abc import Sequence

from .artists import Text
from .style import Style
from .text_layout import MeasureText, elide_text

MAX_LINES = 2
LINE_SPACING, GAP = 1.4, 1.6
"""In font sizes."""


class ValueStrip:
    """The layout, in `width` pixels, of values whose texts in some frames are the rows of `samples`.

    Values that do not fit in MAX_LINES are replaced by an ellipsis.
    """

    def __init__(
        self, samples: Sequence[Sequence[str]], width: int, style: Style, measure: MeasureText
    ) -> None:
        self._style, self._measure, size = style, measure, style.font_size
        gap = GAP * size
        available_width = width - gap  # the remainder holds the ellipsis
        lines: list[list[float]] = []
        for texts in zip(*samples):
            cell_width = min(max(measure(text, size, False) for text in texts) + gap, available_width)
            if not lines or sum(lines[-1]) + cell_width > available_width:
                if len(lines) == MAX_LINES:
                    break
                lines.append([])
            lines[-1].append(cell_width)
        self.height = round((len(lines) * LINE_SPACING + 0.4) * size) if lines else 0
        self._cells = [
            ((width - sum(line) + gap) / 2 + sum(line[:column]), row * LINE_SPACING * size, cell_width)
            for row, line in enumerate(lines)
            for column, cell_width in enumerate(line)
        ]

    def build_artists(self, texts: Sequence[str], top: float) -> list[Text]:
        """Return `texts`, one for each value, in a strip that starts at the vertical position `top`."""
        size, colour = self._style.font_size, self._style.foreground_colour
        artists = [
            Text(elide_text(text, size, width - 0.5 * size, self._measure), round(x), top + y, size, colour)
            for text, (x, y, width) in zip(texts, self._cells)
        ]
        if self._cells and len(texts) > len(self._cells):
            x, y, width = self._cells[-1]
            artists.append(Text("…", x + width - 0.4 * size, top + y, size, colour))
        return artists
