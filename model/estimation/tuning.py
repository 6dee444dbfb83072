"""The cross-validated risk of many cases, poolings and shrinkages at once.

In units of the shrinkage target, shrinkage changes only a matrix's eigenvalues. So one decomposition for
each fold, class and pooling serves every shrinkage.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset, Moments
from ..progress import Progress
from ..rules.loss import exponentiate
from ..stats.cases import CASES, Case, constrain_matrix
from .estimator import Estimator, estimate_matrices
from .folds import FoldMoments, split_folds
from .procedure import Procedure

POOLINGS = (1.0, 0.75, 0.5, 0.25, 0.0)
SHRINKAGES = (1.0, 0.75, 0.5, 0.25, 0.1, 0.05, 0.01, 0.0)
"""The values that "auto" tries. The first wins a tie."""
MAX_SCORED_ROWS = 2_000
"""Per fold. All other rows still count in the estimates."""
MIN_EIGENVALUE = 1e-10
_CASES_BY_COMPLEXITY = tuple(CASES[index] for index in (0, 3, 1, 5, 2, 4))


def _compute_scores(
    moments: Moments, points: Floats, case: Case, estimator: Estimator, shrinkages: Floats
) -> tuple[Floats, Floats]:
    """Return the log densities (K, n, S) of `points` (n, d), and the least scaled eigenvalue (S,)."""
    estimator = Estimator(estimator.divisor, 0.0, 1.0 if case.shared else estimator.pooling)
    matrices, divisors = estimate_matrices(moments.counts, moments.scatters, estimator)
    target = np.diag(np.einsum("kjj->j", moments.scatters) / max(divisors.sum(), 1))
    scales = np.sqrt(constrain_matrix(target, case.shape).diagonal())
    matrices = constrain_matrix(matrices[:1] if estimator.pooling == 1 else matrices, case.shape)
    matrices = matrices / scales / scales[:, None]
    eigenvalues, vectors = (
        np.linalg.eigh(matrices) if case.shape == "full" else (np.einsum("kjj->kj", matrices), None)
    )
    shrunk = eigenvalues[..., None] * (1 - shrinkages) + shrinkages
    variances, scores = np.maximum(shrunk, MIN_EIGENVALUE), []
    for class_index, mean in enumerate(moments.means):
        index, deviations = class_index % len(matrices), (points - mean) / scales
        rotated = deviations if vectors is None else deviations @ vectors[index]
        scores.append(-(rotated**2 @ (1 / variances[index]) + np.log(variances[index]).sum(axis=0)) / 2)
    return np.array(scores), shrunk.min(axis=(0, 1))


def cross_validate_grid(
    data: Dataset,
    settings: Sequence[tuple[Case, Estimator]],
    shrinkages: Sequence[float],
    priors: Floats,
    loss: Floats,
    progress: Progress,
) -> Floats:
    """Return the risk (len(settings), len(shrinkages)) of the Bayes rule; ∞ where some fold is singular.

    Args:
        data: The rows, which are split by `split_folds`.
        settings: Each case with its divisor and pooling.
        shrinkages: Each is combined with each of `settings`.
        priors: (K,). They weight both the scores and the risk.
        loss: The cost (K, A) of each action.
    """
    folds, generator = split_folds(data.labels, data.groups), np.random.default_rng(0)
    costs, scored_counts = (
        np.zeros((len(settings), len(shrinkages), data.class_count)),
        np.zeros(data.class_count),
    )
    is_singular = np.zeros(costs.shape[:2], bool)
    fold_moments = FoldMoments(data, folds)
    for fold_index, rows in enumerate(folds):
        moments = fold_moments.omit_folds([fold_index])
        if len(rows) > MAX_SCORED_ROWS:
            rows = generator.choice(rows, MAX_SCORED_ROWS, replace=False)
        varying = moments.find_varying_features()
        if not varying.size:
            return np.full(is_singular.shape, np.inf)
        moments = moments.select_features(varying)
        points, labels = data.values[rows][:, varying], data.labels[rows]
        membership = np.eye(data.class_count)[labels]
        scored_counts += membership.sum(axis=0)
        log_priors = np.log(np.maximum(priors * (moments.counts > 0), 1e-300))[:, None, None]
        for index, (case, estimator) in enumerate(settings):
            progress((fold_index + index / len(settings)) / len(folds))
            scores, eigenvalues = _compute_scores(moments, points, case, estimator, np.array(shrinkages))
            scores += log_priors
            actions = np.tensordot(loss.T, exponentiate(scores - scores.max(axis=0)), 1).argmin(axis=0)
            costs[index] += loss[labels[:, None], actions].T @ membership
            is_singular[index] |= eigenvalues <= MIN_EIGENVALUE
    return np.where(is_singular, np.inf, costs @ (priors / np.maximum(scored_counts, 1)))


def tune_settings(
    data: Dataset, procedure: Procedure, priors: Floats, loss: Floats, progress: Progress
) -> tuple[Case, Estimator]:
    """Return the settings of least cross-validated risk under `priors` (K,) and `loss` (K, A).

    The simplest or most regularised setting wins a tie.
    """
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
