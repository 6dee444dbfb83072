"""One Gaussian-shaped score per class, evaluated without cancellation at any distance from the origin."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Indices, argmax_columns
from .cases import CovarianceSet
from .quadratics import Quadratics

REMOTE_SCORE = -1e4
"""Below this, rounding in a score would be visible in the posteriors of classes that share a covariance."""
MAX_SQUARED_DISTANCE = 1e300


def iterate_blocks(points: Floats, class_count: int) -> Iterator[tuple[slice, Floats]]:
    """Split `points` (n, d) into blocks that fit the CPU cache. Yield each slice and its transpose (d, m)."""
    block_size = max(1024, 40_000 // max(points.shape[1], class_count))
    for start in range(0, len(points), block_size):
        rows = slice(start, start + block_size)
        yield rows, np.ascontiguousarray(points[rows].T)


@dataclass(frozen=True, eq=False)
class GaussianScores:
    """score_k(x) = −½ (x−μk)ᵀ Σk⁻¹ (x−μk) − ½ ln|Σk| + log_weights[k].

    Attributes:
        means: (K, d).
        covariances: K positive definite matrices.
        log_weights: (K,); −∞ for a score that never wins.
        has_determinant_term: False omits −½ ln|Σk|, which leaves a distance.
    """

    means: Floats
    covariances: CovarianceSet
    log_weights: Floats
    has_determinant_term: bool = True

    def __len__(self) -> int:
        return len(self.means)

    @cached_property
    def offsets(self) -> Floats:
        """The value of each score at its own mean, (K,)."""
        return self.log_weights - self.covariances.log_determinants * (self.has_determinant_term / 2)

    def select(self, indices: list[int]) -> GaussianScores:
        """Return the scores `indices`, in that order."""
        return replace(
            self,
            means=self.means[indices],
            covariances=self.covariances.select(indices),
            log_weights=self.log_weights[indices],
        )

    def compute_squared_distances(self, columns: Floats) -> Floats:
        """Return the squared Mahalanobis distances (K, n) of `columns` (d, n) from the means."""
        squared = np.empty((len(self), columns.shape[1]))
        with np.errstate(over="ignore"):
            for index, whitener in enumerate(self.covariances.whiteners):
                # Centre first: the expanded form cancels when the mean is far from the origin.
                whitened = whitener @ (columns - self.means[index][:, None])
                np.einsum("dn,dn->n", whitened, whitened, out=squared[index])
        return np.minimum(squared, MAX_SQUARED_DISTANCE, out=squared)

    def evaluate(self, columns: Floats) -> Floats:
        """Return the scores (K, n) of `columns` (d, n), up to an additive constant for each column."""
        scores = self.compute_squared_distances(columns)
        scores *= -0.5
        scores += self.offsets[:, None]
        remote = np.flatnonzero(scores.max(axis=0) < REMOTE_SCORE)
        if remote.size:
            argmax_indices = argmax_columns(scores[:, remote])
            for reference in np.unique(argmax_indices).tolist():
                selected = remote[argmax_indices == reference]
                scores[:, selected] -= scores[reference, selected]
                group, _, differences = self._score_shared_covariance_group(reference, columns[:, selected])
                scores[np.ix_(group, selected)] = differences
        return scores

    def _score_shared_covariance_group(
        self, reference: int, columns: Floats
    ) -> tuple[Indices, Floats, Floats]:
        """Subtract score `reference` from the G scores that share its covariance.

        Returns their indices (G,), and the gradients (G, d) and values (G, n) of the differences at
        `columns` (d, n). The differences are linear, and this form keeps their precision at any distance.
        """
        group_indices, whitener = self.covariances.group_indices, self.covariances.whiteners[reference]
        group = np.flatnonzero(group_indices == group_indices[reference])
        steps = self.means[group] - self.means[reference]
        gradients = steps @ whitener.T @ whitener
        intercepts = self.offsets[group] - self.offsets[reference] - (gradients * steps).sum(axis=1) / 2
        return group, gradients, gradients @ (columns - self.means[reference][:, None]) + intercepts[:, None]

    def restrict(self, origin: Floats, basis: Floats, *, absolute: bool = False) -> Quadratics:
        """Return the scores as polynomials in u, where x = `origin` (d,) + `basis` (d, m)·u.

        Unless `absolute`, the score that is largest at `origin` is subtracted from all, for precision.
        """
        whiteners = self.covariances.whiteners
        axes = whiteners @ basis
        deviations = np.einsum("kij,kj->ki", whiteners, origin - self.means)
        with np.errstate(over="ignore", invalid="ignore"):
            square = axes.transpose(0, 2, 1) @ axes / -2
            linear = -np.einsum("kd,kdm->km", deviations, axes)
            squared = np.minimum(np.einsum("kd,kd->k", deviations, deviations), MAX_SQUARED_DISTANCE)
            constant = self.offsets - squared / 2
            if not absolute:
                reference = int(constant.argmax())
                square, linear, constant = (part - part[reference] for part in (square, linear, constant))
                group, gradients, differences = self._score_shared_covariance_group(
                    reference, origin[:, None]
                )
                square[group], linear[group], constant[group] = 0, gradients @ basis, differences[:, 0]
        return Quadratics(square, linear, constant)
