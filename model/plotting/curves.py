"""Converting sampled functions to artists."""

import numpy as np

from ..arrays import Floats
from ..geometry.polylines import clip_polyline, simplify_polylines
from ..geometry.viewport import Viewport
from .artists import Markers
from .style import Style


def convert_to_pixels(x: Floats, y: Floats, viewport: Viewport) -> Floats:
    """Return the pixels (n, 2) of the points (`x`, `y`), limited to a range that back ends can draw."""
    with np.errstate(over="ignore"):
        return viewport.to_pixels(np.column_stack([x, y])).clip(-1e6, 1e6)


def trace_curve(x: Floats, y: Floats, viewport: Viewport) -> list[Floats]:
    """Return the visible parts of the curve through (`x`, `y`), as simplified polylines in pixels."""
    curves = simplify_polylines(convert_to_pixels(x, y, viewport))
    return [
        part
        for curve in curves
        for part in clip_polyline(curve, np.full(2, -8.0), 2 * viewport.half_size + 8)
    ]


def trace_area(x: Floats, y: Floats, viewport: Viewport) -> list[Floats]:
    """Return the polygon between the curve through (`x`, `y`) and y = 0, or nothing if it is too
    thin to see.
    """
    pixels, baseline = convert_to_pixels(x, y, viewport), viewport.to_pixels((0, 0))[1]
    if len(pixels) < 2 or pixels[:, 1].min() > baseline - 0.2:
        return []
    top = simplify_polylines(pixels)[0]
    return [
        np.vstack([top, [[top[-1, 0], baseline], [top[0, 0], baseline]]]).clip(-8, 2 * viewport.half_size + 8)
    ]


def trace_rule_line(axis: int, value: float, viewport: Viewport) -> list[Floats]:
    """Return the line on which the coordinate `axis` equals `value`, or nothing if it is out of view."""
    limits = np.reshape(viewport.limits, (2, 2))
    if not limits[axis, 0] <= value <= limits[axis, 1]:
        return []
    limits[axis] = value
    return [viewport.to_pixels(limits.T)]


def build_point_marker(
    points: Floats, style: Style, colour: str | None = None, symbol: str = "circle"
) -> Markers:
    """Return a prominent marker at the pixels `points` (n, 2), by default in the foreground colour."""
    fill_colour = colour or style.foreground_colour
    return Markers(
        points, symbol, 0.9 * style.font_size, fill_colour, style.background_colour, 1.2 * style.line_width
    )
