"""Cross-validation by folds: of the whole procedure, or of the estimate alone from the folds' moments."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from ...arrays import Floats, Indices, Mask
from ...classifier import Classifier
from ...data.dataset import Dataset
from ...errors import InputError
from ...progress import Progress, ignore_progress, scale_progress
from ...stats.cases import Case
from ..estimator import Estimate, refit_classifier
from ..fitting import Problem, fit_rows
from ..folds import FoldMoments, split_folds
from ..imputation import impute_moments
from ..procedure import Procedure
from .empirical_roc import ClassRanks, EmpiricalRoc
from .held_out import HeldOutResult

MAX_ALL_PAIRS_ROWS = 2_000
"""With more rows, the pairs within folds give the AUC about as precisely as all pairs do."""


def _split_rows(data: Dataset) -> tuple[list[Indices], Mask]:
    """Return the folds, and the rows (n,) in none, because their class would be empty without them."""
    is_kept = np.isin(data.units, data.units[(data.class_unit_counts == 1)[data.labels]])
    folds = (rows[~is_kept[rows]] for rows in split_folds(data.labels, data.groups))
    return [rows for rows in folds if rows.size], is_kept


def _compute_log_densities(model: Classifier, points: Floats) -> Floats:
    return replace(model.classes.scores, log_weights=np.zeros(len(model.names))).evaluate(points.T)


def cross_validate_procedure(
    data: Dataset,
    columns: Sequence[str],
    procedure: Procedure,
    problem: Problem,
    progress: Progress = ignore_progress,
) -> HeldOutResult | None:
    """Classify each fold of `data` by `fit_rows` on the other folds. Return None if one such fit fails."""
    (folds, is_kept), ranks = _split_rows(data), ClassRanks(data, problem.rule.positive_index)
    actions, scores = np.zeros(len(data), np.uint8), np.zeros((data.class_count, len(data)))
    for index, rows in enumerate(folds):
        fold_progress = scale_progress(progress, index / len(folds), (index + 1) / len(folds))
        training = data.select_rows(np.delete(np.arange(len(data)), rows))
        try:
            result = fit_rows(training, columns, procedure, problem, fold_progress, is_fold=True)
            model = result.build_classifier()
        except InputError:
            return None
        points = (
            data.select_rows(rows)
            .select_columns(result.indices)
            .fill_gaps(result.estimate.data.observed_means)
            .values
        )
        actions[rows], scores[:, rows] = (
            model.get_rule().select_actions(points),
            _compute_log_densities(model, points),
        )
        ranks.compare_rows(model, points, rows)
    return HeldOutResult(actions, is_kept, scores, rocs=ranks.build_curves())


def _iterate_refits(
    estimate: Estimate,
    case: Case,
    model: Classifier,
    folds: list[Indices],
    omissions: Sequence[Sequence[int]],
    progress: Progress,
) -> Iterator[tuple[Sequence[int], Classifier, Indices, Floats]]:
    """Yield each of `omissions` whose fit is not singular, that fit, and the omitted rows and points."""
    data = estimate.data

    def compute_moments() -> FoldMoments:
        is_kept = np.ones(len(data), bool)
        is_kept[np.concatenate(folds)] = False
        return FoldMoments(data, [*folds, np.flatnonzero(is_kept)], includes_gaps=True)

    fold_moments = data.cache.get_or_compute(
        f"moments of {len(folds)} folds", [rows[0] for rows in folds], compute_moments
    )
    for index, omitted in enumerate(omissions):
        progress(index / len(omissions))
        moments, changes = impute_moments(fold_moments.omit_folds(omitted), data)
        with suppress(InputError):
            fitted, varying = refit_classifier(model, moments, case, estimate.estimator)
            rows = np.concatenate([folds[fold] for fold in omitted])
            held_out = data.select_rows(rows)
            held_out = held_out if data.gaps is None else held_out.fill_gaps(data.observed_means + changes)
            yield omitted, fitted, rows, held_out.select_columns(varying.tolist()).values


def _get_folds(data: Dataset) -> list[Indices]:
    return data.cache.get_or_compute("folds", None, lambda: _split_rows(data)[0])


def evaluate_folds(
    estimate: Estimate, case: Case, model: Classifier, progress: Progress, *, keeps_scores: bool = False
) -> HeldOutResult | None:
    """Classify each fold by the estimate from the others. Return None if one of those is singular."""
    data, folds = estimate.data, _get_folds(estimate.data)
    actions, is_singular = np.zeros(len(data), np.uint8), np.ones(len(data), bool)
    scores, fit_count = np.zeros((data.class_count, len(data))) if keeps_scores else None, 0
    omissions = [[index] for index in range(len(folds))]
    for _, fitted, rows, points in (
        _iterate_refits(estimate, case, model, folds, omissions, progress) if folds else ()
    ):
        actions[rows], is_singular[rows], fit_count = (
            fitted.get_rule().select_actions(points),
            False,
            fit_count + 1,
        )
        if scores is not None:
            scores[:, rows] = _compute_log_densities(fitted, points)
    return HeldOutResult(actions, is_singular, scores) if fit_count == len(folds) else None


def cross_validate_rocs(
    estimate: Estimate, case: Case, model: Classifier, progress: Progress
) -> dict[int, EmpiricalRoc]:
    """Return `ClassRanks.build_curves`, from pairs of rows under fits to other rows.

    With few rows, each fold is also held out together with each other one, which covers every pair.
    """
    data = estimate.data
    omissions: list[Sequence[int]]
    if (
        len(data) <= MAX_ALL_PAIRS_ROWS
        and data.class_count == 2
        and data.class_unit_counts.sum() == data.unit_count
    ):
        class_rows = (np.flatnonzero(data.labels == label) for label in (0, 1))
        first, second = (
            [rows[fold] for fold in split_folds(data.labels[rows], data.units[rows])] for rows in class_rows
        )
        folds = first + second  # each has one class, so that a fit omits only a tenth of the rows
        omissions = list(product(range(len(first)), range(len(first), len(folds))))
    else:
        folds = _get_folds(data)
        omissions = [[index] for index in range(len(folds))]
        omissions += combinations(range(len(folds)), 2) if len(data) <= MAX_ALL_PAIRS_ROWS else ()
    ranks = ClassRanks(data, model.spec.positive_index)
    for omitted, fitted, rows, points in (
        _iterate_refits(estimate, case, model, folds, omissions, progress) if folds else ()
    ):
        is_first = np.arange(len(rows)) < len(folds[omitted[0]])
        ranks.compare_rows(fitted, points, rows, is_first if len(omitted) == 2 else None)
    return ranks.build_curves()
