"""The measures of separation between two classes that textbook exercises ask for."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..stats.cases import are_matrices_close
from ..stats.covariance import Covariance
from ..stats.gaussians import GaussianClasses
from ..stats.rounding import multiply_difference, remove_matrix_noise, subtract_points
from .bounds import ErrorBounds, compute_error_bounds


@dataclass(frozen=True, eq=False)
class Separation:
    """The separation of a first and a second class, whose means differ by δ = μ2 − μ1.

    Attributes:
        bhattacharyya_distance: k(½).
        chernoff_s: The exponent of the first class at which Chernoff's bound is least.
        d_prime: √(δᵀΣ⁻¹δ), or None unless the classes share Σ.
        within_scatter: S_W = Σ1 + Σ2, (d, d).
        between_scatter: S_B = δδᵀ, (d, d).
        fisher_direction: The unit vector w (d,) along S_W⁻¹δ; zero if the means are equal.
        fisher_criterion: J = wᵀS_B·w / wᵀS_W·w.
    """

    bhattacharyya_distance: float
    chernoff_s: float
    d_prime: float | None
    within_scatter: Floats
    between_scatter: Floats
    fisher_direction: Floats
    fisher_criterion: float


def compute_separation(
    classes: GaussianClasses, first: int, second: int, bounds: ErrorBounds | None = None
) -> Separation:
    """Return the separation of the classes `first` and `second`. Their `bounds` are computed unless given."""
    matrices = classes.covariances[first].matrix, classes.covariances[second].matrix
    within, means = Covariance(matrices[0] + matrices[1]), classes.means[[second, first]]
    step = subtract_points(means[0], means[1], within.standard_deviations)
    whitened = within.whitener @ step
    direction, criterion = (
        multiply_difference(within.precision, means[0], means[1]),
        float(whitened @ whitened),
    )
    bounds = bounds or compute_error_bounds(classes, first, second)
    return Separation(
        bounds.bhattacharyya_distance,
        bounds.chernoff_s,
        math.sqrt(2 * criterion) if are_matrices_close(*matrices) else None,
        remove_matrix_noise(within.matrix),
        np.outer(step, step),
        direction / (math.hypot(*direction.tolist()) or 1),
        criterion,
    )
