"""The drawing primitives. Coordinates are device pixels, with y downwards; colours are "#rrggbb"."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats


class Rectangle(NamedTuple):
    """A rectangle of whole pixels."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Image:
    """0xAARRGGBB `pixels` (height, width) at the origin: opaque or, if `has_alpha`, premultiplied."""

    pixels: Array
    has_alpha: bool = False
    is_obstacle: bool = False
    """Whether labels avoid the pixels that are not transparent."""


@dataclass(frozen=True, eq=False)
class Polygons:
    """Filled `polygons`, each (n, 2)."""

    polygons: Sequence[Floats]
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Polylines:
    """`lines`, each (n, 2).

    `dashes` alternates dash and gap lengths in line widths. Labels avoid an obstacle.
    """

    lines: Sequence[Floats]
    colour: str
    width: float
    dashes: tuple[float, ...] = ()
    opacity: float = 1.0
    is_obstacle: bool = True


@dataclass(frozen=True, eq=False)
class Markers:
    """One `symbol` at each of `points` (n, 2). It is "cross" or one of `palette.MARKERS`."""

    points: Floats
    symbol: str
    size: float
    fill_colour: str | None
    edge_colour: str | None = None
    edge_width: float = 0.0
    opacity: float = 1.0
    is_obstacle: bool = True


@dataclass(frozen=True, eq=False)
class Text:
    """One line of plain text, never markup.

    Attributes:
        y: The top of its box.
        anchor: The fraction of its width that lies to the left of `x`.
        is_vertical: Whether it is rotated anticlockwise about (x, y).
    """

    text: str
    x: float
    y: float
    size: float
    colour: str
    anchor: float = 0.0
    is_bold: bool = False
    background_colour: str | None = None
    is_vertical: bool = False


@dataclass(frozen=True, eq=False)
class Label:
    """Text whose position `labels.place_labels` chooses. An optional label is omitted if no position is free.

    `candidates` (n, 4) has rows (x, y, horizontal anchor, vertical anchor) in order of preference.
    The anchors are the fractions of the box that lie to the left of x and above y.
    """

    text: str
    candidates: Floats
    colour: str
    size: float
    is_bold: bool = False
    background_colour: str | None = None
    is_optional: bool = False


@dataclass(frozen=True, eq=False)
class Group:
    """`artists` translated by `offset`.

    A back end may cache its pixels for as long as it is the same object.
    """

    artists: Sequence[Artist]
    offset: tuple[float, float] = (0, 0)


type Artist = Image | Polygons | Polylines | Markers | Text | Label | Group


def build_box(left: float, top: float, right: float, bottom: float) -> Floats:
    """Return the closed outline (5, 2) of a rectangle."""
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]], float)
