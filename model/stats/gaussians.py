"""The Gaussian classes: the model from which posteriors come, and against which errors are integrated."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy.special import chdtrc

from ..arrays import Floats
from .cases import CovarianceSet
from .covariance import Covariance
from .expansion import iterate_scores
from .scores import GaussianScores, iterate_blocks
lazy from .tails import compute_chi_squared_tail

OUTLIER_TYPICALITY = 0.001
"""A point whose typicality is below this is an outlier of every class."""
MAX_SCALAR_TAILS = 2_000
"""Up to this many tail probabilities take far less time than importing `scipy.special`."""
MAX_EXPONENT = 700.0
"""The sum of the exponentials of scores up to this is finite."""


@dataclass(frozen=True, eq=False)
class GaussianClasses:
    """K valid classes in d dimensions: `means` (K, d), definite `covariances`, and `priors`
    (K,) with sum 1.
    """

    means: Floats
    covariances: CovarianceSet
    priors: Floats

    @property
    def class_count(self) -> int:
        return len(self.means)

    @property
    def feature_count(self) -> int:
        return int(self.means.shape[1])

    @cached_property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.priors)

    @cached_property
    def scores(self) -> GaussianScores:
        """The discriminants g."""
        return GaussianScores(self.means, self.covariances, self.log_priors)

    def compute_squared_distances(self, points: Floats) -> Floats:
        """Return the squared Mahalanobis distances (n, K) of `points` (n, d)."""
        squared = np.empty((len(points), self.class_count))
        for rows, columns in iterate_blocks(points, self.class_count):
            squared[rows] = self.scores.compute_squared_distances(columns).T
        return squared

    def compute_discriminants(self, points: Floats) -> Floats:
        """Return g (n, K) at `points` (n, d)."""
        return self.scores.offsets - self.compute_squared_distances(points) / 2

    def compute_typicality(self, points: Floats) -> Floats:
        """Return the largest P(χ² > d²) over the classes with a nonzero prior, (n,), for `points` (n, d)."""
        smallest = self.compute_squared_distances(points)[:, self.priors > 0].min(axis=1)
        if len(smallest) <= MAX_SCALAR_TAILS:
            return np.array(
                [compute_chi_squared_tail(value, self.feature_count) for value in smallest.tolist()]
            )
        return np.asarray(chdtrc(self.feature_count, smallest))

    def compute_posteriors(self, points: Floats) -> Floats:
        """Return the posteriors (n, K) at `points` (n, d)."""
        posteriors = np.empty((len(points), self.class_count))
        for rows, scores in iterate_scores(self.scores, points):
            if scores[0].any() or scores.max() > MAX_EXPONENT:
                scores -= scores.max(axis=0)
                np.exp(scores, out=scores)
            else:  # scores relative to the first class need one exponential fewer
                np.exp(scores[1:], out=scores[1:])
                scores[0] = 1
            np.divide(scores, scores.sum(axis=0), out=posteriors[rows].T)
        return posteriors

    def project(self, directions: Floats) -> GaussianClasses:
        """Return the marginal classes of y = `directions`·x, where `directions` is (m, d)."""
        factors = [directions @ covariance.cholesky_factor for covariance in self.covariances]
        matrices = tuple(Covariance(factor @ factor.T) for factor in factors)
        covariances = CovarianceSet(matrices, self.covariances.weights)
        return GaussianClasses(self.means @ directions.T, covariances, self.priors)

    def draw_points(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        """Draw `count` points (count, d) from class `class_index`."""
        normal = generator.standard_normal((self.feature_count, count))
        points: Floats = self.covariances[class_index].cholesky_factor @ normal
        points += self.means[class_index][:, None]
        return points.T
