"""With one feature: every point at which the action changes, at any distance from the means."""

from dataclasses import replace

import numpy as np

from ..formatting import format_coordinate
from ..rules.decision_rule import DecisionRule
from .envelope import trace_rows

MAX_LOG_LOSS_RATIO = 1000
"""No loss matrix within the limits reverses a score difference larger than this."""


def find_thresholds(rule: DecisionRule) -> tuple[list[float], list[int]]:
    """Return the thresholds in increasing order, and the actions before, between and after them."""
    scales = np.array([covariance.standard_deviations[0] for covariance in rule.scores.covariances])
    origin, unit = rule.scores.means[scales.argmin()], scales.min()
    local = rule.restrict(origin, np.array([[unit, 0.0]]))
    # Variances that differ only by rounding would give a spurious threshold 1e16 standard deviations away.
    curvatures = local.scores.square[:, 0, 0]
    square = local.scores.square[(np.abs(curvatures[:, None] - curvatures) <= 1e-14).argmax(axis=1)]
    scores = replace(local.scores, square=square)
    a, b, c = (np.abs(v[:, None] - v) for v in (square[:, 0, 0], scores.linear[:, 0], scores.constant))
    c += MAX_LOG_LOSS_RATIO
    with np.errstate(all="ignore"):
        root_bounds = np.where(a > 0, b / a + np.sqrt(c / a), c / b)
    half_width = 2 * float(root_bounds[np.isfinite(root_bounds)].max(initial=1.0))
    runs = trace_rows(replace(local, scores=scores), np.zeros(1), half_width, 1e-7)
    return (origin[0] + unit * runs.start[1:]).tolist(), runs.label.tolist()


def format_thresholds(thresholds: list[float], rule: DecisionRule, digits: int = 5) -> list[str]:
    """Format the `thresholds` of `rule` to `digits` digits relative to its smallest standard deviation."""
    scale = min(covariance.standard_deviations[0] for covariance in rule.scores.covariances)
    return [
        format_coordinate(value if abs(value) > 1e-12 * scale else 0, scale, digits) for value in thresholds
    ]
