"""The positions and labels of an axis's ticks."""

import math
from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise

from ..data.levels import Levels

type Ticks = list[tuple[float, str]]


def build_linear_ticks(low: float, high: float, min_interval_count: float) -> Ticks:
    """Return ticks at the largest spacing of 1, 2 or 5 × 10ⁿ that gives `min_interval_count` intervals."""
    max_spacing = Decimal((high - low) / min_interval_count)
    power = Decimal(1).scaleb(max_spacing.adjusted())
    spacing = next(factor * power for factor in (5, 2, 1) if factor * power <= max_spacing)
    # Decimal arithmetic makes each label exactly its tick's value, at any distance from the origin.
    values = [
        step * spacing
        for step in range(math.ceil(Decimal(low) / spacing), math.floor(Decimal(high) / spacing) + 1)
    ]
    magnitude = max(abs(low), abs(high))
    if magnitude < 1e-3 or (magnitude >= 1e6 and spacing >= 10_000):
        texts = [f"{value.normalize():e}".replace("e+", "e") if value else "0" for value in values]
    else:
        texts = [f"{value:f}" for value in values]
    return [(float(value), text.replace("-", "−")) for value, text in zip(values, texts)]


def build_feature_ticks(levels: Levels, low: float, high: float, min_interval_count: float) -> Ticks:
    """Return a tick at each of `levels` between `low` and `high`, or linear ticks if there is none."""
    values = [level for level in levels if low <= level <= high]
    for digit_count in range(4, 18):  # the fewest digits that tell the levels apart
        texts = [f"{value:.{15 if value.is_integer() else digit_count}g}" for value in values]
        if len(set(texts)) == len(texts):
            break
    ticks = [(value, text.replace("-", "−")) for value, text in zip(values, texts)]
    return ticks or build_linear_ticks(low, high, min_interval_count)


def build_logarithmic_ticks(low: float, high: float, min_interval_count: float) -> Ticks:
    """Return ticks for an axis whose coordinate is the base-10 logarithm of the labelled value."""
    if high - low > 0.8 * min_interval_count:
        exponents = build_linear_ticks(low, high, min(min_interval_count, high - low))
        return [(value, f"{10**value:g}" if abs(value) < 4 else f"1e{text}") for value, text in exponents]
    values = [
        factor * 10.0**power for power in range(math.floor(low), math.ceil(high)) for factor in (1, 2, 5)
    ]
    return [(math.log10(value), f"{value:g}") for value in values if low <= math.log10(value) <= high]


def fit_ticks(
    build_ticks: Callable[[float], Ticks],
    span: float,
    length: float,
    font_size: float,
    get_extent: Callable[[str], float],
) -> Ticks:
    """Return ticks whose labels do not touch.

    Args:
        build_ticks: Returns the ticks for a minimum number of intervals.
        span: The range of the axis in data coordinates.
        length: Its length in pixels.
        font_size: Of the labels.
        get_extent: Returns the length of a label along the axis.
    """
    interval_count = max(2.25, 0.757 * math.sqrt(length / font_size))
    while True:
        ticks = build_ticks(interval_count)
        if len(ticks) < 2:
            return ticks
        required = max(get_extent(text) for _, text in ticks) + font_size
        available = min(right[0] - left[0] for left, right in pairwise(ticks)) / span * length
        if available > required or interval_count == 2.25:
            return ticks[:: math.ceil(required / available)]
        interval_count = max(2.25, interval_count / 1.7)
