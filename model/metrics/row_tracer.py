"""Tracing the rows of planes, with only the scores that can be the largest near each row."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..geometry.envelope import trace_lines
from ..geometry.runs import Runs
from ..rules.decision_rule import LocalRule
from ..stats.quadratics import Quadratics

CELLS_PER_SIDE = 20
MIN_PRUNED_SCORES = 12
"""With fewer scores, pruning costs more than it saves."""


def _find_contenders(scores: Quadratics, half_width: float) -> Mask:
    """Return whether each score can be the largest (CELLS_PER_SIDE, K) in each horizontal strip of a square.

    In each cell of a strip, a score's excess over the one that is largest at the centre is bounded above.
    """
    radius = half_width / CELLS_PER_SIDE
    ticks = np.linspace(radius - half_width, half_width - radius, CELLS_PER_SIDE)
    x, y = np.tile(ticks, CELLS_PER_SIDE), ticks.repeat(CELLS_PER_SIDE)
    centres, cells = np.array([x, y, np.ones_like(x)]), np.arange(len(x))
    with np.errstate(all="ignore"):
        values = scores.evaluate(centres[:2].T)
        leaders = values.argmax(axis=0)
        maxima = values[leaders, cells]
        bounds = (radius * np.abs(scores.square[:, None] - scores.square).sum(axis=(2, 3)))[:, leaders]
        for axis in range(2):
            slopes = np.column_stack([2 * scores.square[:, axis], scores.linear[:, axis]]) @ centres
            bounds += np.abs(slopes - slopes[leaders, cells])
        is_excluded = values + radius * bounds < maxima - 1e-6 * (1 + np.abs(maxima))
    return np.asarray(~is_excluded.reshape(len(scores), CELLS_PER_SIDE, -1).all(axis=2).T)


def _create_numbering_rule(score_count: int) -> LocalRule:
    """Return a rule without duplicate scores, under which `trace_lines` labels a run with its score's row."""
    rows = np.arange(score_count)
    return LocalRule(
        Quadratics(np.zeros((score_count, 1, 1)), rows[:, None] + 0.0, np.zeros(score_count)), rows
    )


class RowTracer:
    """Gives the runs of `trace_rows` within ±`half_width` for several `planes` of one rule in one pass."""

    def __init__(self, planes: list[LocalRule], half_width: float, *, may_prune: bool = True) -> None:
        self.planes, self.half_width, self._contenders = planes, half_width, None
        if may_prune and planes[0].loss is None and len(planes[0].scores) >= MIN_PRUNED_SCORES:
            is_contender = np.vstack([_find_contenders(plane.scores, half_width) for plane in planes])
            counts = is_contender.sum(axis=1, keepdims=True)
            positions = np.minimum(np.arange(counts.max()), counts - 1)  # the last contender pads a strip
            order = np.argsort(~is_contender, axis=1, kind="stable")
            self._contenders = np.take_along_axis(order, positions, axis=1).T

    def trace(self, plane_index: Indices, ordinates: Floats, resolution: float) -> Runs:
        """Return the runs along the rows `ordinates` (n,) of the planes `plane_index` (n,), which is sorted.

        `resolution` is as in `trace_lines`.
        """
        spans = pairwise(np.searchsorted(plane_index, np.arange(len(self.planes) + 1)))
        rows = [plane.scores.restrict_to_rows(ordinates[a:b]) for plane, (a, b) in zip(self.planes, spans)]
        coefficients, rule = np.concatenate(rows, axis=2), self.planes[0]
        if self._contenders is None:
            return trace_lines(coefficients, rule, self.half_width, resolution)
        strips = ((ordinates / self.half_width + 1) * (CELLS_PER_SIDE / 2)).astype(np.intp)
        indices = self._contenders[:, plane_index * CELLS_PER_SIDE + strips.clip(0, CELLS_PER_SIDE - 1)]
        selected = coefficients.reshape(3, -1).take(
            indices * len(ordinates) + np.arange(len(ordinates)), axis=1
        )
        runs = trace_lines(selected, _create_numbering_rule(len(indices)), self.half_width, resolution)
        actions = rule.actions[rule.scores.dominant_duplicate_index]
        return replace(runs, label=actions[indices[runs.label, runs.line]])

    def trace_each_plane(self, ordinates: Floats, resolution: float) -> list[Runs]:
        """Return, for each plane, the runs along the same rows `ordinates` (n,)."""
        plane_count, row_count = len(self.planes), len(ordinates)
        runs = self.trace(
            np.arange(plane_count).repeat(row_count), np.tile(ordinates, plane_count), resolution
        )
        spans = pairwise(np.searchsorted(runs.line, row_count * np.arange(plane_count + 1)))
        return [
            Runs(runs.line[a:b] % row_count, runs.start[a:b], runs.stop[a:b], runs.label[a:b])
            for a, b in spans
        ]
