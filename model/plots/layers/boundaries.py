"""The line styles of the boundary layer."""

import numpy as np

from ...arrays import Floats
from ...geometry.viewport import Viewport
from ...plotting.artists import Polylines
from ...plotting.style import ESTIMATE_COLOUR, Style


def remove_edge_stubs(lines: list[Floats], viewport: Viewport, style: Style) -> list[Floats]:
    """Drop the short `lines` of a junction almost on the frame, where they would merge into a dot."""
    reach = 2.5 * style.line_width
    return [
        line
        for line in lines
        if np.ptp(line, axis=0).max() > 3 * reach
        or not (np.abs(line - viewport.half_size) > viewport.half_size - reach).all(axis=0).any()
    ]


def build_boundary(lines: list[Floats], style: Style) -> Polylines:
    """Return the boundary of the rule in use."""
    return Polylines(lines, style.foreground_colour, 1.5 * style.line_width)


def build_comparison_boundary(lines: list[Floats], style: Style) -> Polylines:
    """Return the boundary of the rule chosen for comparison."""
    return Polylines(lines, style.foreground_colour, 1.3 * style.line_width, (4.0, 3.0))


def build_pinned_boundary(lines: list[Floats], style: Style) -> Polylines:
    """Return the boundary of the pinned scene."""
    return Polylines(
        lines, style.fade_colour(style.foreground_colour, 0.45), 1.5 * style.line_width, (2.0, 2.5)
    )


def build_disagreement_hatch(lines: list[Floats], style: Style) -> Polylines:
    """Return the hatching of the area in which two rules disagree."""
    if style.is_grey:  # solid hatching already distinguishes the classes
        return Polylines(
            lines, style.foreground_colour, 1.3 * style.line_width, (0.1, 4.5), is_obstacle=False
        )
    return Polylines(lines, style.foreground_colour, 0.7 * style.line_width, opacity=0.35, is_obstacle=False)


def build_estimated_boundary(lines: list[Floats], style: Style) -> Polylines:
    """Return the boundary estimated from the scene's sample."""
    return Polylines(
        lines, style.get_line_colour(ESTIMATE_COLOUR), 2 * style.line_width, (4.0, 1.5, 1.0, 1.5)
    )


def build_fan_boundaries(lines: list[Floats], style: Style) -> Polylines:
    """Return one of the boundaries estimated from other samples."""
    return Polylines(
        lines, style.get_line_colour(ESTIMATE_COLOUR), 0.9 * style.line_width, opacity=0.35, is_obstacle=False
    )
