"""The geometric primitive: along a line every score is a parabola, so the runs of each action are exact."""

import numpy as np

from ..arrays import Floats, Indices, argmax_columns
from ..rules.decision_rule import LocalRule
from ..rules.loss import find_two_class_intervals
from .runs import Runs
lazy from .least_risk import trace_least_risk

SWAP_AXES = np.array([[0.0, 1.0], [1.0, 0.0]])


def trace_lines(coefficients: Floats, rule: LocalRule, half_width: float, resolution: float) -> Runs:
    """Return the runs of each action along lines, for |t| ≤ `half_width`.

    Args:
        coefficients: The scores of `rule` along the lines, (3, K, line_count), highest degree first.
        rule: Supplies the actions and the loss matrix.
        half_width: The extent of every line.
        resolution: Under a general loss matrix, a run shorter than this may be missed.
    """
    if rule.loss is not None and len(rule.loss) == 2:
        return _trace_two_classes(coefficients, rule, half_width)
    _, score_count, line_count = coefficients.shape
    block_count = max(1, round(line_count / max(256, 24_000 // score_count)))  # a block fits the CPU cache
    block_size = max(1, -(-line_count // block_count))
    parts = []
    for first_line in range(0, line_count, block_size):
        block = coefficients[:, :, first_line : first_line + block_size]
        with np.errstate(all="ignore"):
            line, start, index = trace_largest_score(block, -half_width, half_width)
            # Far from the means, rounding makes scores that differ by a constant cross at the same point.
            index = rule.scores.dominant_duplicate_index[index]
            if rule.loss is not None:
                largest = Runs.from_starts(line, start, index, half_width)
                line, start, index = trace_least_risk(block, rule.loss, largest, resolution)
        parts.append((line + first_line, start, index))
    line, start, index = (np.concatenate(part) for part in zip(*parts))
    return Runs.from_starts(line, start, rule.actions[index], half_width)


def _trace_two_classes(coefficients: Floats, rule: LocalRule, half_width: float) -> Runs:
    """With two scores, any loss matrix amounts to thresholds tⱼ on their difference D.

    Interval j is then where j·D − (t₁ + … + tⱼ) is the largest, so the upper envelope finds it exactly.
    """
    assert rule.loss is not None
    thresholds, columns = find_two_class_intervals(rule.loss)
    levels = np.arange(len(columns))[:, None] * (coefficients[:, 1:] - coefficients[:, :1])
    levels[2] -= np.cumsum([0, *thresholds])[:, None]
    with np.errstate(all="ignore"):
        line, start, index = trace_largest_score(levels, -half_width, half_width)
    return Runs.from_starts(line, start, rule.actions[columns][index], half_width)


def trace_rows(rule: LocalRule, ordinates: Floats, half_width: float, resolution: float = 0.5) -> Runs:
    """Return the runs along the lines u = (t, ordinate) of a plane; see `trace_lines`."""
    return trace_lines(rule.scores.restrict_to_rows(ordinates), rule, half_width, resolution)


def _subtract_leading_score(coefficients: Floats, argmax_index: Indices) -> Floats:
    """Subtract polynomial `argmax_index[j]` from every polynomial of `coefficients` (3, K, n) on line j."""
    line_count = len(argmax_index)
    leading: Floats = coefficients.reshape(3, -1).take(
        argmax_index * line_count + np.arange(line_count), axis=1
    )
    return coefficients - leading[:, None]


def _find_next_crossings(a: Floats, b: Floats, c: Floats, t: Floats) -> Floats:
    """Return where each a·t² + b·t + c (K, n) next turns positive after `t` (n,), or ∞."""
    squares, is_convex = b * b, a > 0
    discriminant = squares - 4 * a * c
    # A difference that is tangent up to rounding stays negative if concave, and is already positive if
    # convex.
    has_roots = discriminant > 1e-14 * squares
    root = np.sqrt(discriminant * has_roots)
    crossings = np.where(b > 0, -2 * c / (b + root), (root - b) / (2 * a))  # neither form cancels
    # Where three scores meet, rounding can put a crossing just before t. It counts if still increasing.
    is_ahead = (crossings > t) | ((crossings <= t) & (is_convex | (2 * a * t + b > 0)))
    return np.where(is_ahead & (has_roots | is_convex), crossings, np.inf)


def trace_largest_score(
    coefficients: Floats, start: float | Floats, stop: float | Floats
) -> tuple[Indices, Floats, Indices]:
    """Return the line, start position and score index of each run of the largest score.

    `coefficients` is (3, K, n), and the limits `start` and `stop` are scalars or (n,).
    From the largest score at `start`, advance to the first point at which another exceeds it, and repeat.
    """
    line = np.arange(coefficients.shape[2])
    t, stop = np.full(len(line), start, float), np.full(len(line), stop, float)
    # Large scores lose their differences to rounding, so the differences from the apparent maximum decide.
    a, b, c = coefficients
    a, b, c = _subtract_leading_score(coefficients, argmax_columns((a * start + b) * start + c))
    argmax_index = argmax_columns((a * start + b) * start + c)
    starts = [(line, t, argmax_index)]
    for _ in range(4 * len(a)):  # K parabolas have at most 2K − 1 runs; the remainder allows for ties
        a, b, c = _subtract_leading_score(coefficients, argmax_index)
        next_crossing = _find_next_crossings(a, b, c, t)
        argmax_index = argmax_columns(-next_crossing)
        t = np.maximum(t, next_crossing.min(axis=0))
        active = np.flatnonzero(t < stop)
        if not active.size:
            break
        if active.size < len(line):
            line, t, stop, argmax_index = line[active], t[active], stop[active], argmax_index[active]
            coefficients = coefficients.take(active, axis=2)
        starts.append((line, t, argmax_index))
    line, t, argmax_index = (np.concatenate(part) for part in zip(*starts))
    return line, t, argmax_index
