"""The one path from rows to a classifier. Every front end, and every fold of a cross-validation, takes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..arrays import Floats
from ..classifier import Classifier
from ..data.dataset import Dataset
from ..errors import InputError, Remedy
from ..formatting import quote_text
from ..limits import MAX_FEATURES
from ..progress import Progress, ignore_progress, scale_progress
from ..rules.spec import RuleSpec
from ..stats.cases import FULL, Case, CovarianceSet
from .estimator import CHECKED_REMEDIES, Estimate, estimate_classes
from .procedure import FALLBACK_CASES, Procedure, check_candidate_count
lazy from .redundancy import find_redundant_features
lazy from .stepwise import select_stepwise
lazy from .tuning import tune_settings

type StepwiseOrder = tuple[tuple[str, float], ...]
"""The selected features in their order of entry, each with its F to enter."""


@dataclass(frozen=True, eq=False)
class Problem:
    """What is given rather than estimated: the class `names`, their `priors` (K,) and the `rule`."""

    names: tuple[str, ...]
    priors: Floats
    rule: RuleSpec


@dataclass(frozen=True, eq=False)
class FitResult:
    """What a `Procedure` gives on some rows.

    Attributes:
        estimate: Of the `features` alone, with the tuned pooling and shrinkage.
        covariances: The matrices in effect under `case`.
        indices: The increasing column index of each of `features`.
        dropped: The names of the redundant columns.
        fallback: If the case gave way to a simpler one, sentences that say why.
    """

    problem: Problem
    estimate: Estimate
    case: Case
    covariances: CovarianceSet
    features: tuple[str, ...]
    indices: tuple[int, ...]
    dropped: tuple[str, ...]
    stepwise: StepwiseOrder
    fallback: str

    def build_classifier(self, **arguments: Any) -> Classifier:
        """Return the fitted classifier, with further `arguments` of its constructor."""
        problem, means = self.problem, self.estimate.data.moments.means
        arguments |= {"rule": problem.rule, "names": problem.names, "features": self.features}
        return Classifier(means, self.covariances, problem.priors, is_estimate=True, **arguments)


def find_dropped_columns(data: Dataset, procedure: Procedure) -> dict[int, list[int]]:
    """Return each column that `procedure` leaves out as redundant, with those that it depends on."""
    # Stepwise selection from more columns skips redundant ones itself, without any d×d matrix.
    if procedure.keeps_redundant or data.values.shape[1] > MAX_FEATURES or not len(data):
        return {}
    redundant = find_redundant_features(data)
    return redundant if len(redundant) < data.values.shape[1] else {}


def _get_max_feature_count(data: Dataset, procedure: Procedure) -> int:
    """Return how many features stepwise selection may take, so that the fit to them is not singular."""
    estimator, column_count = procedure.estimator, data.values.shape[1]
    is_regularised = bool(estimator.pooling or estimator.shrinkage or procedure.tuned_settings)
    is_plain_qda = procedure.case == FULL and not is_regularised
    degrees = int(data.count_class_rows().min()) - 1 if is_plain_qda else len(data) - data.class_count
    # With more columns than degrees of freedom, chance alone would fill every one of them.
    return max(1, min(MAX_FEATURES, column_count if column_count <= degrees else degrees // 2))


def fit_rows(
    data: Dataset,
    columns: Sequence[str],
    procedure: Procedure,
    problem: Problem,
    progress: Progress = ignore_progress,
    *,
    is_fold: bool = False,
) -> FitResult:
    """Drop the redundant `columns` of `data`, select features, tune the settings and estimate the classes.

    With `is_fold`, gaps are imputed again from these rows, and a feature that is constant in each class is
    left out instead of refused.
    """
    check_candidate_count(len(columns), procedure.is_stepwise)
    if not (counts := data.count_class_rows()).all():
        raise InputError(
            f"Class {quote_text(problem.names[int(counts.argmin())])} has no rows to fit. "
            "Keep some of its rows in the fit, or remove the class."
        )
    if is_fold and data.gaps is not None:
        data = data.fill_gaps(data.observed_means)
    dropped = find_dropped_columns(data, procedure)
    stepwise: StepwiseOrder = ()
    indices = [index for index in range(len(columns)) if index not in dropped]
    selected = data.select_columns(indices)
    tuning_start = 0.5 if procedure.is_stepwise else 0.0
    if procedure.is_stepwise:
        max_count = _get_max_feature_count(selected, procedure)
        entries = select_stepwise(selected, max_count, scale_progress(progress, 0, tuning_start))
        stepwise = tuple((columns[indices[index]], f_value) for index, f_value in entries.items())
        indices = sorted(indices[index] for index in entries)
    elif is_fold:
        indices = [indices[index] for index in selected.moments.find_varying_features()]
    if not indices:
        raise InputError(
            "No feature varies within the classes.", Remedy("Choose another label column", label=None)
        )
    if len(indices) < selected.values.shape[1]:
        selected = data.select_columns(indices)
    if procedure.tuned_settings:
        loss = problem.rule.build_loss_matrix(data.class_count)
        case, estimator = tune_settings(
            selected, procedure, problem.priors, loss, scale_progress(progress, tuning_start, 1)
        )
        procedure = replace(procedure, case=case, estimator=estimator)
    estimate, features = (
        estimate_classes(selected, procedure.estimator),
        tuple(columns[index] for index in indices),
    )
    case, fallback = procedure.case, ""
    try:
        covariances = estimate.apply_case(case, problem.names, features)
    except InputError as error:
        if not (simpler := procedure.allows_simpler_case and estimate.find_working_case(FALLBACK_CASES)):
            raise
        case, covariances = simpler, estimate.apply_case(simpler, problem.names, features)
        cause = error.cause.removesuffix(CHECKED_REMEDIES).strip()
        fallback = f"{cause} In place of {procedure.case.title}, the fit uses {case.title}."
    dropped_names = tuple(columns[index] for index in sorted(dropped))
    return FitResult(
        problem, estimate, case, covariances, features, tuple(indices), dropped_names, stepwise, fallback
    )
