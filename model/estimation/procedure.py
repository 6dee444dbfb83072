"""Choices made from the data, and the cross-validation that repeats them inside each fold."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..classifier import Classifier
from ..data.dataset import Dataset
from ..errors import InputError, Remedy
from ..formatting import quote_text
from ..limits import MAX_CANDIDATES, MAX_FEATURES, check_limit
from ..progress import Progress, ignore_progress, scale_progress
from ..stats.cases import CASES, FULL, Case, parse_case
from ..validation import parse_keyword
from .estimator import Estimator, refit_classifier
from .folds import select_columns, split_folds, take_rows
from .stepwise import StepwiseResult, select_stepwise
from .tuning import POOLINGS, SHRINKAGES, cross_validate_grid
from .validation.empirical_roc import PairRanks, compute_positive_scores
from .validation.leave_one_out import HeldOutResult

AUTO = "auto"
SETTINGS = ("features", "case", "pooling", "shrinkage")
"""What can be chosen from the data."""
_CASES_BY_COMPLEXITY = tuple(CASES[index] for index in (0, 3, 1, 5, 2, 4))


@dataclass(frozen=True)
class Procedure:
    """How to fit. The SETTINGS in `automatic` are chosen from the data, and the others are as given."""

    case: Case
    estimator: Estimator
    automatic: frozenset[str] = frozenset()

    @property
    def is_stepwise(self) -> bool:
        return "features" in self.automatic


@dataclass(frozen=True)
class Choice:
    """The settings that a `Procedure` gives on some rows. `columns` are increasing feature indices."""

    case: Case
    estimator: Estimator
    columns: tuple[int, ...]
    stepwise: StepwiseResult | None = None


def list_settings(names: Collection[str]) -> list[str]:
    """Return `names` in the order of SETTINGS."""
    return [name for name in SETTINGS if name in names]


def parse_procedure(
    case: str | int, divisor: str, pooling: float | str, shrinkage: float | str, select: str | None
) -> Procedure:
    """Validate the arguments of `fit`, of which `case`, `pooling` and `shrinkage` may be "auto"."""
    given = {"case": case, "pooling": pooling, "shrinkage": shrinkage}
    automatic = {name for name, value in given.items() if str(value).strip().lower() == AUTO}
    if select is not None:
        parse_keyword(select, ("stepwise",), "selection")
        automatic.add("features")

    def parse_weight(name: str) -> float:
        try:
            return 0.0 if name in automatic else float(given[name])
        except TypeError, ValueError:
            raise InputError(
                f"The {name} is {quote_text(str(given[name]))}. Use a number from 0 to 1, or auto."
            ) from None

    estimator = Estimator(divisor, parse_weight("shrinkage"), parse_weight("pooling"))
    return Procedure(FULL if "case" in automatic else parse_case(case), estimator, frozenset(automatic))


def check_candidate_count(count: int, is_stepwise: bool) -> None:
    """Raise LimitError if `count` features are too many to fit or, if `is_stepwise`, to select from."""
    fewer = Remedy("Choose fewer", features=None)
    if is_stepwise:
        check_limit(count, MAX_CANDIDATES, "features to select from", fewer)
    elif count > MAX_CANDIDATES:
        check_limit(count, MAX_FEATURES, "features", fewer)
    else:
        check_limit(count, MAX_FEATURES, "features", Remedy("Select them stepwise", select="stepwise"), fewer)


def _get_max_feature_count(data: Dataset, procedure: Procedure) -> int:
    """Return how many features stepwise selection may take, so that the fit to them is not singular."""
    counts, estimator = np.bincount(data.labels, minlength=data.class_count), procedure.estimator
    is_plain_qda = (
        procedure.case == FULL
        and len(procedure.automatic) == 1
        and not (estimator.pooling or estimator.shrinkage)
    )
    degrees = int(counts.min()) - 1 if is_plain_qda else len(data) - data.class_count
    column_count = data.values.shape[1]
    # With more columns than degrees of freedom, chance alone would fill every one of them.
    return max(1, min(MAX_FEATURES, column_count if column_count <= degrees else degrees // 2))


def _tune_settings(
    data: Dataset, procedure: Procedure, priors: Floats, loss: Floats, progress: Progress
) -> tuple[Case, Estimator]:
    automatic, estimator = procedure.automatic, procedure.estimator
    settings = [
        (case, replace(estimator, pooling=pooling))
        for case in (_CASES_BY_COMPLEXITY if "case" in automatic else [procedure.case])
        for pooling in (
            [estimator.pooling] if "pooling" not in automatic else [0.0] if case.shared else POOLINGS
        )
    ]
    shrinkages = SHRINKAGES if "shrinkage" in automatic else [estimator.shrinkage]
    risks = cross_validate_grid(data, settings, shrinkages, priors, loss, progress)
    index, shrinkage_index = np.argwhere(np.isclose(risks, risks.min(), rtol=1e-12, atol=0))[0]
    case, estimator = settings[index]
    return case, replace(estimator, shrinkage=shrinkages[shrinkage_index])


def make_choice(
    data: Dataset, procedure: Procedure, priors: Floats, loss: Floats, progress: Progress = ignore_progress
) -> Choice:
    """Select the features, and then the settings of least cross-validated risk, as `procedure` asks.

    `priors` (K,) and `loss` (K, A) define the risk. The simplest or most regularised setting wins a tie.
    """
    choice = Choice(procedure.case, procedure.estimator, tuple(range(data.values.shape[1])))
    tuning_start = 0.5 * procedure.is_stepwise
    if procedure.is_stepwise:
        result = select_stepwise(
            data, _get_max_feature_count(data, procedure), scale_progress(progress, 0, 0.5)
        )
        if not result.order:
            raise InputError(
                "No feature varies within the classes.", Remedy("Choose another label column", label=None)
            )
        choice = replace(choice, columns=tuple(sorted(result.order)), stepwise=result)
    if procedure.automatic - {"features"}:
        case, estimator = _tune_settings(
            select_columns(data, choice.columns),
            procedure,
            priors,
            loss,
            scale_progress(progress, tuning_start, 1),
        )
        choice = replace(choice, case=case, estimator=estimator)
    return choice


def cross_validate_procedure(
    data: Dataset, procedure: Procedure, model: Classifier, progress: Progress = ignore_progress
) -> HeldOutResult | None:
    """Classify each fold of `data` by all of `procedure` on the other folds. Return None if one is singular.

    `data` has every column that the procedure may select. `model` supplies the rule, priors and costs.
    """
    if np.bincount(data.labels, minlength=data.class_count).min() < 2:
        return None
    folds, loss = split_folds(data.labels), model.spec.build_loss_matrix(data.class_count)
    actions, posteriors = np.empty(len(data), np.uint8), np.empty((2, len(data)))
    ranks = PairRanks(data.labels == model.spec.positive_index) if data.class_count == 2 else None
    for index, rows in enumerate(folds):
        fold_progress = scale_progress(progress, index / len(folds), (index + 1) / len(folds))
        training = take_rows(data, np.delete(np.arange(len(data)), rows))
        try:
            choice = make_choice(training, procedure, model.priors, loss, fold_progress)
            moments = select_columns(training, choice.columns).moments
            fitted, varying = refit_classifier(model, moments, choice.case, choice.estimator)
        except InputError:
            return None
        points = data.values[np.ix_(rows, np.take(choice.columns, varying))]
        actions[rows] = fitted.get_rule().select_actions(points)
        values = fitted.classes.compute_posteriors(points)
        posteriors[:, rows] = values[np.arange(len(rows)), data.labels[rows]], values.max(axis=1)
        if ranks:
            ranks.compare_rows(rows, compute_positive_scores(fitted, points))
    return HeldOutResult(actions, posteriors=posteriors, roc=ranks.build_curve() if ranks else None)
