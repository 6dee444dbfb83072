"""Measures of held-out results: the empirical ROC curve, and the paired test of two classifiers."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..stats.tails import compute_fair_binomial_cdf
from .dataset import Dataset

MAX_ROC_THRESHOLDS = 1_000
"""From each class. The area is exact however many rows there are."""


@dataclass(frozen=True, eq=False)
class EmpiricalRoc:
    """The rates (m,) from (0, 0) to (1, 1), and the area under them, in which a tie counts half."""

    false_positive_rates: Floats
    true_positive_rates: Floats
    auc: float


def compute_empirical_roc(scores: Floats, is_positive: Mask) -> EmpiricalRoc:
    """Return the curve of the rules "positive where `scores` (n,) ≥ t". Both classes must have rows."""
    negative, positive = groups = [scores.compress(mask) for mask in (~is_positive, is_positive)]
    for group in groups:
        group.sort()
    rank_sum = negative.searchsorted(positive, "left").sum() + negative.searchsorted(positive, "right").sum()
    samples = [group[:: len(group) // MAX_ROC_THRESHOLDS + 1] for group in groups]
    thresholds = np.append(np.unique(np.concatenate(samples)), np.inf)[::-1]
    false_rates, true_rates = (1 - group.searchsorted(thresholds) / len(group) for group in groups)
    return EmpiricalRoc(false_rates, true_rates, float(rank_sum / (2 * len(negative) * len(positive))))


def compute_mcnemar_p_value(is_first_correct: Mask, is_second_correct: Mask) -> float:
    """Return the exact two-sided p-value of equal error rates, from results (n,) on the same rows."""
    discordant = is_first_correct[is_first_correct != is_second_correct]
    count = int(np.count_nonzero(discordant))
    return min(1.0, 2 * compute_fair_binomial_cdf(min(count, len(discordant) - count), len(discordant)))


def count_class_rates(confusion: Indices) -> Indices:
    """Return the count and total (K, 3, 2) of each class's sensitivity, specificity and precision.

    In `confusion` (K, A), a rejected row is one that was not decided to be the class.
    """
    hits, actual, decided = (
        confusion.diagonal(),
        confusion.sum(axis=1),
        confusion.sum(axis=0)[: len(confusion)],
    )
    others = actual.sum() - actual
    return np.array([[hits, actual], [others - (decided - hits), others], [hits, decided]]).transpose(2, 0, 1)


def find_single_row_features(data: Dataset) -> list[int]:
    """Return the features that would be constant within every class if one row were left out."""
    moments, indices = data.moments, []
    growths = (moments.counts / np.maximum(moments.counts - 1, 1))[data.labels]
    for index, total in enumerate(np.einsum("kjj->j", moments.scatters).tolist()):
        deviations = data.values[:, index] - moments.means[data.labels, index]
        if total and (growths * deviations**2).max() > (1 - 1e-9) * total:
            indices.append(index)
    return indices


def compute_risk_standard_error(confusion: Indices, loss: Floats, priors: Floats) -> float:
    """Return the standard error of the prior-weighted mean `loss` (K, A) of the counts `confusion` (K, A)."""
    counts = np.maximum(confusion.sum(axis=1), 1)
    means, mean_squares = ((confusion * loss**power).sum(axis=1) / counts for power in (1, 2))
    return float(np.sqrt(priors**2 @ ((mean_squares - means**2).clip(0) / counts)))
