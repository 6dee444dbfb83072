"""The covariance cases: which structure each imposes, and which one given matrices satisfy."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import Floats, Indices
from ..errors import InputError
from ..formatting import quote_text
from .covariance import Covariance
from .covariance_batches import cache_factors, iterate_stacks, sum_weighted

Shape = Literal["spherical", "diagonal", "full"]
SHAPES: tuple[Shape, ...] = ("spherical", "diagonal", "full")
"""Each is a special case of the next."""
RELATIVE_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Case:
    """A constraint on the covariances: `shared` by all classes or not, and of a given `shape`."""

    name: str
    number: int | None
    shared: bool
    shape: Shape
    formula: str
    description: str

    @property
    def title(self) -> str:
        """The number with the formula, because textbooks number the cases differently."""
        return f"case {self.number} ({self.formula})" if self.number else self.formula


CASES = (
    Case("shared-spherical", 1, True, "spherical", "σ²I", "One variance for every class and feature"),
    Case("shared-diagonal", 2, True, "diagonal", "shared diag", "One diagonal matrix for every class"),
    Case("shared-full", 3, True, "full", "shared Σ", "One matrix for every class (LDA)"),
    Case("spherical", 4, False, "spherical", "σᵢ²I", "Each class has its own single variance"),
    Case("full", 5, False, "full", "own Σᵢ", "Each class has its own matrix (QDA)"),
    Case("diagonal", None, False, "diagonal", "own diag", "Each class has its own diagonal (naive Bayes)"),
)
FULL = CASES[4]
ALIASES = frozendict({"6": "diagonal", "lda": "shared-full", "qda": "full", "naive-bayes": "diagonal"})


def parse_case(name: str | int) -> Case:
    """Return the case with the given name, number or alias."""
    key = str(name).strip().lower()
    for case in CASES:
        if ALIASES.get(key, key) in (case.name, str(case.number or case.name)):
            return case
    names = ", ".join(case.name for case in CASES)
    raise InputError(f"There is no case {quote_text(str(name))}. Use 1 to 5 or one of: {names}.")


def get_case(shared: bool, shape: Shape) -> Case:
    """Return the case whose matrices have `shape` and are, or are not, `shared`."""
    return next(case for case in CASES if (case.shared, case.shape) == (shared, shape))


def constrain_matrix(matrix: Floats, shape: Shape) -> Floats:
    """Project `matrix` (…, d, d) onto `shape`: drop the covariances and, if spherical, average
    the variances.
    """
    if shape == "full":
        return matrix
    variances = np.diagonal(matrix, axis1=-2, axis2=-1)
    if shape == "spherical":  # averaging the differences leaves equal variances bit for bit unchanged
        variances = variances[..., :1] + (variances - variances[..., :1]).mean(axis=-1, keepdims=True)
    return np.asarray(np.eye(matrix.shape[-1]) * variances[..., None])


def are_matrices_close(first: Floats, second: Floats) -> bool:
    """Test whether two covariance matrices (d, d) are equal up to rounding, in any units."""
    scales = np.sqrt(np.abs(first.diagonal()))
    return bool((np.abs(first - second) <= RELATIVE_TOLERANCE * np.outer(scales, scales)).all())


@dataclass(frozen=True)
class CovarianceSet:
    """The covariance of each of K classes, and its weight in the pooled matrix.

    A drag of a mean reuses the same set, and with it everything cached here.
    """

    matrices: tuple[Covariance, ...]
    weights: tuple[float, ...]

    def __len__(self) -> int:
        return len(self.matrices)

    def __iter__(self) -> Iterator[Covariance]:
        return iter(self.matrices)

    def __getitem__(self, index: int) -> Covariance:
        return self.matrices[index]

    @cached_property
    def group_indices(self) -> Indices:
        """For each class, the index of the first class with an equal matrix, (K,)."""
        return np.array([self.matrices.index(matrix) for matrix in self.matrices])

    @cached_property
    def is_shared(self) -> bool:
        return not self.group_indices.any()

    @cached_property
    def whiteners(self) -> Floats:
        """The stacked whiteners (K, d, d)."""
        if self.is_shared:
            return np.broadcast_to(self[0].whitener, (len(self), *self[0].matrix.shape))
        cache_factors(self)
        return np.array([matrix.whitener for matrix in self])

    @cached_property
    def log_determinants(self) -> Floats:
        """ln|Σ| of each class, (K,)."""
        cache_factors(self)
        return np.array([matrix.log_determinant for matrix in self])

    @cached_property
    def pooled(self) -> Covariance:
        """The weighted average. If all matrices are equal, it is exactly that matrix."""
        if self.is_shared:
            return self[0]
        weights = np.array(self.weights) if any(self.weights) else np.ones(len(self))
        return Covariance(sum_weighted(self.matrices, weights / weights.sum()))

    @cached_property
    def simplest_case(self) -> Case:
        """The most constrained case that the matrices satisfy up to rounding."""
        shared = all(are_matrices_close(self[0].matrix, other.matrix) for other in self.matrices[1:])
        shapes: tuple[Shape, ...] = ("spherical", "diagonal")
        for shape in shapes:
            if all(are_matrices_close(item.matrix, constrain_matrix(item.matrix, shape)) for item in self):
                return get_case(shared, shape)
        return get_case(shared, "full")

    def select(self, indices: Iterable[int]) -> CovarianceSet:
        """Return the set of the classes `indices`, in that order."""
        pairs = [(self[index], self.weights[index]) for index in indices]
        return CovarianceSet(*zip(*pairs))

    def replace_all(self, matrix: Covariance) -> CovarianceSet:
        """Return a set of the same size in which every class has `matrix`."""
        return CovarianceSet((matrix,) * len(self), self.weights)


def apply_case(case: Case, covariances: CovarianceSet) -> CovarianceSet:
    """Return the matrices in effect, which `case` derives from the classes' full `covariances`."""
    if case.shared and case.shape == "full":
        return covariances.replace_all(covariances.pooled)
    if case.shared:
        return covariances.replace_all(Covariance(constrain_matrix(covariances.pooled.matrix, case.shape)))
    if case.shape == "full":
        return covariances
    stacks = (constrain_matrix(stack, case.shape) for _, stack in iterate_stacks(covariances.matrices))
    return CovarianceSet(sum(map(Covariance.from_stack, stacks), ()), covariances.weights)
