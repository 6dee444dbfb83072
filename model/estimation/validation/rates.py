"""Rates with 95% intervals, from confusion counts (K, A) whose classes may be weighted by priors."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Indices

NORMAL_QUANTILE_95 = 1.959963984540054


@dataclass(frozen=True)
class Rate:
    """A proportion and its 95% interval."""

    value: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class ClassRates:
    """The rates of one class against the others. Each is None if no row defines it."""

    sensitivity: Rate | None
    specificity: Rate | None
    precision: Rate | None


def count_errors(confusion: Indices) -> int:
    """Return the number of wrong decisions in `confusion` (K, A). A rejection is not an error."""
    return int(confusion[:, : len(confusion)].sum() - confusion.trace())


def compute_wilson_interval(count: float, total: float) -> tuple[float, float]:
    """Return Wilson's 95% interval for the proportion `count` / `total`."""
    z = NORMAL_QUANTILE_95
    centre, half_width = count + z * z / 2, z * math.sqrt(max(count * (total - count) / total, 0) + z * z / 4)
    low, high = (centre - half_width) / (total + z * z), (centre + half_width) / (total + z * z)
    return max(low, 0.0), min(high, 1.0)


def _get_row_weights(confusion: Indices, priors: Floats | None) -> Floats:
    """Return the weight (K,) of one row of each class. Without `priors`, every row counts once."""
    return np.ones(len(confusion)) if priors is None else priors / np.maximum(confusion.sum(axis=1), 1)


def _compute_rate(counts: Indices, totals: Indices, weights: Floats) -> Rate | None:
    """Return the weighted proportion of `counts` (K,) in `totals` (K,), with Kish's effective sample size."""
    if not (total := float(weights @ totals)):
        return None
    value, size = float(weights @ counts) / total, total**2 / float(weights**2 @ totals)
    return Rate(value, compute_wilson_interval(value * size, size))


def compute_error_rate(confusion: Indices, priors: Floats | None = None) -> Rate | None:
    """Return the proportion of wrong decisions."""
    errors = confusion[:, : len(confusion)].sum(axis=1) - confusion.diagonal()
    return _compute_rate(errors, confusion.sum(axis=1), _get_row_weights(confusion, priors))


def _compute_precision(prior: float, sensitivity: Rate | None, specificity: Rate | None) -> Rate | None:
    """Return the precision at the prevalence `prior`, by Bayes' formula on the rates and their limits."""
    if not sensitivity or not specificity:
        return None

    def apply_bayes(true_positive_rate: float, true_negative_rate: float) -> float:
        total = prior * true_positive_rate + (1 - prior) * (1 - true_negative_rate)
        return prior * true_positive_rate / total if total else math.nan

    value = apply_bayes(sensitivity.value, specificity.value)
    low, high = map(apply_bayes, sensitivity.interval, specificity.interval)
    return None if math.isnan(value) else Rate(value, (low, high))


def compute_class_rates(confusion: Indices, priors: Floats | None = None) -> list[ClassRates]:
    """Return the rates of each class. A rejected row is one that was not decided to be the class."""
    totals, weights, rates = confusion.sum(axis=1), _get_row_weights(confusion, priors), []
    for index, is_own in enumerate(np.eye(len(confusion))):
        decided = confusion[:, index]
        sensitivity = _compute_rate(decided, totals, is_own)
        specificity = _compute_rate(totals - decided, totals, weights * (1 - is_own))
        precision = (
            _compute_rate(decided * (is_own > 0), decided, weights)
            if priors is None
            else _compute_precision(float(priors[index]), sensitivity, specificity)
        )
        rates.append(ClassRates(sensitivity, specificity, precision))
    return rates
