"""The mapping between a rectangle of data coordinates and a rectangle of pixels."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_finite_array
from ..errors import InputError
from ..limits import MAX_PIXELS, check_limit


class ViewLimits(NamedTuple):
    """A rectangle in data coordinates."""

    x0: float
    x1: float
    y0: float
    y1: float

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    @property
    def spans(self) -> tuple[float, float]:
        return self.x1 - self.x0, self.y1 - self.y0

    @property
    def is_drawable(self) -> bool:
        """Whether floating point resolves the pixels of this rectangle."""
        pairs = zip(self.centre, self.spans)
        return all(max(1e-13 * abs(centre), 1e-110) < span < 1e101 for centre, span in pairs)

    def scale_spans(self, x_factor: float, y_factor: float) -> ViewLimits:
        """Return the rectangle scaled about its centre."""
        (x, y), (width, height) = self.centre, self.spans
        half_width, half_height = width * x_factor / 2, height * y_factor / 2
        return ViewLimits(x - half_width, x + half_width, y - half_height, y + half_height)

    def widen_to_aspect(self, aspect: float) -> ViewLimits:
        """Return the smallest enclosing rectangle whose width is `aspect` times its height."""
        ratio = aspect * self.spans[1] / self.spans[0]
        return self if math.isclose(ratio, 1) else self.scale_spans(max(ratio, 1), max(1 / ratio, 1))


def validate_view_limits(values: ArrayLike) -> ViewLimits:
    """Convert `values` (x0, x1, y0, y1) to drawable limits."""
    array = as_finite_array(values, "The view")
    if array.shape != (4,) or not (array[0] < array[1] and array[2] < array[3]):
        raise InputError("A view is four numbers X0,X1,Y0,Y1 with X0 < X1 and Y0 < Y1, such as -5,5,-5,5.")
    limits = ViewLimits(*array.tolist())
    if not limits.is_drawable:
        raise InputError("The view is too narrow for floating point to resolve its pixels. Widen it.")
    return limits


def validate_size(size: ArrayLike) -> tuple[int, int]:
    """Convert `size` to a width and a height in pixels, within MAX_PIXELS."""
    values = as_finite_array(size, "The size")
    if values.shape != (2,) or values.min() < 1 or (values % 1).any():
        raise InputError("A size is two positive whole numbers of pixels, such as 1920x1080.")
    check_limit(float(values.prod()), MAX_PIXELS, "pixels", "Choose a smaller size.")
    return int(values[0]), int(values[1])


@dataclass(frozen=True)
class Viewport:
    """`limits` shown in `width` × `height` pixels, whose origin is the top left corner with y downwards."""

    limits: ViewLimits
    width: int
    height: int

    @cached_property
    def half_size(self) -> Floats:
        return np.array([self.width / 2, self.height / 2])

    @cached_property
    def step(self) -> Floats:
        """The change (2,) of the data coordinates per pixel."""
        return np.array([self.limits.spans[0] / self.width, -self.limits.spans[1] / self.height])

    def to_pixels(self, points: ArrayLike) -> Floats:
        """Convert `points` (…, 2) from data coordinates to pixels."""
        return np.asarray((np.asarray(points) - self.limits.centre) / self.step + self.half_size)

    def to_data(self, pixels: ArrayLike) -> Floats:
        """Convert `pixels` (…, 2) to data coordinates."""
        return np.asarray((np.asarray(pixels) - self.half_size) * self.step + self.limits.centre)

    def snap_to_grid(self, point: Floats) -> Floats:
        """Move `point` (2,) by less than a pixel to round numbers: 3.05, not 3.0487213."""
        snapped = []
        for value, pixel_size in zip(point.tolist(), np.abs(self.step).tolist()):
            digits = -math.floor(math.log10(pixel_size))
            spacing = next(m for m in (5, 2, 1) if m <= pixel_size * 10.0**digits + 1e-9) * 10.0**-digits
            snapped.append(round(round(value / spacing) * spacing, digits) + 0.0)
        return np.array(snapped)
