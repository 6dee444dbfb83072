"""Errors counted on rows: the training rows, and rows that a fit did not see."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ...arrays import Array, Floats, Indices, Mask
from ...classifier import Classifier
from ...data.dataset import Dataset
from ...errors import InputError
from ...progress import Progress, ignore_progress, scale_progress
from ...rules.decision_rule import DecisionRule
from ...stats.cases import Case
from ..estimator import Estimate, refit_classifier
from ..folds import iterate_training_moments, split_folds
from .empirical_roc import EmpiricalRoc, PairRanks, compute_positive_scores
from .leave_one_out import HeldOutResult, evaluate_leave_one_out

MAX_ALL_PAIRS_ROWS = 2_000
"""With more rows, the pairs within folds give the AUC about as precisely as all pairs do."""


@dataclass(frozen=True, eq=False)
class Validation:
    """The confusion counts (K, A) of a fit on its own rows.

    Attributes:
        training: Each row is classified by the fit to all rows.
        leave_one_out: Each is classified by the fit to the others. None if such a fit is singular,
            or if a choice was made from the data.
        ten_fold: Each is classified by the whole procedure on the other folds, if a choice was made.
        is_correct: Whether each row (n,) was decided correctly by the fit that did not see it.
        roc: For two classes, the curve of those fits' scores, if it was requested.
    """

    training: Indices
    leave_one_out: Indices | None
    ten_fold: Indices | None = None
    is_correct: Mask | None = None
    roc: EmpiricalRoc | None = None

    @property
    def held_out(self) -> Indices | None:
        """The counts to show first: whichever of `ten_fold` and `leave_one_out` exists."""
        return self.leave_one_out if self.ten_fold is None else self.ten_fold


def select_actions_in_batches(
    rule: DecisionRule, values: Floats, progress: Progress = ignore_progress
) -> Indices:
    """Return `rule.select_actions(values)` (n,), reporting progress between batches."""
    batch_size = max(2_000, 400_000_000 // (len(rule.scores) * (values.shape[1] + 20) ** 2))
    batches = [np.empty(0, np.intp)]
    for start in range(0, len(values), batch_size):
        progress(start / len(values))
        batches.append(rule.select_actions(values[start : start + batch_size]))
    return np.concatenate(batches)


def tabulate_confusion(labels: Array, actions: Array, model: Classifier) -> Indices:
    """Return the number of rows (K, A) with each of the true `labels` (n,) and each of the `actions` (n,)."""
    shape = len(model.names), len(model.action_names)
    cells = labels.astype(np.intp)
    cells *= shape[1]
    cells += actions
    return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def compute_weighted_risk(confusion: Indices, model: Classifier) -> float:
    """Return the mean cost of the counts `confusion` (K, A), with the classes weighted by the priors."""
    rates = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1)
    return float((rates * model.spec.build_loss_matrix(len(confusion))).sum(axis=1) @ model.priors)


def count_confusion(model: Classifier, data: Dataset, progress: Progress = ignore_progress) -> Indices:
    """Return the confusion counts (K, A) of `model` on the rows of `data`."""
    return tabulate_confusion(
        data.labels, select_actions_in_batches(model.get_rule(), data.values, progress), model
    )


def summarise_held_out(
    data: Dataset,
    model: Classifier,
    training: Indices,
    result: HeldOutResult | None,
    *,
    is_ten_fold: bool = False,
) -> Validation:
    """Combine the `training` counts (K, A) of `model` with the held-out `result` for the rows of `data`."""
    if result is None:
        return Validation(training, None)
    confusion = tabulate_confusion(data.labels, result.actions, model)
    leave_one_out, ten_fold = (None, confusion) if is_ten_fold else (confusion, None)
    return Validation(training, leave_one_out, ten_fold, result.actions == data.labels, result.roc)


def cross_validate_roc(
    estimate: Estimate, case: Case, model: Classifier, progress: Progress
) -> EmpiricalRoc | None:
    """Return the ROC of two classes, from pairs of rows under fits to other rows.

    With few rows, each fold of one class is held out with each fold of the other, which covers every pair.
    """
    data = estimate.data
    omissions: list[Sequence[int]]
    if len(data) <= MAX_ALL_PAIRS_ROWS:
        class_rows = (np.flatnonzero(data.labels == label) for label in (0, 1))
        first, second = ([rows[fold] for fold in split_folds(data.labels[rows])] for rows in class_rows)
        folds = first + second
        omissions = list(product(range(len(first)), range(len(first), len(folds))))
    else:
        folds = split_folds(data.labels)
        omissions = [[index] for index in range(len(folds))]
    ranks = PairRanks(data.labels == model.spec.positive_index)
    for index, moments in enumerate(iterate_training_moments(data, folds, omissions)):
        progress(index / len(omissions))
        rows = np.concatenate([folds[fold] for fold in omissions[index]])
        with suppress(InputError):  # the pairs of a singular fit are not compared
            fitted, varying = refit_classifier(model, moments, case, estimate.estimator)
            ranks.compare_rows(rows, compute_positive_scores(fitted, data.values.T.take(rows, 1)[varying].T))
    return ranks.build_curve()


def cross_validate_estimate(
    estimate: Estimate,
    case: Case,
    model: Classifier,
    progress: Progress = ignore_progress,
    *,
    includes_roc: bool = False,
) -> Validation:
    """Count the errors of `model`, which is the classifier of `estimate` under `case`."""
    result = evaluate_leave_one_out(estimate, case, model, scale_progress(progress, 0, 0.4))
    if result and includes_roc and len(model.names) == 2:
        result = replace(
            result, roc=cross_validate_roc(estimate, case, model, scale_progress(progress, 0.4, 0.7))
        )
    if result is None or result.training_actions is None:
        training = count_confusion(model, estimate.data, scale_progress(progress, 0.7, 1))
    else:
        training = tabulate_confusion(estimate.data.labels, result.training_actions, model)
    return summarise_held_out(estimate.data, model, training, result)
