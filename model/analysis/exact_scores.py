"""Inverses, determinants, discriminants and boundaries in exact arithmetic.

They are derived from the numeric scores of a compiled rule, and so hold for any family of rules.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from ..stats.covariance import Covariance
from ..stats.scores import GaussianScores
from .exact_values import ONE, ZERO, ExactValue, add_root, find_fraction, make_logarithm

type Vector = tuple[Fraction, ...]
type ExactMatrix = tuple[Vector, ...]

MAX_EXACT_FEATURES = 4
MAX_LOG_WEIGHT = 9.0
"""Beyond this magnitude, the exponential of any log weight is within rounding of some fraction."""
HALF = Fraction(1, 2)


def find_vector(values: Iterable[float]) -> Vector | None:
    """Return `values` as fractions, or None unless `find_fraction` finds each."""
    fractions = []
    for value in values:
        if (fraction := find_fraction(float(value))) is None:
            return None
        fractions.append(fraction)
    return tuple(fractions)


def find_logarithm(value: float) -> ExactValue | None:
    """Return `value` as the logarithm of a fraction, if it is one."""
    argument = find_fraction(math.exp(value)) if abs(value) <= MAX_LOG_WEIGHT else None
    return make_logarithm(argument) if argument else None


def compute_dot(first: Vector, second: Vector) -> Fraction:
    """Return the scalar product of `first` and `second`."""
    return sum((left * right for left, right in zip(first, second) if left and right), ZERO)


def multiply_vector(matrix: ExactMatrix, vector: Vector) -> Vector:
    """Return `matrix`·`vector`."""
    return tuple(compute_dot(row, vector) for row in matrix)


def subtract_vectors(first: Vector, second: Vector) -> Vector:
    """Return `first` − `second`."""
    return tuple(left - right for left, right in zip(first, second))


@dataclass(frozen=True)
class ExactCovariance:
    """A positive definite matrix with its inverse and determinant."""

    matrix: ExactMatrix
    inverse: ExactMatrix
    determinant: Fraction


@lru_cache(128)
def _invert_entries(entries: tuple[float, ...]) -> ExactCovariance | None:
    """Invert the matrix with the row-major `entries` by Gauss–Jordan elimination."""
    if (fractions := find_vector(entries)) is None:
        return None
    order = math.isqrt(len(entries))
    matrix = tuple(fractions[start : start + order] for start in range(0, len(entries), order))
    rows = [[*row, *(ONE if i == j else ZERO for j in range(order))] for i, row in enumerate(matrix)]
    determinant = ONE
    for index in range(order):
        if (pivot := rows[index][index]) <= 0:
            return None
        determinant *= pivot
        pivot_row = [entry and entry / pivot for entry in rows[index]]
        rows = [
            pivot_row if other == index else [a - row[index] * b if b else a for a, b in zip(row, pivot_row)]
            for other, row in enumerate(rows)
        ]
    return ExactCovariance(matrix, tuple(tuple(row[order:]) for row in rows), determinant)


def find_exact_covariance(covariance: Covariance) -> ExactCovariance | None:
    """Return `covariance` in fractions, if it has them and at most MAX_EXACT_FEATURES rows."""
    if len(covariance.matrix) > MAX_EXACT_FEATURES:
        return None
    return _invert_entries(tuple(covariance.matrix.ravel().tolist()))


@dataclass(frozen=True)
class ExactQuadratic:
    """xᵀAx + bᵀx + c, with A symmetric."""

    A: ExactMatrix
    b: Vector
    c: ExactValue

    def __sub__(self, other: ExactQuadratic) -> ExactQuadratic:
        square = tuple(map(subtract_vectors, self.A, other.A))
        return ExactQuadratic(square, subtract_vectors(self.b, other.b), self.c - other.c)

    def find_roots(self, index: int = 0) -> list[ExactValue]:
        """Return the zeros along the axis of feature `index`, in increasing order."""
        a, b = self.A[index][index], self.b[index]
        if not a:
            return [self.c * (-1 / b)] if b else []
        centre = -b / (2 * a)
        square = ExactValue(centre**2) - self.c * (1 / a)
        return [add_root(centre, sign, square) for sign in (-1, 1)] if float(square) > 0 else []


@dataclass(frozen=True)
class ExactScore:
    """−½ (x−mean)ᵀΣ⁻¹(x−mean) + offset."""

    mean: Vector
    covariance: ExactCovariance
    offset: ExactValue

    def compute_squared_distance(self, x: Vector) -> Fraction:
        """Return the squared Mahalanobis distance of `x` from the mean."""
        deviation = subtract_vectors(x, self.mean)
        return compute_dot(deviation, multiply_vector(self.covariance.inverse, deviation))

    def evaluate(self, x: Vector) -> ExactValue:
        """Return the score of `x`."""
        return self.offset + ExactValue(-self.compute_squared_distance(x) / 2)

    @cached_property
    def polynomial(self) -> ExactQuadratic:
        inverse = self.covariance.inverse
        w = multiply_vector(inverse, self.mean)
        square = tuple(tuple(entry / -2 for entry in row) for row in inverse)
        return ExactQuadratic(square, w, self.offset + ExactValue(compute_dot(w, self.mean) / -2))


def find_exact_scores(scores: GaussianScores, indices: Sequence[int]) -> list[ExactScore] | None:
    """Return the `scores` at `indices` exactly, or None unless every input is a simple fraction."""
    results = []
    for index in indices:
        if (
            scores.means.shape[1] > MAX_EXACT_FEATURES
            or (mean := find_vector(scores.means[index])) is None
            or (covariance := find_exact_covariance(scores.covariances[index])) is None
            or (offset := find_logarithm(float(scores.log_weights[index]))) is None
        ):
            return None
        if scores.has_determinant_term:
            offset += make_logarithm(covariance.determinant, -HALF)
        if not math.isclose(float(offset), scores.offsets[index], rel_tol=1e-9, abs_tol=1e-9):
            return None
        results.append(ExactScore(mean, covariance, offset))
    return results


def find_exact_boundary(scores: GaussianScores, pair: tuple[int, int]) -> ExactQuadratic | None:
    """Return the first of the `scores` at `pair` minus the second, if both are exact."""
    exact = find_exact_scores(scores, pair)
    return exact[0].polynomial - exact[1].polynomial if exact else None
