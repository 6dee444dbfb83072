"""Rates with 95% intervals, from confusion counts (K, A) whose classes may be weighted by priors."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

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
    negative_predictive_value: Rate | None


def count_errors(confusion: Indices) -> int:
    """Return the number of wrong decisions in `confusion` (K, A). A rejection is not an error."""
    return int(confusion[:, : len(confusion)].sum() - confusion.trace())


def compute_wilson_interval(count: float, total: float) -> tuple[float, float]:
    """Return Wilson's 95% interval for the proportion `count` / `total`."""
    z = NORMAL_QUANTILE_95
    centre, half_width = count + z * z / 2, z * math.sqrt(max(count * (total - count) / total, 0) + z * z / 4)
    low, high = (centre - half_width) / (total + z * z), (centre + half_width) / (total + z * z)
    return max(low, 0.0), min(high, 1.0)


def _apply_bayes_formula(prior: float, hit_rate: Rate | None, rejection_rate: Rate | None) -> Rate | None:
    """Return the posterior of a class with `prior`, once decided, from the rates and their limits."""
    if not hit_rate or not rejection_rate:
        return None

    def compute_posterior(hits: float, rejections: float) -> float:
        total = prior * hits + (1 - prior) * (1 - rejections)
        return prior * hits / total if total else math.nan

    value = compute_posterior(hit_rate.value, rejection_rate.value)
    low, high = map(compute_posterior, hit_rate.interval, rejection_rate.interval)
    return None if math.isnan(value) else Rate(value, (low, high))


@dataclass(frozen=True, eq=False)
class Counts:
    """Confusion counts, and the measures that follow from them.

    Attributes:
        confusion: (K, A). A rejection is no error, but it is not a decision for the row's class either.
        priors: (K,); they weight the classes. With None, every row counts once.
        class_unit_counts: The number (K,) of independent units, rows or groups, that have each class.
        unit_count: The number of all units.
    """

    confusion: Indices
    priors: Floats | None
    class_unit_counts: Indices
    unit_count: int

    @cached_property
    def totals(self) -> Indices:
        return np.asarray(self.confusion.sum(axis=1))

    @cached_property
    def _weights(self) -> Floats:
        """The weight (K,) of one row of each class."""
        return np.ones(len(self.totals)) if self.priors is None else self.priors / np.maximum(self.totals, 1)

    def _compute_rate(self, counts: Indices, totals: Indices, weights: Floats) -> Rate | None:
        """Return the weighted proportion of `counts` (K,) in `totals` (K,).

        Its interval has Kish's effective sample size, reduced from the rows to their units.
        """
        if not (total := float(weights @ totals)):
            return None
        totals = totals * (weights > 0)
        unit_count = min(self.unit_count, float(totals / np.maximum(self.totals, 1) @ self.class_unit_counts))
        size = total**2 / float(weights**2 @ totals) * unit_count / int(totals.sum())
        value = float(weights @ counts) / total
        return Rate(value, compute_wilson_interval(value * size, size))

    @property
    def error_count(self) -> int:
        return count_errors(self.confusion)

    @cached_property
    def error_rate(self) -> Rate:
        errors = self.confusion[:, : len(self.totals)].sum(axis=1) - self.confusion.diagonal()
        return self._compute_rate(errors, self.totals, self._weights) or Rate(0.0, (0.0, 1.0))

    def decide_always(self, action: int) -> Counts:
        """Return the counts of the rule that takes `action` on each of these rows."""
        is_action = np.arange(self.confusion.shape[1]) == action
        return replace(self, confusion=self.totals[:, None] * is_action)

    @cached_property
    def class_rates(self) -> list[ClassRates]:
        """The rates of each class against the others."""
        rates = []
        for index, is_own in enumerate(np.eye(len(self.totals), dtype=bool)):
            decided, others = self.confusion[:, index], self.totals - self.confusion[:, index]
            sensitivity = self._compute_rate(decided, self.totals, 1.0 * is_own)
            specificity = self._compute_rate(others, self.totals, self._weights * ~is_own)
            if self.priors is None:
                precision = self._compute_rate(decided * is_own, decided, self._weights)
                negative_value = self._compute_rate(others * ~is_own, others, self._weights)
            else:
                precision = _apply_bayes_formula(float(self.priors[index]), sensitivity, specificity)
                negative_value = _apply_bayes_formula(1 - float(self.priors[index]), specificity, sensitivity)
            rates.append(ClassRates(sensitivity, specificity, precision, negative_value))
        return rates

    @property
    def balanced_accuracy(self) -> float:
        """The mean sensitivity of the classes that have rows."""
        return float(np.mean([rates.sensitivity.value for rates in self.class_rates if rates.sensitivity]))

    @property
    def kappa(self) -> float:
        """Cohen's κ; NaN if chance alone gives full agreement."""
        shares = self.confusion * self._weights[:, None] / (self._weights @ self.totals)
        chance = float(shares.sum(axis=1) @ shares.sum(axis=0)[: len(shares)])
        return (float(shares.trace()) - chance) / (1 - chance) if chance < 1 else math.nan

    def compute_risk(self, loss: Floats, priors: Floats) -> tuple[float, float]:
        """Return the mean `loss` (K, A) under the `priors` (K,), and its standard error."""
        means, squares = (
            (self.confusion * loss**power).sum(axis=1) / np.maximum(self.totals, 1) for power in (1, 2)
        )
        variances = (squares - means**2).clip(0) / np.maximum(self.class_unit_counts, 1)
        return float(priors @ means), math.sqrt(priors**2 @ variances)
