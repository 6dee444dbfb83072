"""Leaving out each group, or each row of an imputed table, by batches of updates to the moments of one fit.

As in `leave_one_out`, the priors and any threshold are held fixed.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Indices, Mask
from ...classifier import Classifier
from ...data.dataset import Dataset, Moments
from ...progress import Progress
from ...rules.loss import select_least_loss
from ...stats.cases import Case, constrain_matrix
from ..estimator import Estimate, Estimator, estimate_matrices
from ..imputation import append_gap_features, impute_moments
from .held_out import HeldOutResult

MAX_BATCH_VALUES = 1_000_000
MIN_EIGENVALUE = 1e-11
"""In units of the variances of the fit to all rows."""


def _iterate_batches(data: Dataset) -> Iterator[tuple[Indices, Mask]]:
    """Yield the rows (U, m) of U units of similar size, and which of those entries are not padding."""
    sizes, rows, width = (
        np.bincount(data.units),
        np.argsort(data.units, kind="stable"),
        2 * data.values.shape[1],
    )
    starts, order, first = np.cumsum(sizes) - sizes, np.argsort(sizes, kind="stable"), 0
    while first < len(order):
        max_size = 2 * int(sizes[order[first]])
        unit_count = max(1, MAX_BATCH_VALUES // (width * (max_size + data.class_count * width)))
        units = order[first : first + unit_count]
        units = units[sizes[units] <= max_size]
        offsets, first = np.arange(sizes[units[-1]]), first + len(units)
        yield rows.take(starts[units, None] + offsets, mode="clip"), offsets < sizes[units, None]


def _omit_units(data: Dataset, rows: Indices, is_row: Mask) -> Moments:
    """Return the moments (U, K, …) of `data` without each unit of `rows` (U, m)."""
    moments, labels = data.moments, data.labels[rows]
    deviations = data.values[rows] - moments.means[labels]
    counts, means, scatters = (np.repeat(array[None], len(rows), 0) for array in vars(moments).values())
    for index in np.unique(labels).tolist():
        is_member = is_row & (labels == index)
        units = np.flatnonzero(is_member.any(axis=1))
        members = deviations[units] * is_member[units, :, None]
        counts[units, index] -= is_member[units].sum(axis=1)
        sums = members.sum(axis=1)
        shifts = sums / np.maximum(counts[units, index], 1)[:, None]
        means[units, index] -= shifts
        scatters[units, index] -= members.mT @ members + sums[:, :, None] * shifts[:, None, :]
    return Moments(counts, means, scatters)


def _factor_matrices(
    moments: Moments, case: Case | None, estimator: Estimator, scales: Floats
) -> tuple[Floats, Floats]:
    """Return the whiteners (U, K or 1, d, d) under `case`, and the eigenvalues (U, K or 1, d).

    Both are in units of the standard deviations `scales` (K, d). Without `case`, the matrix is the identity.
    """
    identity = np.eye(scales.shape[1])
    if case is None:
        return identity[None, None], np.ones((1, 1, len(identity)))
    count = 1 if case.shared else len(scales)
    matrices = estimate_matrices(
        moments.counts, moments.scatters, replace(estimator, pooling=1) if case.shared else estimator
    )[0]
    matrices = (
        constrain_matrix(matrices[:, :count], case.shape) / scales[:count, :, None] / scales[:count, None, :]
    )
    eigenvalues, vectors = (
        np.linalg.eigh(matrices) if case.shape == "full" else (np.einsum("ukjj->ukj", matrices), identity)
    )
    return vectors.mT / np.sqrt(eigenvalues.clip(MIN_EIGENVALUE))[..., None], eigenvalues


def evaluate_leave_group_out(
    estimate: Estimate, case: Case, model: Classifier, progress: Progress, *, keeps_scores: bool = False
) -> HeldOutResult:
    """Classify the rows of each of `Dataset.units` by a fit to the others, which imputes any gaps again.

    The arguments are those of `evaluate_leave_one_out`.
    """
    data, family, policy = estimate.data, model.spec.family, model.get_policy()
    extended = data.cache.get_or_compute("gap features", None, lambda: append_gap_features(data))
    scales = np.array(
        [item.standard_deviations for item in family.select_covariances(model.classes.covariances)]
    )
    scores, is_singular = np.empty((data.class_count, len(data))), np.empty(len(data), bool)
    completed_count = 0
    for rows, is_row in _iterate_batches(data):
        progress(completed_count / data.unit_count)
        completed_count += len(rows)
        moments, changes = impute_moments(_omit_units(extended, rows, is_row), data)
        points = (
            data.values[rows] if data.gaps is None else data.values[rows] + data.gaps[rows] * changes[:, None]
        )
        whiteners, eigenvalues = _factor_matrices(
            moments, family.restrict_case(case), estimate.estimator, scales
        )
        is_failed = (eigenvalues <= MIN_EIGENVALUE).any(axis=(1, 2)) | ~moments.counts.all(axis=1)
        is_singular[rows[is_row]] = np.broadcast_to(is_failed[:, None], rows.shape)[is_row]
        for index, scale in enumerate(scales):
            matrix_index = index % whiteners.shape[1]
            whitened = (points - moments.means[:, index, None]) @ (whiteners[:, matrix_index] / scale).mT
            terms = np.einsum("umd,umd->um", whitened, whitened)
            if family.is_probabilistic:
                terms += np.log(eigenvalues[:, matrix_index].clip(MIN_EIGENVALUE) * scale**2).sum(axis=1)[
                    :, None
                ]
            scores[index, rows[is_row]] = terms[is_row] / -2
    actions = select_least_loss(scores + policy.log_weights[:, None], policy.loss).astype(np.uint8)
    return HeldOutResult(actions, is_singular, scores if keeps_scores else None)
