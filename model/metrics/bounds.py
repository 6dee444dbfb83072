"""The Bhattacharyya and Chernoff bounds on the Bayes error of a pair of classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..stats.gaussians import GaussianClasses
lazy from ..stats.class_pair import diagonalise_pair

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
    return list_error_bounds(classes, first, [second])[0]


def list_error_bounds(classes: GaussianClasses, first: int, seconds: Sequence[int]) -> list[ErrorBounds]:
    """Return the bounds for the class `first` and each of the P classes `seconds`."""
    pairs = [diagonalise_pair(classes, first, second) for second in seconds]
    squared_means = np.array([pair.means**2 for pair in pairs]).T[..., None]
    pair_variances = np.array([pair.variances for pair in pairs]).T[..., None]
    log_determinants = np.array([[pair.log_variances.sum()] for pair in pairs])
    has_priors = (classes.priors[first] > 0) & (classes.priors[list(seconds)] > 0)
    log_priors = np.where(classes.priors > 0, classes.log_priors, 0.0)

    def evaluate_bounds(s: Floats) -> tuple[Floats, Floats]:
        """Return k(`s`) and the logarithm of the bound, all (P, n)."""
        variances = 1 - s + s * pair_variances
        mean_terms = s * (1 - s) * (squared_means / variances).sum(axis=0)
        distances = np.maximum(mean_terms + np.log(variances).sum(axis=0) - s * log_determinants, 0) / 2
        return distances, s * log_priors[first] + (1 - s) * log_priors[list(seconds), None] - distances

    rows, low, high = np.arange(len(pairs)), np.zeros(len(pairs)), np.ones(len(pairs))
    for _ in range(5):  # the log bound is convex in s, so its minimum is adjacent to the minimum on a grid
        s = low[:, None] + np.outer(high - low, UNIT_GRID)
        log_bounds = evaluate_bounds(s)[1]
        best = np.where(np.ptp(log_bounds, axis=1) > 1e-15, log_bounds.argmin(axis=1), 32)
        low, high = s[rows, np.maximum(best - 1, 0)], s[rows, np.minimum(best + 1, 64)]
    distances, midpoint_logs = (item[:, 0] for item in evaluate_bounds(np.full((len(pairs), 1), 0.5)))
    bhattacharyya_bounds = np.exp(midpoint_logs) * has_priors
    chernoff_bounds = np.minimum(np.exp(log_bounds[rows, best]), bhattacharyya_bounds)
    columns = bhattacharyya_bounds, chernoff_bounds, distances, np.where(has_priors, s[rows, best], 0.5)
    return [ErrorBounds(*values) for values in np.column_stack(columns).tolist()]
