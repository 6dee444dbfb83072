"""The exact ROC curve of a score difference between two classes."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ..arrays import Floats
from ..limits import MAX_FEATURES
from ..stats.quadratic_form import QuadraticForm

_SAMPLE_SIZE = 512
_QUANTILE_RANKS = sorted(
    {round((1 - math.cos(math.pi * step / 48)) / 2 * (_SAMPLE_SIZE - 1)) for step in range(49)}
)
_TAIL_STEPS = np.array([0.15, 0.4, 1.0])


@cache
def _get_normal_sample() -> Floats:
    return np.random.default_rng(0).standard_normal((MAX_FEATURES, _SAMPLE_SIZE)).T


def approximate_quantiles(form: QuadraticForm) -> Floats:
    """Return about 50 sorted values that cover the distribution of `form`, more densely in its tails."""
    values = np.sort(form.evaluate(_get_normal_sample()[:, : len(form.squares)]))[_QUANTILE_RANKS]
    low, median, high = values[[0, len(values) // 2, -1]]
    return np.concatenate(
        [low - (median - low) * _TAIL_STEPS[::-1], values, high + (high - median) * _TAIL_STEPS]
    )


@dataclass(frozen=True, eq=False)
class RocCurve:
    """The rates of the rules "decide positive where the score exceeds t", for all t.

    Attributes:
        negative: The distribution of the score under the negative class.
        positive: Its distribution under the positive class.
    """

    negative: QuadraticForm
    positive: QuadraticForm

    @property
    def is_diagonal(self) -> bool:
        """Whether the score is constant, so that it cannot separate the classes."""
        return self.negative.standard_deviation == 0

    @cached_property
    def auc(self) -> float:
        """The area under the curve: the probability that a positive point scores above a negative one."""
        return 0.5 if self.is_diagonal else (self.positive - self.negative).compute_tails()[1]

    @cached_property
    def thresholds(self) -> Floats:
        """The t of each point of the curve, decreasing from ∞ to −∞."""
        quantiles = [] if self.is_diagonal else [*map(approximate_quantiles, (self.negative, self.positive))]
        return np.unique(np.concatenate([[-np.inf, np.inf], *quantiles]))[::-1]

    @cached_property
    def false_positive_rates(self) -> Floats:
        """P(score > t | negative) at `thresholds`, increasing from 0 to 1."""
        return np.maximum.accumulate(self.negative.compute_survival(self.thresholds))

    @cached_property
    def true_positive_rates(self) -> Floats:
        """P(score > t | positive) at `thresholds`, increasing from 0 to 1."""
        return np.maximum.accumulate(self.positive.compute_survival(self.thresholds))

    def compute_rates(self, threshold: float) -> tuple[float, float]:
        """Return the false and the true positive rate at `threshold`, to full relative precision."""
        return self.negative.compute_tails(threshold)[1], self.positive.compute_tails(threshold)[1]
