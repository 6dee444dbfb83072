"""The default colours and markers of classes."""

import colorsys
from collections.abc import Iterable

from ..limits import MAX_CLASSES

# Blue, green and red as in the lecture, then others that colour-blind readers can tell apart.
_BASE_COLOURS = (
    "#1b6ac9",
    "#0f9d78",
    "#d9421f",
    "#8e5bc4",
    "#d99a00",
    "#2aa9d2",
    "#cc5fa0",
    "#7d6444",
    "#7f9c1e",
    "#5f6b7a",
)


def _generate_colour(index: int) -> str:
    """Return one of a sequence of hues a golden angle apart, at three lightnesses."""
    channels = colorsys.hls_to_rgb(index * 0.381966 % 1, (0.30, 0.44, 0.57)[index % 3], 0.72)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


COLOURS = (*_BASE_COLOURS, *map(_generate_colour, range(MAX_CLASSES - len(_BASE_COLOURS))))
MARKERS = ("circle", "square", "triangle", "diamond", "triangle-down", "pentagon", "star")


def find_unused_style(used_colours: Iterable[str]) -> tuple[str, str]:
    """Return the first default colour that is not among `used_colours`, and its marker."""
    used = set(used_colours)
    index = next((index for index, colour in enumerate(COLOURS) if colour not in used), 0)
    return COLOURS[index], MARKERS[index % len(MARKERS)]
