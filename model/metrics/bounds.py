"""The Bhattacharyya and Chernoff bounds on the Bayes error of a pair of classes."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..stats.class_pair import diagonalise_pair
from ..stats.gaussians import GaussianClasses

UNIT_GRID = np.linspace(0, 1, 65)


@dataclass(frozen=True)
class ErrorBounds:
    """Values of ∫ (Pi·pi)^s (Pj·pj)^(1−s) = Pi^s·Pj^(1−s)·exp(−k(s)).

    Attributes:
        bhattacharyya_bound: The value at s = ½.
        chernoff_bound: The minimum over s.
        bhattacharyya_distance: k(½).
        chernoff_s: The s of the minimum, which is the exponent of the pair's first class.
    """

    bhattacharyya_bound: float
    chernoff_bound: float
    bhattacharyya_distance: float
    chernoff_s: float


def compute_error_bounds(classes: GaussianClasses, first: int, second: int) -> ErrorBounds:
    """Return the bounds for the classes `first` and `second`."""
    pair = diagonalise_pair(classes, first, second)
    squared_means, log_determinant = pair.means**2, pair.log_variances.sum()

    def compute_distances(s: Floats) -> Floats:
        variances = (1 - s)[:, None] + s[:, None] * pair.variances
        mean_terms = s * (1 - s) * (squared_means / variances).sum(axis=1)
        return np.asarray(mean_terms + np.log(variances).sum(axis=1) - s * log_determinant) / 2

    distance = max(float(compute_distances(np.array([0.5]))[0]), 0.0)
    first_log_prior, second_log_prior = classes.log_priors[[first, second]]
    if not classes.priors[[first, second]].all():
        return ErrorBounds(0.0, 0.0, distance, 0.5)
    low, high = 0.0, 1.0
    for _ in range(5):  # the log bound is convex in s, so its minimum is adjacent to the minimum on a grid
        s = low + (high - low) * UNIT_GRID
        log_bounds = s * first_log_prior + (1 - s) * second_log_prior - compute_distances(s)
        best = int(log_bounds.argmin()) if np.ptp(log_bounds) > 1e-15 else 32
        low, high = s[max(best - 1, 0)], s[min(best + 1, 64)]
    bhattacharyya_bound = float(np.exp((first_log_prior + second_log_prior) / 2 - distance))
    chernoff_bound = min(float(np.exp(log_bounds[best])), bhattacharyya_bound)
    return ErrorBounds(bhattacharyya_bound, chernoff_bound, distance, float(s[best]))
