"""The covariance estimator, and the explanation of a singular estimate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Indices
from ..classifier import Classifier
from ..data.dataset import Dataset, Moments
from ..errors import InputError, Remedy, SingularError
from ..formatting import format_count, format_list, quote_text
from ..stats.cases import Case, CovarianceSet, apply_case, constrain_matrix, parse_case
from ..stats.covariance import Covariance
from ..stats.covariance_batches import cache_definiteness

DIVISORS = frozendict({"n-1": "n − 1 (unbiased)", "n": "n (maximum likelihood)"})
"""The title of each divisor of the covariances."""
CHECKED_REMEDIES = "Checked to work on these rows:"
SIMPLER_CASES = frozendict(
    {parse_case(3): "Share one covariance", parse_case(2): "Share one diagonal covariance"}
)
"""The cases that are tried as remedies for a singular fit, in order of preference."""


@dataclass(frozen=True)
class Estimator:
    """How covariances are estimated.

    Attributes:
        divisor: "n-1" or "n".
        shrinkage: The weight, in [0, 1], of the diagonal of the shared matrix. It applies after `pooling`.
        pooling: The weight, in [0, 1], of the shared matrix in each class's own.
    """

    divisor: str = "n-1"
    shrinkage: float = 0.0
    pooling: float = 0.0

    def __post_init__(self) -> None:
        if self.divisor not in DIVISORS:
            raise InputError(f"The divisor is {quote_text(str(self.divisor))}, but it must be n-1 or n.")
        for name, weight in (("shrinkage", self.shrinkage), ("pooling", self.pooling)):
            if not 0 <= weight <= 1:
                raise InputError(f"The {name} is {weight:g}, but it must lie between 0 and 1.")


@dataclass(frozen=True, eq=False)
class Estimate:
    """Each class's full covariance estimate, weighted by its divisor.

    Every case derives its matrices from it.
    """

    data: Dataset
    estimator: Estimator
    covariances: CovarianceSet

    def apply_case(self, case: Case, names: Sequence[str], features: Sequence[str]) -> CovarianceSet:
        """Return the matrices in effect under `case`, or raise an error that says why the rows cannot give
        them.
        """
        if not self.data.moments.counts.all():
            name = quote_text(names[int(self.data.moments.counts.argmin())])
            raise InputError(
                f"Class {name} has no rows to fit. Remove the class, or use data that include it."
            )
        covariances = apply_case(case, self.covariances)
        if (index := _find_singular(covariances)) is not None:
            raise self._explain_singularity(case, covariances[index], index, names, features)
        return covariances

    def find_working_case(self, cases: Iterable[Case]) -> Case | None:
        """Return the first of `cases` under which no matrix is singular, if any."""
        return next(
            (case for case in cases if _find_singular(apply_case(case, self.covariances)) is None), None
        )

    def _find_remedies(self, case: Case) -> list[Remedy]:
        """Return a simpler case and a larger shrinkage, each only if it has been checked to fit the rows."""
        remedies = []
        if simpler := self.find_working_case(SIMPLER_CASES):
            remedies.append(Remedy(SIMPLER_CASES[simpler], case=simpler.number))
        shrinkage = max(0.1, min(1, 2 * self.estimator.shrinkage))
        shrunk = estimate_classes(self.data, replace(self.estimator, shrinkage=shrinkage))
        if _find_singular(apply_case(case, shrunk.covariances)) is None:
            remedies.append(Remedy(f"Add shrinkage {shrinkage:g}", shrinkage=shrinkage))
        return remedies

    def _explain_singularity(
        self, case: Case, covariance: Covariance, index: int, names: Sequence[str], features: Sequence[str]
    ) -> InputError:
        """Return the error for the singular `covariance` of class `index`."""
        counts, feature_count = self.data.moments.counts, len(features)
        if counts.max() == 1:
            return InputError(
                "Every class has a single row, so no variance can be estimated.",
                Remedy(f"Use at least {feature_count + 1} rows of each class"),
            )
        pooled_variances = self.covariances.pooled.matrix.diagonal()
        if constant := [name for name, variance in zip(features, pooled_variances) if not variance]:
            subject = format_list(map(quote_text, constant)) + (" is" if len(constant) == 1 else " are")
            return InputError(
                f"{subject} constant within every class, so the covariance is singular.",
                Remedy("Exclude it" if len(constant) == 1 else "Exclude them", exclude=",".join(constant))
                if len(constant) < feature_count
                else Remedy("Choose features that vary", features=None),
            )
        row_count, mean_count = (int(counts.sum()), len(counts)) if case.shared else (int(counts[index]), 1)
        variances = covariance.matrix.diagonal()
        if row_count > 1 and not variances.all():
            cause = f"has the constant feature {quote_text(features[int(variances.argmin())])}"
        elif row_count - mean_count < feature_count:
            cause = f"has {format_count(row_count, 'row')} for {format_count(feature_count, 'feature')}"
        else:
            cause = "has features that depend linearly on each other"
        subject, matrix = (
            ("The table", "the shared") if case.shared else (f"Class {quote_text(names[index])}", "its")
        )
        cause = f"{subject} {cause}, so {matrix} covariance is singular."
        if remedies := self._find_remedies(case):
            return SingularError(f"{cause} {CHECKED_REMEDIES}", *remedies)
        return InputError(cause, Remedy("Choose fewer features", features=None))


def estimate_matrices(counts: Indices, scatters: Floats, estimator: Estimator) -> tuple[Floats, Floats]:
    """Return the full covariances (…, K, d, d) for the row `counts` (…, K) and `scatters`, and their
    divisors (…, K).
    """
    divisors = np.maximum(counts - (estimator.divisor == "n-1"), 0.0)
    matrices = scatters / np.maximum(divisors, 1)[..., None, None]
    pooled = (
        scatters.sum(axis=-3, keepdims=True) / np.maximum(divisors.sum(axis=-1), 1)[..., None, None, None]
    )
    if pooling := estimator.pooling:
        matrices = (1 - pooling) * matrices + pooling * pooled
    if shrinkage := estimator.shrinkage:
        matrices = (1 - shrinkage) * matrices + shrinkage * constrain_matrix(pooled, "diagonal")
    return matrices, divisors


def estimate_covariances(moments: Moments, estimator: Estimator) -> CovarianceSet:
    """Return each class's full covariance estimate, weighted by its divisor."""
    matrices, divisors = estimate_matrices(moments.counts, moments.scatters, estimator)
    return CovarianceSet(Covariance.from_stack(matrices), tuple(divisors.tolist()))


def estimate_classes(data: Dataset, estimator: Estimator) -> Estimate:
    """Estimate the covariances of the classes in `data`; their means are in `data.moments`."""
    return Estimate(data, estimator, estimate_covariances(data.moments, estimator))


def refit_classifier(
    model: Classifier, moments: Moments, case: Case, estimator: Estimator
) -> tuple[Classifier, Indices]:
    """Return `model` with the classes of `moments`, and its features: those that vary within the classes."""
    varying = moments.find_varying_features()
    if not varying.size or not moments.counts.all():
        raise InputError("In one fold, a class has no rows or no feature varies within the classes.")
    moments = moments.select_features(varying)
    covariances = apply_case(case, estimate_covariances(moments, estimator))
    return model.replace(means=moments.means, covariances=covariances, features=None), varying


def _find_singular(covariances: CovarianceSet) -> int | None:
    """Return the index of the first matrix that is not positive definite, if any."""
    cache_definiteness(covariances)
    return next((index for index, matrix in enumerate(covariances) if not matrix.is_positive_definite), None)
