"""The cross-validation in which every fold repeats the whole fitting procedure."""

from collections.abc import Sequence

import numpy as np

from ...data.dataset import Dataset
from ...errors import InputError
from ...progress import Progress, ignore_progress, scale_progress
from ..fitting import Problem, fit_rows
from ..folds import split_folds
from ..procedure import Procedure
from .empirical_roc import PairRanks, compute_positive_scores
from .leave_one_out import HeldOutResult


def cross_validate_procedure(
    data: Dataset,
    columns: Sequence[str],
    procedure: Procedure,
    problem: Problem,
    progress: Progress = ignore_progress,
) -> HeldOutResult | None:
    """Classify each fold of `data` by `fit_rows` on the other folds. Return None if one such fit fails."""
    if data.count_class_rows().min() < 2:
        return None
    folds = split_folds(data.labels)
    actions, posteriors = np.empty(len(data), np.uint8), np.empty((2, len(data)))
    ranks = PairRanks(data.labels == problem.rule.positive_index) if data.class_count == 2 else None
    for index, rows in enumerate(folds):
        fold_progress = scale_progress(progress, index / len(folds), (index + 1) / len(folds))
        training = data.select_rows(np.delete(np.arange(len(data)), rows))
        try:
            result = fit_rows(training, columns, procedure, problem, fold_progress, is_fold=True)
            model = result.build_classifier()
        except InputError:
            return None
        points = data.values[np.ix_(rows, result.indices)]
        actions[rows] = model.get_rule().select_actions(points)
        values = model.classes.compute_posteriors(points)
        posteriors[:, rows] = values[np.arange(len(rows)), data.labels[rows]], values.max(axis=1)
        if ranks:
            ranks.compare_rows(rows, compute_positive_scores(model, points))
    return HeldOutResult(actions, posteriors=posteriors, roc=ranks.build_curve() if ranks else None)
