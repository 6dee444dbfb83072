"""The score threshold that meets a Neyman–Pearson, minimax or least-risk criterion for two classes."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
lazy from scipy.optimize import brentq

from ..arrays import Floats
from ..stats.quadratic_form import QuadraticForm

MAX_LOG_RATIO = 1e300
"""Replaces the infinite logarithm of a ratio with a probability of 0."""
MAX_RESIDUAL = 1e-9
"""A root at which the log ratio exceeds this is refined to the last bit."""


def _bisect_floats(function: Callable[[float], float], low: float, high: float) -> float:
    """Return the least float in (`low`, `high`] at which a decreasing `function` is not positive.

    Bisecting the bit patterns is logarithmic in the value, so it takes at most 64 steps at any magnitude.
    """

    def encode_float(value: float) -> int:
        return int(np.float64(abs(value)).view(np.int64)) * (-1 if value < 0 else 1)

    def decode_float(ordinal: int) -> float:
        return math.copysign(np.int64(abs(ordinal)).view(np.float64), ordinal)

    lower, upper = encode_float(low), encode_float(high)
    while upper - lower > 1:
        middle = (lower + upper) // 2
        lower, upper = (middle, upper) if function(decode_float(middle)) > 0 else (lower, middle)
    return decode_float(upper)


def _find_root(compute_log_ratio: Callable[[float], float], start: float, step: float) -> float:
    """Return the root of a decreasing log ratio, or ±∞ if it has none. The search expands from `start`."""

    @cache
    def compute_residual(threshold: float) -> float:
        return math.asinh(min(max(compute_log_ratio(threshold), -MAX_LOG_RATIO), MAX_LOG_RATIO))

    direction = math.copysign(1, compute_residual(start))
    for _ in range(60):
        stop = start + direction * step
        if direction * compute_residual(stop) <= 0:
            root = float(brentq(compute_residual, start, stop, xtol=1e-14 * step, rtol=1e-15, disp=False))
            if abs(compute_residual(root)) <= MAX_RESIDUAL:
                return root
            # Next to an extremum of the score, a tail probability depends on the threshold's last bits.
            return _bisect_floats(compute_residual, min(start, stop), max(start, stop))
        start, step = stop, 2 * step
    return direction * math.inf


def solve_neyman_pearson(negative: QuadraticForm, alpha: float) -> float:
    """Return t with P(score > t) = `alpha`, where `negative` is the score's distribution under that class.

    If no float gives `alpha`, the probability is the largest one below it.
    """

    def compute_log_excess(threshold: float) -> float:
        if alpha > 0.5:
            return math.log1p(-alpha) - (-negative).compute_log_survival(-threshold)
        return negative.compute_log_survival(threshold) - math.log(alpha)

    return _find_root(compute_log_excess, negative.mean, negative.standard_deviation)


def solve_least_risk(
    negative: QuadraticForm, positive: QuadraticForm, negative_weight: float, positive_weight: float
) -> float:
    """Return the single threshold of least risk for a Gaussian score. It is ±∞ if no finite one is better.

    Each weight is a class's prior times the cost of its error, beyond that of a right decision.
    """
    (m0, s0), (m1, s1) = ((form.mean, form.standard_deviation) for form in (negative, positive))
    candidates = [math.inf, -math.inf]
    if not (s0 and s1):
        return candidates[positive_weight > negative_weight]
    if negative_weight * positive_weight > 0:
        # With t = m0 + s0·z, the weighted densities are equal where a·z² + 2b·z + c = 0.
        ratio, shift = s0 / s1, (m1 - m0) / s1
        a, b = ratio**2 - 1, -ratio * shift
        c = shift**2 + 2 * math.log(negative_weight / positive_weight / ratio)
        if b and (discriminant := b * b - a * c) >= 0:
            q = math.sqrt(discriminant) - b
            roots = [c / q, q / a] if a else [c / q]
            candidates = [*(m0 + s0 * z for z in roots), *candidates]

    def compute_risk(threshold: float) -> float:
        z0, z1 = (threshold - m0) / s0, (m1 - threshold) / s1
        return negative_weight * math.erfc(z0 / math.sqrt(2)) + positive_weight * math.erfc(z1 / math.sqrt(2))

    return min(candidates, key=compute_risk)


def solve_minimax(negative: QuadraticForm, positive: QuadraticForm, costs: Floats) -> float:
    """Return the t at which the two conditional risks are equal, or ±∞ if one is larger at every t.

    `costs` (2, 2) is ordered (negative, positive), and each error must cost more than the right decision.
    """
    right_costs = costs.diagonal()
    with np.errstate(divide="ignore"):
        log_offsets = np.log(right_costs - right_costs.min())
    log_regrets = np.log(costs[[0, 1], [1, 0]] - right_costs)

    def compute_log_risk_ratio(threshold: float) -> float:
        log_rates = negative.compute_log_survival(threshold), (-positive).compute_log_survival(-threshold)
        log_risks = np.maximum(np.logaddexp(log_offsets, log_regrets + log_rates), -MAX_LOG_RATIO)
        return float(log_risks[0] - log_risks[1])

    scale = negative.standard_deviation + positive.standard_deviation
    share = negative.standard_deviation / scale
    return _find_root(
        compute_log_risk_ratio, negative.mean + share * (positive.mean - negative.mean), scale / 4
    )
