"""Leave-one-out decisions that equal n refits, from updates of one fit.

Omitting a row with deviation e from its class mean turns each class's matrix into B − α·e·eᵀ − γ·diag(e²),
where the last term is the change of the shrinkage target. The priors and any threshold are held fixed.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Indices, Mask
from ...classifier import Classifier
from ...data.dataset import Dataset
from ...progress import Progress, scale_progress
from ...rules.decision_rule import DecisionRule
from ...rules.loss import bound_loss_differences, exponentiate, select_least_loss
from ...stats.cases import Case, Shape, constrain_matrix
from ...stats.covariance import Covariance
from ...stats.scores import iterate_blocks
from ..estimator import Estimate
from .held_out import HeldOutResult
from .influence import bound_score_change

MIN_REMAINING_VARIANCE = 1e-9
"""If omitting a row leaves less than this fraction of a variance, the matrix is singular."""
MAX_SCREENING_MARGIN = 3.0
"""If omitting a row could change its log odds by more, most rows need their update anyway."""
MAX_EXACT_SCORE_ROWS = 20_000
SCORE_TOLERANCE = 1e-3
"""With shrinkage and more than MAX_EXACT_SCORE_ROWS rows, the largest error of a leave-one-out score."""


def _check_remaining(fractions: Floats) -> Floats:
    """Return `fractions` of a variance, with NaN where the matrix is singular."""
    return (
        fractions
        if fractions.min() >= MIN_REMAINING_VARIANCE
        else np.where(fractions < MIN_REMAINING_VARIANCE, np.nan, fractions)
    )


@dataclass(frozen=True, eq=False)
class _Downdate:
    """The matrices `base` − `alpha`·e·eᵀ − `gamma`·diag(e²), constrained to `shape`."""

    base: Floats
    alpha: float
    gamma: float
    shape: Shape

    @cached_property
    def covariance(self) -> Covariance:
        return Covariance(constrain_matrix(self.base, self.shape))

    def evaluate(self, deviations: Floats, offsets: list[Floats]) -> tuple[Floats, Floats]:
        """Return d² (m, n) of m `offsets` (d, n), and ln|Σ| (n,), for e = `deviations` (d, n).

        For a full matrix, the term in `gamma` is omitted.
        """
        covariance = self.covariance
        if self.shape != "full":
            removed, variances = (
                (self.alpha + self.gamma) * deviations**2,
                covariance.matrix.diagonal()[:, None],
            )
            if self.shape == "spherical":
                removed = removed.mean(axis=0)
            variances = variances * _check_remaining(1 - removed / variances)
            return np.array([(item**2 / variances).sum(axis=0) for item in offsets]), np.log(variances).sum(
                axis=0
            )
        whitened = [covariance.whitener @ item for item in offsets]
        squared = np.array([np.einsum("dn,dn->n", item, item) for item in whitened])
        if not self.alpha:
            return squared, np.full(deviations.shape[1], covariance.log_determinant)
        direction = covariance.whitener @ deviations
        remaining = _check_remaining(1 - self.alpha * np.einsum("dn,dn->n", direction, direction))
        projections = np.array([np.einsum("dn,dn->n", item, direction) for item in whitened])
        squared += self.alpha * projections**2 / remaining  # Sherman–Morrison
        return squared, covariance.log_determinant + np.log(remaining)

    def refactor(self, deviations: Floats, offsets: list[Floats]) -> tuple[Floats, Floats]:
        """Return the exact values of `evaluate` for a full matrix, by factoring each of the n matrices."""
        scales = self.covariance.standard_deviations
        rows = deviations.T / scales
        products = rows[:, :, None] * rows[:, None, :]
        matrices = self.covariance.correlation - products * (self.alpha + self.gamma * np.eye(len(scales)))
        scaled = np.array(offsets).transpose(2, 1, 0) / scales[:, None]
        squared = np.einsum("ndm,ndm->mn", scaled, np.linalg.solve(matrices, scaled))
        return squared, np.linalg.slogdet(matrices)[1] + 2 * np.log(scales).sum()


def _build_downdates(estimate: Estimate, case: Case, class_index: int) -> list[_Downdate]:
    """Return the shared matrix, or one for each class, for omitting a row of class `class_index`."""
    moments, shrinkage = estimate.data.moments, estimate.estimator.shrinkage
    divisors = np.array(estimate.covariances.weights) - (np.arange(len(moments.counts)) == class_index)
    growth = moments.counts[class_index] / (moments.counts[class_index] - 1)
    total, total_divisor = moments.scatters.sum(axis=0), max(divisors.sum(), 1)
    target, gamma = np.diag(shrinkage * total.diagonal() / total_divisor), shrinkage * growth / total_divisor
    pooling = estimate.estimator.pooling
    shared_weight, downdates = (1 - shrinkage) * pooling / total_divisor, []
    for index, (scatter, divisor) in enumerate(
        [(total, total_divisor)] if case.shared else zip(moments.scatters, divisors)
    ):
        weight = (1 - shrinkage) * (1 - pooling) / max(divisor, 1)
        alpha = growth * (shared_weight + weight * (case.shared or index == class_index))
        base = weight * scatter + shared_weight * total + target
        downdates.append(_Downdate(base, alpha, gamma, case.shape))
    return downdates


def _is_action_certain(lower: Floats, upper: Floats, loss: Floats, actions: Indices) -> Mask:
    """Test whether `actions` (n,) are best for all scores between `lower` and `upper` (K, n)."""
    bounds = exponentiate(np.vstack([lower, upper]) - upper.max(axis=0))
    is_certain = np.zeros(len(actions), bool)
    for action in np.unique(actions).tolist():
        margins = np.delete(
            bound_loss_differences(loss, action, bounds[:, actions == action]), action, axis=0
        )
        is_certain[actions == action] = (margins > 1e-280).all(axis=0)
    return is_certain


def _decide_block(
    estimate: Estimate,
    model: Classifier,
    downdates: list[_Downdate],
    class_index: int,
    columns: Floats,
    score_tolerance: float,
) -> tuple[Indices, Floats]:
    """Return the leave-one-out actions (n,) and scores (K, n) of the rows `columns` (d, n) of a class.

    The actions are exact, and the scores are within `score_tolerance`. They are NaN if that fit is singular.
    """
    moments, policy = estimate.data.moments, model.get_policy()
    growth = moments.counts[class_index] / (moments.counts[class_index] - 1)
    determinant_weight = model.spec.family.is_probabilistic / 2

    def compute_terms(points: Floats, is_exact: bool) -> tuple[Floats, Floats]:
        """Return d²/2 and the remaining terms of each score, both (K, n), for omitting each of `points`."""
        deviations = points - moments.means[class_index][:, None]
        offsets = [points - mean[:, None] for mean in moments.means]
        offsets[class_index] = growth * deviations
        groups = [offsets] if len(downdates) == 1 else [[item] for item in offsets]
        evaluate = _Downdate.refactor if is_exact else _Downdate.evaluate
        squared, log_determinants = zip(
            *(evaluate(item, deviations, group) for item, group in zip(downdates, groups))
        )
        return np.vstack(squared) / 2, -determinant_weight * np.array(log_determinants)

    log_weights = policy.log_weights[:, None]
    distances, constants = compute_terms(columns, False)
    scores = constants - distances
    is_singular = np.isnan(scores).any(axis=0)
    actions = select_least_loss(np.where(is_singular, 0, scores) + log_weights, policy.loss)
    if downdates[0].gamma and downdates[0].shape == "full":
        # The omitted term is at most the fraction 1 − remaining of the shrinkage target, and so of the
        # matrix.
        removed = growth * (columns - moments.means[class_index][:, None]) ** 2
        remaining = _check_remaining(1 - removed / np.einsum("kjj->j", moments.scatters)[:, None])
        is_singular |= np.isnan(remaining).any(axis=0)
        lower = constants - distances / remaining.min(axis=0)
        upper = scores - determinant_weight * np.log(remaining).sum(axis=0)
        loss = 1 - np.eye(len(lower)) if policy.loss is None else policy.loss
        is_certain = _is_action_certain(lower + log_weights, upper + log_weights, loss, actions)
        uncertain = np.flatnonzero(
            (~is_certain | ((upper - lower).max(axis=0) > score_tolerance)) & ~is_singular
        )
        batch_size = max(1, 1_000_000 // len(columns) ** 2)
        for start in range(0, len(uncertain), batch_size):
            batch = uncertain[start : start + batch_size]
            distances, constants = compute_terms(columns[:, batch], True)
            scores[:, batch] = constants - distances
            actions[batch] = select_least_loss(scores[:, batch] + log_weights, policy.loss)
    scores[:, is_singular] = np.nan
    return actions, scores


def _screen_rows(
    data: Dataset, model: Classifier, progress: Progress
) -> tuple[NDArray[np.uint8] | None, Mask]:
    """Return the actions (n,) of the fit to all rows, and where (n,) omitting the row could change them.

    If screening would be of no use, the actions are None and every row is pending.
    """
    policy = model.get_policy()
    scores = replace(model.spec.family.build_scores(model.classes), log_weights=policy.log_weights)
    # The compiled rule merges identical classes, which differ once a row is omitted.
    rule = DecisionRule(scores, np.arange(len(model.action_names)), policy.loss)
    if not (margin := bound_score_change(data, scores)) <= MAX_SCREENING_MARGIN:
        return None, np.ones(len(data), bool)
    actions, is_pending = np.empty(len(data), np.uint8), np.zeros(len(data), bool)
    is_pending[data.leverages.high_rows] = True
    for rows, block_actions, undetermined in rule.iterate_screened_actions(data.values, margin):
        progress(rows.start / len(data))
        actions[rows] = block_actions
        is_pending[rows][undetermined] = True
    pending = np.flatnonzero(is_pending)
    for batch in np.array_split(pending, 1 + len(pending) // 10_000):
        progress(1)
        actions[batch] = model.get_rule().select_actions(data.values[batch])
    return actions, is_pending


def evaluate_leave_one_out(
    estimate: Estimate, case: Case, model: Classifier, progress: Progress, *, keeps_scores: bool = False
) -> HeldOutResult:
    """Classify each row by a fit to the other rows.

    `model` is the classifier of `estimate` under `case`. It supplies the rule, the priors and the costs.
    """
    data, feature_count = estimate.data, len(model.features)
    is_singular = (data.count_class_rows() == 1)[data.labels]
    if keeps_scores:
        training_actions, is_pending = None, np.ones(len(data), bool)
    else:
        training_actions, is_pending = _screen_rows(data, model, scale_progress(progress, 0, 0.2))
    actions = np.empty(len(data), np.uint8) if training_actions is None else training_actions.copy()
    pending_count, completed_count = np.count_nonzero(is_pending), 0
    scores = np.zeros((data.class_count, len(data))) if keeps_scores else None
    tolerance = SCORE_TOLERANCE * (len(data) > MAX_EXACT_SCORE_ROWS) if keeps_scores else np.inf
    rule_case = model.spec.family.restrict_case(case)
    for class_index in np.flatnonzero(data.count_class_rows() > 1).tolist():
        downdates = (
            _build_downdates(estimate, rule_case, class_index)
            if rule_case
            else [_Downdate(np.eye(feature_count), 0.0, 0.0, "spherical")]
        )
        rows = np.flatnonzero(is_pending & (data.labels == class_index))
        for block, columns in iterate_blocks(data.values.T.take(rows, axis=1).T, data.class_count):
            progress(0.2 + 0.8 * completed_count / pending_count)
            completed_count += columns.shape[1]
            actions[rows[block]], block_scores = _decide_block(
                estimate, model, downdates, class_index, columns, tolerance
            )
            is_singular[rows[block]] = np.isnan(block_scores[0])
            if scores is not None:
                scores[:, rows[block]] = block_scores
    return HeldOutResult(actions, is_singular, scores, training_actions)
