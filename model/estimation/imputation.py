"""Imputing again on a subset of the rows, from moments alone.

With gaps M and fills that change by δ, the values X become X + M·diag(δ). That is linear in (X, M), so the
moments of those 2d columns give the new ones.
"""

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset, Moments


def append_gap_features(data: Dataset) -> Dataset:
    """Return the rows (n, 2d) of (X, M), or `data` if it has no gaps."""
    return (
        data
        if data.gaps is None
        else Dataset(np.vstack([data.values.T, data.gaps.T]).T, data.labels, data.class_count)
    )


def impute_moments(moments: Moments, data: Dataset) -> tuple[Moments, Floats]:
    """Return the moments after imputing from some rows alone, and the change δ (…, d) of the fills.

    `moments` are those of these rows of `append_gap_features(data)`. They may have leading dimensions.
    """
    counts, order = moments.counts, data.values.shape[1]
    if data.gaps is None:
        return moments, np.zeros((*counts.shape[:-1], order))
    means = (moments.means * counts[..., None]).sum(axis=-2) / np.maximum(counts.sum(axis=-1), 1)[..., None]
    observed_shares = 1 - means[..., order:]
    changes = np.where(
        observed_shares > 1e-9, means[..., :order] - data.observed_means, 0
    ) / observed_shares.clip(1e-9)
    identity = np.broadcast_to(np.eye(order), (*changes.shape, order))
    transform = np.concatenate([identity, identity * changes[..., None]], axis=-1)
    scatters = transform[..., None, :, :] @ moments.scatters @ transform.mT[..., None, :, :]
    return Moments(counts, moments.means @ transform.mT, (scatters + scatters.mT) / 2), changes
