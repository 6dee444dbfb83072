"""K quadratic polynomials in m coordinates: the scores of K classes on a line, plane or subspace."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Indices, Mask
lazy from .quadratic_form import QuadraticForm


@dataclass(frozen=True, eq=False)
class Quadratics:
    """score_k(u) = uᵀ·square[k]·u + linear[k]·u + constant[k].

    Attributes:
        square: Symmetric matrices (K, m, m).
        linear: (K, m).
        constant: (K,).
    """

    square: Floats
    linear: Floats
    constant: Floats

    def __len__(self) -> int:
        return len(self.constant)

    @cached_property
    def dominant_duplicate_index(self) -> Indices:
        """For each score, the index of the largest among those that differ from it by a constant, (K,)."""
        coefficients = np.hstack([self.square.reshape(len(self), -1), self.linear])
        is_duplicate = (coefficients[:, None] == coefficients).all(axis=2)
        return np.asarray(np.where(is_duplicate, self.constant, -np.inf).argmax(axis=1))

    def select(self, rows: Indices | Mask) -> Quadratics:
        """Return the scores in `rows`."""
        return Quadratics(self.square[rows], self.linear[rows], self.constant[rows])

    def evaluate(self, points: Floats) -> Floats:
        """Return the scores (K, n) at `points` (n, m)."""
        values: Floats = np.einsum("knm,nm->kn", points @ self.square, points)
        values += self.linear @ points.T + self.constant[:, None]
        return values

    def change_basis(self, basis: Floats) -> Quadratics:
        """Return the same scores in coordinates v, where u = `basis`·v and `basis` is (m, m′)."""
        return Quadratics(basis.T @ self.square @ basis, self.linear @ basis, self.constant)

    def shift_origin(self, origin: Floats) -> Quadratics:
        """Return the same scores in coordinates v, where u = `origin` + v."""
        products = self.square @ origin
        return Quadratics(
            self.square, self.linear + 2 * products, (self.linear + products) @ origin + self.constant
        )

    def diagonalise_difference(self, first: int, second: int) -> tuple[QuadraticForm, Floats]:
        """Return score `first` − score `second` as a form in z, and the rotation (m, m) with u
        = rotation·z.
        """
        squares, rotation = np.linalg.eigh(self.square[first] - self.square[second])
        linear = (self.linear[first] - self.linear[second]) @ rotation
        return QuadraticForm(squares, linear, float(self.constant[first] - self.constant[second])), rotation

    def restrict_to_rows(self, ordinates: Floats) -> Floats:
        """For m = 2, return a, b and c (3, K, n) of a·t² + b·t + c along each line u = (t, ordinate)."""
        square, linear = self.square[..., None], self.linear[..., None]
        coefficients = np.empty((3, len(self), len(ordinates)))
        coefficients[0] = square[:, 0, 0]
        coefficients[1] = linear[:, 0] + 2 * square[:, 0, 1] * ordinates
        coefficients[2] = self.constant[:, None] + ordinates * (linear[:, 1] + square[:, 1, 1] * ordinates)
        return coefficients

    def restrict_to_lines(self, origins: Floats, direction: Floats) -> Floats:
        """Return a, b and c (3, K, n) along each line u = origins[j] + t·`direction`; `origins` is (n, m)."""
        products = self.square @ direction
        coefficients = np.empty((3, len(self), len(origins)))
        coefficients[0] = (products @ direction)[:, None]
        coefficients[1] = 2 * products @ origins.T + (self.linear @ direction)[:, None]
        coefficients[2] = self.evaluate(origins)
        return coefficients
