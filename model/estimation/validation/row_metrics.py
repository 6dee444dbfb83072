"""The paired test of two classifiers on held-out rows."""

import numpy as np

from ...arrays import Mask
from ...stats.tails import compute_fair_binomial_cdf


def compute_mcnemar_p_value(is_first_correct: Mask, is_second_correct: Mask) -> float:
    """Return the exact two-sided p-value of equal error rates, from results (n,) on the same rows."""
    discordant = is_first_correct[is_first_correct != is_second_correct]
    count = int(np.count_nonzero(discordant))
    return min(1.0, 2 * compute_fair_binomial_cdf(min(count, len(discordant) - count), len(discordant)))
