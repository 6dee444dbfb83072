"""The score threshold that meets a Neyman–Pearson or minimax criterion for two classes."""

import math
from collections.abc import Callable

lazy from scipy.optimize import brentq

from ..arrays import Floats
from ..stats.quadratic_form import QuadraticForm

_TINY = 5e-324


def _find_root(function: Callable[[float], float], start: float, step: float) -> float:
    """Return the root of a decreasing `function`, or ±∞ if it has none. The search expands from `start`."""
    direction = math.copysign(1, function(start))
    for _ in range(60):
        stop = start + direction * step
        if direction * function(stop) <= 0:
            return float(brentq(function, start, stop, xtol=1e-14 * step, rtol=1e-15, disp=False))
        start, step = stop, 2 * step
    return direction * math.inf


def solve_neyman_pearson(negative: QuadraticForm, alpha: float) -> float:
    """Return t with P(score > t) = `alpha`, where `negative` is the score's distribution under that class."""

    def compute_excess(threshold: float) -> float:
        below, above, _ = negative.compute_tails(threshold)
        return math.log(above + _TINY) - math.log(below + _TINY) - math.log(alpha) + math.log1p(-alpha)

    return _find_root(compute_excess, negative.mean, negative.standard_deviation)


def solve_minimax(negative: QuadraticForm, positive: QuadraticForm, costs: Floats) -> float:
    """Return the t at which the two conditional risks are equal, or ±∞ if one is larger at every t.

    `costs` (2, 2) is ordered (negative, positive), and each error must cost more than the right decision.
    """
    (true_negative, false_positive), (false_negative, true_positive) = costs.tolist()
    baseline = min(true_negative, true_positive)

    def compute_log_risk_ratio(threshold: float) -> float:
        negative_risk = (
            true_negative - baseline + (false_positive - true_negative) * negative.compute_tails(threshold)[1]
        )
        positive_risk = (
            true_positive - baseline + (false_negative - true_positive) * positive.compute_tails(threshold)[0]
        )
        return math.log(negative_risk + _TINY) - math.log(positive_risk + _TINY)

    scale = negative.standard_deviation + positive.standard_deviation
    share = negative.standard_deviation / scale
    return _find_root(
        compute_log_risk_ratio, negative.mean + share * (positive.mean - negative.mean), scale / 4
    )
