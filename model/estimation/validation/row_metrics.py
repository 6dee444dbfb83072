"""Measures of held-out results: the paired test of two classifiers, and the standard error of a risk."""

import numpy as np

from ...arrays import Floats, Indices, Mask
from ...data.dataset import Dataset
from ...stats.tails import compute_fair_binomial_cdf


def compute_mcnemar_p_value(is_first_correct: Mask, is_second_correct: Mask) -> float:
    """Return the exact two-sided p-value of equal error rates, from results (n,) on the same rows."""
    discordant = is_first_correct[is_first_correct != is_second_correct]
    count = int(np.count_nonzero(discordant))
    return min(1.0, 2 * compute_fair_binomial_cdf(min(count, len(discordant) - count), len(discordant)))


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
