"""The empty grid of an exercise sheet. It depends on the givens alone, and so reveals no decision."""

import math
from dataclasses import dataclass

import numpy as np

from ..document.scene import Scene
from .ticks import build_linear_ticks

MAX_SIZE = (15.0, 10.0)
"""The width and height in cm."""
SPAN = 2.5
"""The grid reaches at least this many standard deviations from each mean."""
MIN_INTERVAL_COUNT, DENSITY_ROW_COUNT = 8, 8


@dataclass(frozen=True)
class GridAxis:
    """An axis from `low` to `high` that is `length` cm long. Each tick is a fraction of that, and a label."""

    low: float
    high: float
    length: float
    ticks: list[tuple[float, str]]


def _get_spacing(span: float) -> float:
    first, second, *_ = build_linear_ticks(0, span, MIN_INTERVAL_COUNT)
    return second[0] - first[0]


def _build_axis(low: float, high: float, spacing: float, length: float) -> GridAxis:
    margin = spacing / 100  # keeps the ticks at both ends despite rounding
    ticks = build_linear_ticks(low - margin, high + margin, (high - low) / spacing)
    return GridAxis(low, high, length, [((value - low) / (high - low), text) for value, text in ticks])


def build_sketch_grid(scene: Scene) -> tuple[GridAxis, GridAxis] | None:
    """Return the horizontal and the vertical axis, or None if `scene` has more than two features.

    Features of similar spread get equal units. With one feature, the vertical axis has no scale.
    """
    if len(scene.features) > 2:
        return None
    means = scene.classifier.means
    radii = SPAN * np.array([covariance.standard_deviations for covariance in scene.covariances])
    extremes = np.vstack([means - radii, means + radii, scene.point_array])
    lows, highs = np.nanmin(extremes, axis=0), np.nanmax(extremes, axis=0)
    spans = highs - lows
    has_equal_units = spans.max() < 4 * spans.min()
    spacings = [_get_spacing(float(spans.max() if has_equal_units else span)) for span in spans]
    ranges = [
        (math.floor(low / spacing) * spacing, math.ceil(high / spacing) * spacing)
        for low, high, spacing in zip(lows, highs, spacings)
    ]
    lengths = list(MAX_SIZE)
    if has_equal_units:
        (left, right), (bottom, top) = ranges[0], ranges[-1]
        padding = max(0, math.ceil((top - bottom - right + left) / spacings[0] / 2 - 1e-9)) * spacings[0]
        ranges[0] = (left - padding, right + padding)  # a narrow grid is widened to a square
        scale = min(length / (high - low) for length, (low, high) in zip(MAX_SIZE, ranges))
        lengths = [scale * (high - low) for low, high in ranges]
    axes = [
        _build_axis(*limits, spacing, length) for limits, spacing, length in zip(ranges, spacings, lengths)
    ]
    if len(axes) == 1:
        axes.append(GridAxis(0, 1, 7, [(row / DENSITY_ROW_COUNT, "") for row in range(DENSITY_ROW_COUNT)]))
    return axes[0], axes[1]
