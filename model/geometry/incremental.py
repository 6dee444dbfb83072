"""Tracing the same rows frame after frame, while one class is dragged."""

import numpy as np

from ..arrays import Floats, Indices
from ..cache import Cache
from ..rules.decision_rule import LocalRule
from .envelope import trace_largest_score, trace_rows
from .runs import Runs

MIN_SCORE_COUNT = 8
"""With fewer scores, tracing them all is as fast."""


class IncrementalTracer:
    """Gives the result of `trace_rows`.

    While only one score changes between calls, it is compared with the cached runs of all the others.
    """

    def __init__(self) -> None:
        self._previous_coefficients = np.empty((0, 6))
        self._cache = Cache()

    def trace_rows(self, rule: LocalRule, ordinates: Floats, half_width: float) -> Runs:
        """Return the runs of `rule` along the lines u = (t, ordinate), for |t| ≤ `half_width`."""
        scores = rule.scores
        if rule.loss is not None or len(scores) < MIN_SCORE_COUNT:
            return trace_rows(rule, ordinates, half_width)
        coefficients = np.column_stack([scores.square.reshape(-1, 4), scores.linear, scores.constant])
        previous, self._previous_coefficients = self._previous_coefficients, coefficients
        is_changed = (coefficients != previous).any(axis=1) if previous.shape == coefficients.shape else []
        if np.count_nonzero(is_changed) != 1:
            return trace_rows(rule, ordinates, half_width)
        changed, others = int(np.argmax(is_changed)), np.flatnonzero(np.logical_not(is_changed))
        static_runs = self._cache.get_or_compute(
            "static",
            (changed, coefficients[others].tobytes(), ordinates.tobytes(), half_width),
            lambda: trace_rows(LocalRule(scores.select(others), others), ordinates, half_width),
        )
        line, start, index = _insert_score(static_runs, scores.restrict_to_rows(ordinates), changed)
        return Runs.from_starts(line, start, rule.actions[scores.dominant_duplicate_index][index], half_width)


def _insert_score(runs: Runs, coefficients: Floats, index: int) -> tuple[Indices, Floats, Indices]:
    """Return the line, start and score index of each run, after score `index` has competed with `runs`.

    The labels of `runs` index the scores in `coefficients` (3, K, line_count).
    """
    pairs = np.array([np.minimum(runs.label, index), np.maximum(runs.label, index)])  # the first wins a tie
    selected = coefficients.reshape(3, -1).take(pairs * coefficients.shape[2] + runs.line, axis=1)
    with np.errstate(all="ignore"):
        run_index, start, position = trace_largest_score(selected, runs.start, runs.stop)
    order = np.argsort(run_index, kind="stable")
    return runs.line[run_index[order]], start[order], pairs[position, run_index][order]
