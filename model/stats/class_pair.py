"""Two Gaussian classes: their joint diagonalisation, and the distribution of a score
difference under each.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .gaussians import GaussianClasses
from .quadratic_form import QuadraticForm
from .scores import GaussianScores


@dataclass(frozen=True, eq=False)
class DiagonalisedPair:
    """Two classes in the basis where the first is N(0, I) and the second is N(`means`, diag(`variances`)).

    Attributes:
        means: (d,).
        variances: (d,).
        excess: `variances` − 1 (d,), computed without cancellation for nearly equal covariances.
    """

    means: Floats
    variances: Floats
    excess: Floats

    @property
    def log_variances(self) -> Floats:
        return np.where(self.variances > 0.5, np.log1p(np.maximum(self.excess, -0.6)), np.log(self.variances))


def diagonalise_pair(classes: GaussianClasses, first: int, second: int) -> DiagonalisedPair:
    """Diagonalise the covariances of the classes `first` and `second` simultaneously."""
    base, other = classes.covariances[first], classes.covariances[second]
    step = base.whitener @ (classes.means[second] - classes.means[first])
    excess, rotation = np.linalg.eigh(base.whitener @ (other.matrix - base.matrix) @ base.whitener.T)
    variances = 1 + excess
    if variances[0] < 1e-4 * max(variances[-1], 1):  # eigh has lost the relative precision of the smallest
        rotation, singular_values, _ = np.linalg.svd(base.whitener @ other.cholesky_factor)
        variances = singular_values**2
        excess = variances - 1
    return DiagonalisedPair(rotation.T @ step, variances, excess)


def compute_score_distributions(
    classes: GaussianClasses, scores: GaussianScores, first: int, second: int
) -> tuple[QuadraticForm, QuadraticForm]:
    """Return the distribution of score `second` − score `first` under class `first` and under class `second`.

    The log weights are omitted, so for the classes' own scores this is the log-likelihood ratio.
    """
    pair = [first, second]
    if scores.covariances[first] == scores.covariances[second]:
        whitener = scores.covariances[first].whitener
        step = whitener @ (scores.means[second] - scores.means[first])
        gradient = step @ whitener
        lower, upper = (
            QuadraticForm(
                np.zeros(len(step)),
                gradient @ classes.covariances[index].cholesky_factor,
                float(gradient @ (classes.means[index] - scores.means[first]) - step @ step / 2),
            )
            for index in pair
        )
        return lower, upper
    if np.array_equal(scores.means[pair], classes.means[pair]) and all(
        scores.covariances[index] == classes.covariances[index] for index in pair
    ):
        basis = diagonalise_pair(classes, first, second)
        means, variances = basis.means, basis.variances
        constant = float(basis.log_variances.sum()) * (scores.has_determinant_term / -2)
        return (
            QuadraticForm(
                basis.excess / (2 * variances), means / variances, constant - means @ (means / variances) / 2
            ),
            QuadraticForm(basis.excess / 2, means * np.sqrt(variances), constant + means @ means / 2),
        )
    unweighted = GaussianScores(
        scores.means[pair], scores.covariances.select(pair), np.zeros(2), scores.has_determinant_term
    )
    lower, upper = (
        unweighted.restrict(
            classes.means[index], classes.covariances[index].cholesky_factor
        ).diagonalise_difference(1, 0)[0]
        for index in pair
    )
    return lower, upper
