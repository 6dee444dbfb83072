"""Scores of many points from one matrix product with their monomials, where rounding permits it."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats
from .scores import GaussianScores, iterate_blocks

MIN_EXPANDED_POINTS = 500
"""With fewer points, the expansion saves too little to repay forming its coefficients."""
MAX_TERM_SUM = 1e5
"""The largest sum of the magnitudes of a score's terms. It limits the rounding error to about 1e-11."""
MAX_MONOMIALS = 300
MAX_VECTOR_PRODUCTS = 3
"""Up to this many vector products are faster than one matrix product, for which BLAS copies its operands."""
MAX_BLOCK_POINTS, MAX_BLOCK_ELEMENTS = 16_384, 1_000_000


def _compute_limits(scores: GaussianScores, centre: Floats) -> Floats:
    """Return the distances (d,) from `centre` within which no score's terms can exceed MAX_TERM_SUM."""
    distances, magnitudes = np.abs(scores.means - centre), np.abs(scores.covariances.whiteners)
    spreads = (distances + [covariance.standard_deviations for covariance in scores.covariances]).max(axis=0)
    intercepts, slopes = (
        np.linalg.norm(np.matvec(magnitudes, item), axis=1) for item in (distances, spreads)
    )
    return np.asarray(spreads * ((MAX_TERM_SUM**0.5 - intercepts) / slopes).min())


class _Expansion:
    """The scores as polynomials in u = x − `centre`, minus the first score, or its terms in u if its
    weight is 0.
    """

    def __init__(self, scores: GaussianScores) -> None:
        feature_count = scores.means.shape[1]
        self.centre = scores.means.mean(axis=0)
        self.limits = _compute_limits(scores, self.centre)
        polynomials = scores.restrict(self.centre, np.eye(feature_count))
        # The products are ordered by diagonal. Diagonal covariances need one, and a shared covariance none.
        rows, columns = np.nonzero(polynomials.square.any(axis=0))
        self.diagonal_count = int((columns - rows).max(initial=-1)) + 1
        products = [
            polynomials.square.diagonal(offset, 1, 2) * (2 if offset else 1)
            for offset in range(self.diagonal_count)
        ]
        coefficients, constants = np.hstack([polynomials.linear, *products]), polynomials.constant[:, None]
        self.coefficients = coefficients[1:] - coefficients[0]
        constants = constants - constants[0] if np.isfinite(constants[0, 0]) else constants
        self.first_constant, self.constants = float(constants[0, 0]), constants[1:]

    def evaluate(self, points: Floats, monomials: Floats) -> Floats | None:
        """Return the scores (K, n) of `points` (n, d), or None if their terms could exceed MAX_TERM_SUM.

        `monomials` (M, n) is overwritten.
        """
        start = feature_count = len(self.centre)
        centred = np.subtract(points.T, self.centre[:, None], out=monomials[:start])
        if not (np.abs(centred).max(axis=1) <= self.limits).all():
            return None
        for length in range(feature_count, feature_count - self.diagonal_count, -1):
            np.multiply(centred[:length], centred[-length:], out=monomials[start : start + length])
            start += length
        values = np.empty((len(self.constants) + 1, len(points)))
        values[0] = self.first_constant
        multiply = np.vecmat if len(self.coefficients) <= MAX_VECTOR_PRODUCTS else np.matmul
        others = multiply(self.coefficients, monomials, out=values[1:])
        others += self.constants
        return values


_expansions = WeakKeyDictionary[GaussianScores, _Expansion]()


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
    if (expansion := _expansions.get(scores)) is None:
        with np.errstate(over="ignore", invalid="ignore"):
            expansion = _expansions[scores] = _Expansion(scores)
    monomial_count = expansion.coefficients.shape[1]
    block_size = min(len(points), MAX_BLOCK_POINTS, MAX_BLOCK_ELEMENTS // (monomial_count + len(scores)))
    monomials = np.empty((monomial_count, block_size))
    for start in range(0, len(points), block_size):
        block = points[rows := slice(start, start + block_size)]
        values = expansion.evaluate(block, monomials[:, : len(block)])
        yield rows, scores.evaluate(np.ascontiguousarray(block.T)) if values is None else values
