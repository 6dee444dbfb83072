"""Operations on many covariance matrices in a few array calls.

NumPy releases the GIL in every call on a large array. Beside a busy thread, such as the window's, each
reacquisition waits 5 ms, so a few calls for each of 64 classes would take seconds.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched

import numpy as np

from ..arrays import Floats
from .covariance import Covariance, compute_whitener, is_clearly_definite

BATCH_ELEMENT_COUNT = 2**19
"""Joining a batch holds the GIL, for a few milliseconds at this size."""


def iterate_stacks(covariances: Sequence[Covariance]) -> Iterator[tuple[tuple[Covariance, ...], Floats]]:
    """Yield each batch of `covariances`, and its read-only stack of matrices (m, d, d)."""
    if covariances:
        first = covariances[0].matrix
        for batch in batched(covariances, max(1, BATCH_ELEMENT_COUNT // first.size), strict=False):
            content = b"".join(
                item.matrix.data for item in batch
            )  # np.stack releases the GIL for each matrix
            yield batch, np.frombuffer(content).reshape(-1, *first.shape)


def _select_uncached(covariances: Iterable[Covariance], attribute: str) -> list[Covariance]:
    return list({id(item): item for item in covariances if attribute not in vars(item)}.values())


def cache_definiteness(covariances: Iterable[Covariance]) -> None:
    """Set `is_positive_definite` in advance for each batch of `covariances` in which all clearly are."""
    for batch, stack in iterate_stacks(_select_uncached(covariances, "is_positive_definite")):
        if is_clearly_definite(stack):
            for item in batch:
                item.is_positive_definite = True


def cache_factors(covariances: Iterable[Covariance]) -> None:
    """Set `cholesky_factor` and `whitener` in advance for the positive definite `covariances`."""
    for batch, stack in iterate_stacks(_select_uncached(covariances, "whitener")):
        factors = np.linalg.cholesky(stack)
        whiteners = compute_whitener(factors, np.array([item.standard_deviations for item in batch]))
        factors.flags.writeable = whiteners.flags.writeable = False
        for item, factor, whitener in zip(batch, factors, whiteners):
            item.cholesky_factor, item.whitener = factor, whitener


def sum_weighted(covariances: Sequence[Covariance], weights: Floats) -> Floats:
    """Return the sum (d, d) of `covariances` times `weights` (K,), added in order."""
    total = np.zeros_like(covariances[0].matrix)
    for batch, stack in iterate_stacks(covariances):
        terms, weights = weights[: len(batch), None, None] * stack, weights[len(batch) :]
        terms[0] += total
        total = terms.sum(axis=0)
    return total
