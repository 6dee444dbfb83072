"""Actions along lines under a general loss matrix, which has no closed-form boundary.

Each line is divided into cells. A cell is resolved once bounds on the densities prove that one action is
best throughout it, or that two actions cross at most once in it. It is subdivided otherwise, so no run longer
than the resolution is missed.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Mask, argmax_columns
from ..rules.loss import (
    MIN_LOG_DENSITY,
    bound_loss_differences,
    break_ties,
    compute_log_gain_ratio,
    estimate_least_loss,
    exponentiate,
    select_least_loss,
)
from .runs import Runs

SUBDIVISION_COUNT = 4
MAX_SCORE_CHANGE = 60
MAX_CELLS_PER_LINE = 100
"""Bounds the work where two actions tie along a whole interval, and either is correct."""


class _Cells(NamedTuple):
    """Intervals [start, stop), each within the run `run_index` of the largest score. All are (n,)."""

    run_index: Indices
    start: Floats
    stop: Floats

    def select(self, indices: Indices | Mask) -> _Cells:
        return _Cells(self.run_index[indices], self.start[indices], self.stop[indices])

    def subdivide(self, count: int) -> _Cells:
        edges = self.start[:, None] + (self.stop - self.start)[:, None] * (np.arange(count + 1) / count)
        edges[:, -1] = self.stop
        return _Cells(self.run_index.repeat(count), edges[:, :-1].ravel(), edges[:, 1:].ravel())


type _Starts = list[tuple[Indices, Floats, Indices]]
"""Batches of run index, position, and the action that starts there."""


def trace_least_risk(
    coefficients: Floats, loss: Floats, largest: Runs, resolution: float
) -> tuple[Indices, Floats, Indices]:
    """Find where the action of least expected loss changes along each line.

    Args:
        coefficients: The scores along the lines, (3, K, line_count), highest degree first.
        loss: Nonnegative (K, A).
        largest: The runs of the largest score.
        resolution: A run shorter than this may be missed.

    Returns:
        The line index, start position and column of `loss` of each run, ordered within each line.
    """
    # Relative to the largest score, no density exceeds 1.
    relative = coefficients.take(largest.line, axis=2)
    relative -= relative[:, largest.label, np.arange(len(largest.line))][:, None]
    cells = _Cells(np.arange(len(largest.line)), largest.start, largest.stop).subdivide(SUBDIVISION_COUNT)
    starts: _Starts = []
    leaves = []
    while cells.run_index.size:
        actions, is_resolved, is_monotonic = _resolve_cells(
            relative.take(cells.run_index, axis=2), loss, cells, largest.label[cells.run_index]
        )
        resolved = np.flatnonzero(is_resolved)
        starts.append((cells.run_index[resolved], cells.start[resolved], actions[resolved]))
        unresolved = np.flatnonzero(~is_resolved)
        cells, is_leaf = cells.select(unresolved), is_monotonic[unresolved]
        is_leaf |= cells.stop - cells.start <= np.maximum(resolution, 1e-13 * np.abs(cells.start))
        is_leaf |= cells.run_index.size > MAX_CELLS_PER_LINE * coefficients.shape[2] + 10_000
        leaves.append(cells.select(is_leaf))
        cells = cells.select(np.flatnonzero(~is_leaf))
        cells = cells.subdivide(SUBDIVISION_COUNT if len(cells.start) > 150 else 4 * SUBDIVISION_COUNT)
    starts += _locate_transitions(relative, loss, _Cells._make(map(np.concatenate, zip(*leaves))))
    run_index, start, actions = (np.concatenate(part) for part in zip(*starts))
    order = np.argsort(start)
    return largest.line[run_index[order]], start[order], actions[order]


def _evaluate(coefficients: Floats, t: Floats) -> Floats:
    values: Floats = coefficients[0] * t
    values += coefficients[1]
    values *= t
    values += coefficients[2]
    return values


def _bound_polynomials(coefficients: Floats, start: Floats, stop: Floats) -> Floats:
    """Return lower and upper bounds (2, K, n) on the polynomials (3, K, n) between `start` and `stop`."""
    left, right = _evaluate(coefficients, start), _evaluate(coefficients, stop)
    bounds: Floats = np.empty((2, *left.shape))
    np.minimum(left, right, out=bounds[0])
    np.maximum(left, right, out=bounds[1])
    sagitta = coefficients[0] * ((stop - start) ** 2 / -4)  # the largest deviation from the chord
    bounds[0] += np.minimum(sagitta, 0)
    bounds[1] += np.maximum(sagitta, 0)
    return bounds


def _resolve_cells(
    coefficients: Floats, loss: Floats, cells: _Cells, argmax_index: Indices
) -> tuple[Indices, Mask, Mask]:
    """Return each cell's candidate action (n,), and two proofs (n,) about it.

    The first is that it is best throughout the cell. The second is that it has one rival, and crosses it at
    most once.
    """
    bounds = _bound_polynomials(coefficients, cells.start, cells.stop)
    is_representable = bounds[0] > MIN_LOG_DENSITY
    exponentiate(bounds)[0] *= is_representable
    actions, candidates = estimate_least_loss(bounds[1], loss)
    if (ambiguous := np.flatnonzero(candidates.sum(axis=0, dtype=np.uint8) > 1)).size:
        scores = _evaluate(coefficients[..., ambiguous], (cells.start[ambiguous] + cells.stop[ambiguous]) / 2)
        actions[ambiguous] = break_ties(scores, loss, candidates[:, ambiguous])
    bounds = bounds.reshape(-1, len(actions))
    is_resolved, sole_rivals = np.zeros(len(actions), bool), np.full(len(actions), -1)
    for action in np.flatnonzero(np.bincount(actions)).tolist():
        indices = np.flatnonzero(actions == action)
        is_contested = bound_loss_differences(loss, action, bounds.take(indices, axis=1)) < 0
        rival_counts = is_contested.sum(axis=0, dtype=np.uint8)
        is_resolved[indices] = rival_counts == 0
        sole_rivals[indices] = np.where(rival_counts == 1, argmax_columns(is_contested), -1)
        # If the largest score has no part in a comparison, bounds relative to it are too loose.
        is_indifferent = loss[:, action] == loss.T
        is_indifferent[action] = False
        is_retried = ~is_resolved[indices] & is_indifferent.any(axis=0)[argmax_index[indices]]
        if is_retried.any():
            indices, is_contested = indices[is_retried], is_contested[:, is_retried]
            is_eligible = ~(is_contested & ~is_indifferent[:, argmax_index[indices]]).any(axis=0)
            rivals, columns = np.nonzero(is_contested & is_eligible)
            retried = indices[columns]
            is_proved = _prove_nonnegative(
                coefficients[..., retried], loss[:, rivals] - loss[:, [action]], cells.select(retried)
            )
            is_resolved[retried] = True
            is_resolved[retried[~is_proved]] = False
    indices, is_monotonic = np.flatnonzero(sole_rivals >= 0), np.zeros(len(actions), bool)
    gains = loss.take(sole_rivals[indices], axis=1) - loss.take(actions[indices], axis=1)
    is_monotonic[indices] = _prove_monotonic(
        coefficients[:2].take(indices, axis=2), gains, bounds.take(indices, axis=1), cells.select(indices)
    )
    return actions, is_resolved, is_monotonic


def _prove_monotonic(coefficients: Floats, gains: Floats, density_bounds: Floats, cells: _Cells) -> Mask:
    """Test that Σ gains·exp(polynomial) is monotonic in each cell, and smooth enough for `_find_crossing`.

    `coefficients` (2, K, n) omits the constant terms; `density_bounds` is as in `bound_loss_differences`.
    """
    lower, upper = np.split(density_bounds, 2)
    left, right = (2 * coefficients[0] * t + coefficients[1] for t in (cells.start, cells.stop))
    is_steep = (np.abs(left) + np.abs(right)) * (cells.stop - cells.start) * (
        upper > 1e-20
    ) > MAX_SCORE_CHANGE
    low, high = np.minimum(gains * left, gains * right), np.maximum(gains * left, gains * right)
    is_increasing = np.minimum(low * lower, low * upper).sum(axis=0) > 0
    is_decreasing = np.maximum(high * lower, high * upper).sum(axis=0) < 0
    is_dominated = (np.abs(gains) * lower).max(
        axis=0
    ) < 1e-10  # its sign would rest on terms that may be steep
    return np.asarray((is_increasing | is_decreasing) & ~is_steep.any(axis=0) & ~is_dominated)


def _prove_nonnegative(coefficients: Floats, gains: Floats, cells: _Cells) -> Mask:
    """Test Σ gains·exp(polynomial) ≥ 0 throughout each cell, with bounds relative to its largest term."""
    middle = _evaluate(coefficients, (cells.start + cells.stop) / 2)
    reference = np.where(gains != 0, middle, -np.inf).argmax(axis=0)
    relative = coefficients - coefficients[:, reference, np.arange(len(reference))][:, None]
    lower, upper = _bound_polynomials(relative, cells.start, cells.stop)
    return compute_log_gain_ratio(np.where(gains > 0, lower, upper), gains)[0] >= 0


def _locate_transitions(relative: Floats, loss: Floats, cells: _Cells) -> _Starts:
    """Return the starts of the runs within unresolved `cells`, from the actions at both ends of each."""
    coefficients = relative.take(cells.run_index, axis=2)
    before, after = (select_least_loss(_evaluate(coefficients, t), loss) for t in (cells.start, cells.stop))
    starts: _Starts = [(cells.run_index, cells.start, before)]
    is_pending = before != after
    cells, before, after = cells.select(is_pending), before[is_pending], after[is_pending]
    for _ in range(loss.shape[1]):
        if not len(before):
            break
        run_index, start, stop = cells
        coefficients = relative.take(run_index, axis=2)
        crossing = _find_crossing(coefficients, loss[:, before] - loss[:, after], start, stop)
        crossing = crossing.clip(np.nextafter(start, np.inf), np.nextafter(stop, -np.inf))  # keeps the order
        # A third action that is better at the crossing has a short run between the two.
        middle = select_least_loss(_evaluate(coefficients, crossing), loss)
        is_split = (middle != before) & (middle != after)
        starts.append((run_index[~is_split], crossing[~is_split], after[~is_split]))
        halves = _Cells(np.tile(run_index, 2), np.append(start, crossing), np.append(crossing, stop))
        is_pending = np.tile(is_split, 2)
        cells = halves.select(is_pending)
        before, after = np.append(before, middle)[is_pending], np.append(middle, after)[is_pending]
    return [*starts, (cells.run_index, np.nextafter(cells.start, np.inf), after)]


def _find_crossing(coefficients: Floats, gains: Floats, low: Floats, high: Floats) -> Floats:
    """Return where Σ gains·exp(polynomial) turns positive, by regula falsi on the nearly linear log ratio."""
    coefficients = np.where(gains != 0, coefficients, [[[0]], [[0]], [[-np.inf]]])
    weights = np.array([np.maximum(gains, 0), np.maximum(-gains, 0)])

    def compute_log_ratio(t: Floats) -> Floats:
        scores = _evaluate(coefficients, t)
        positive, negative = np.einsum("skn,kn->sn", weights, exponentiate(scores - scores.max(axis=0)))
        return np.asarray(np.log(positive / negative))

    at_low, at_high = compute_log_ratio(low), compute_log_ratio(high)
    crossings, active = low.copy(), np.arange(len(low))
    for _ in range(30):
        crossings[active] = t = low + (high - low) * np.fmin(np.fmax(at_low / (at_low - at_high), 0), 1)
        value = compute_log_ratio(t)
        pending = np.flatnonzero((np.abs(value) > 1e-9) & (t > low) & (t < high))
        if not pending.size:
            break
        is_past = value > 0
        # Scaling the retained end (Anderson and Björck) prevents a stall on a curved ratio.
        scale = 1 - value / np.where(is_past, at_high, at_low)
        scale = np.where(scale > 0.3, scale, 0.5)
        low, at_low = np.where(is_past, low, t), np.where(is_past, at_low * scale, value)
        high, at_high = np.where(is_past, t, high), np.where(is_past, value, at_high * scale)
        if 2 * len(pending) < len(active):
            coefficients, weights = coefficients.take(pending, axis=2), weights.take(pending, axis=2)
            active, low, high = active[pending], low[pending], high[pending]
            at_low, at_high = at_low[pending], at_high[pending]
    return crossings
