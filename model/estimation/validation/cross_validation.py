"""Errors counted on rows: the training rows, and rows that a fit did not see."""

import math
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Array, Floats, Indices, Mask
from ...classifier import Classifier
from ...data.dataset import Dataset
from ...progress import Progress, ignore_progress
from ...rules.decision_rule import DecisionRule
from ...rules.spec import RuleSpec
from ...stats.cases import Case
from ..estimator import Estimate
from .held_out import HeldOutResult
from .leave_group_out import evaluate_leave_group_out
from .leave_one_out import evaluate_leave_one_out
from .ten_fold import evaluate_folds

MAX_GROUP_FIT_WORK, MAX_GROUP_FIT_ROWS, MIN_GROUP_FIT_UNITS = 4_000_000, 200_000, 30
"""Leaving out each unit costs units × classes × features². Beyond these limits, ten folds take its place."""


@dataclass(frozen=True, eq=False)
class Validation:
    """The confusion counts (K, A) of a fit on its own rows.

    Attributes:
        training: Each row is classified by the fit to all rows.
        held_out: Each is classified by a fit that did not see it. None if every such fit is singular.
        is_correct: Whether that fit made no error on each row (n,). A rejection is no error.
        singular_rows: The indices of the rows whose fit is singular. They count as errors.
    """

    training: Indices
    held_out: Indices | None = None
    is_correct: Mask | None = None
    singular_rows: Indices = field(default_factory=lambda: np.arange(0))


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


def count_confusion(model: Classifier, data: Dataset, progress: Progress = ignore_progress) -> Indices:
    """Return the confusion counts (K, A) of `model` on the rows of `data`."""
    return tabulate_confusion(
        data.labels, select_actions_in_batches(model.get_rule(), data.values, progress), model
    )


def summarise_held_out(
    data: Dataset, model: Classifier, result: HeldOutResult | None, progress: Progress
) -> Validation:
    """Count the errors of `model` on `data`, and those of the held-out `result` for its rows."""
    if result is None or result.training_actions is None:
        training = count_confusion(model, data, progress)
    else:
        training = tabulate_confusion(data.labels, result.training_actions, model)
    if result is None or result.is_singular.all():
        return Validation(training)
    actions = result.count_singular_as_errors(model, data).actions
    confusion = tabulate_confusion(data.labels, actions, model)
    is_correct = (actions == data.labels) | (actions >= data.class_count)
    return Validation(training, confusion, is_correct, np.flatnonzero(result.is_singular))


def can_leave_each_out(data: Dataset, rule: RuleSpec) -> bool:
    """Test whether each row or group of `data` is left out in turn under `rule`, rather than ten folds."""
    if rule.family.is_projection:  # each refit has its own threshold
        return False
    work = data.unit_count * data.class_count * max(data.values.shape[1], 12) ** 2
    is_small = len(data) <= MAX_GROUP_FIT_ROWS and (
        work <= MAX_GROUP_FIT_WORK or data.unit_count <= MIN_GROUP_FIT_UNITS
    )
    return is_small or (data.groups is None and data.gaps is None)


def evaluate_held_out(
    estimate: Estimate, case: Case, model: Classifier, progress: Progress, *, keeps_scores: bool = False
) -> HeldOutResult | None:
    """Classify each row by a fit that did not see it or its group, with the settings of `estimate`.

    `model` is the classifier of `estimate` under `case`.
    """
    data = estimate.data
    if not can_leave_each_out(data, model.spec):
        return evaluate_folds(estimate, case, model, progress, keeps_scores=keeps_scores)
    evaluate = (
        evaluate_leave_one_out if data.groups is None and data.gaps is None else evaluate_leave_group_out
    )
    return evaluate(estimate, case, model, progress, keeps_scores=keeps_scores)
