"""Scores of many points from one matrix product with their monomials, where rounding permits it."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from .scores import GaussianScores, iterate_blocks

MIN_EXPANDED_POINTS = 4_096
"""With fewer points, forming the coefficients costs more than it saves."""
MAX_TERM_SUM = 1e5
"""The largest sum of the magnitudes of a score's terms. It limits the rounding error to about 1e-11."""
MAX_MONOMIALS = 300
MAX_VECTOR_PRODUCTS = 3
"""Up to this many vector products are faster than one matrix product, for which BLAS copies its operands."""
MAX_BLOCK_POINTS, MAX_BLOCK_ELEMENTS = 16_384, 1_000_000


class _Expansion:
    """The scores as polynomials in u = x − `centre`, minus the first score, or its terms in u if its
    weight is 0.
    """

    def __init__(self, scores: GaussianScores) -> None:
        feature_count = scores.means.shape[1]
        self.centre = scores.means.mean(axis=0)
        self.mean_distances = np.abs(scores.means - self.centre)
        self.whitener_magnitudes = np.abs(scores.covariances.whiteners)
        polynomials = scores.restrict(self.centre, np.eye(feature_count))
        self.squared_count = 0 if scores.covariances.is_shared else feature_count
        rows, columns = np.triu_indices(self.squared_count)
        products = polynomials.square[:, rows, columns] * np.where(rows == columns, 1, 2)
        coefficients, constants = np.hstack([polynomials.linear, products]), polynomials.constant[:, None]
        self.coefficients = coefficients[1:] - coefficients[0]
        self.constants = constants - constants[0] if np.isfinite(constants[0, 0]) else constants

    def evaluate(self, points: Floats, monomials: Floats) -> Floats | None:
        """Return the scores (K, n) of `points` (n, d), or None if their terms could exceed MAX_TERM_SUM.

        `monomials` (M, n) is overwritten.
        """
        start = len(self.centre)
        centred = np.subtract(points.T, self.centre[:, None], out=monomials[:start])
        extents = np.maximum(centred.max(axis=1), -centred.min(axis=1))
        bounds = np.matvec(self.whitener_magnitudes, extents + self.mean_distances)
        if not np.vecdot(bounds, bounds).max() <= MAX_TERM_SUM:
            return None
        for index in range(self.squared_count):
            stop = start + self.squared_count - index
            np.multiply(centred[index:], centred[index], out=monomials[start:stop])
            start = stop
        values = np.empty((len(self.constants), len(points)))
        multiply = np.vecmat if len(self.coefficients) <= MAX_VECTOR_PRODUCTS else np.matmul
        multiply(self.coefficients, monomials, out=values[1:])
        values[0] = self.constants[0]
        values[1:] += self.constants[1:]
        return values


def _is_expansion_faster(scores: GaussianScores, point_count: int) -> bool:
    feature_count = scores.means.shape[1]
    product_count = 0 if scores.covariances.is_shared else feature_count * (feature_count + 1) // 2
    return point_count >= max(MIN_EXPANDED_POINTS, 100 * feature_count) and product_count <= min(
        MAX_MONOMIALS, 2 * scores.means.size
    )


def iterate_scores(scores: GaussianScores, points: Floats) -> Iterator[tuple[slice, Floats]]:
    """Yield the slice and the scores (K, m) of each block of `points` (n, d).

    Up to an additive constant for each point, they are within about 1e-11 of `scores.evaluate`.
    """
    if not _is_expansion_faster(scores, len(points)):
        for rows, columns in iterate_blocks(points, len(scores)):
            yield rows, scores.evaluate(columns)
        return
    with np.errstate(over="ignore", invalid="ignore"):
        expansion = _Expansion(scores)
    monomial_count = expansion.coefficients.shape[1]
    block_size = min(len(points), MAX_BLOCK_POINTS, MAX_BLOCK_ELEMENTS // (monomial_count + len(scores)))
    monomials = np.empty((monomial_count, block_size))
    for start in range(0, len(points), block_size):
        block = points[rows := slice(start, start + block_size)]
        with np.errstate(over="ignore"):
            values = expansion.evaluate(block, monomials[:, : len(block)])
        yield rows, scores.evaluate(np.ascontiguousarray(block.T)) if values is None else values
