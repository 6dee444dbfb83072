"""Eliding and wrapping text, with font metrics that the back end supplies."""

from bisect import bisect_right
from collections.abc import Callable

type MeasureText = Callable[[str, float, bool], float]
"""Returns the width in pixels of a text, given its font size and whether it is bold."""

LINE_HEIGHT = 1.2
BASELINE = 0.95
"""The height of a line's box, and the offset of its baseline from the top, in font sizes."""


def elide_text(text: str, size: float, max_width: float, measure: MeasureText, is_bold: bool = False) -> str:
    """Return `text`, truncated with an ellipsis if it is wider than `max_width`."""
    if measure(text, size, is_bold) <= max_width:
        return text
    length = bisect_right(
        range(1, len(text)), max_width, key=lambda stop: measure(text[:stop] + "…", size, is_bold)
    )
    return text[:length] + "…"


def wrap_text(
    text: str, size: float, max_width: float, measure: MeasureText, is_bold: bool = False
) -> list[str]:
    """Break `text` at spaces into lines no wider than `max_width`."""
    if measure(text, size, is_bold) <= max_width:
        return [text] if text else []
    lines: list[str] = []
    for word in text.split(" "):
        if lines and measure(f"{lines[-1]} {word}", size, is_bold) <= max_width:
            lines[-1] += f" {word}"
        else:
            lines.append(elide_text(word, size, max_width, measure, is_bold))
    return lines
