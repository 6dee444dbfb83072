"""Fourier integrals of a slowly decaying function, by Filon's method on Legendre panels."""

from functools import cache

import numpy as np

from ..arrays import Array, Floats

NODE_COUNT = 24
_DENSE_NODE_COUNT = 36
"""Gauss nodes that integrate a panel's polynomial times exp(iωx) to rounding for |ω| ≤ NODE_COUNT."""


@cache
def get_nodes() -> Floats:
    """Return the Gauss–Legendre nodes (NODE_COUNT,) on [−1, 1] at which a panel is sampled."""
    return np.polynomial.legendre.leggauss(NODE_COUNT)[0]


@cache
def _get_transforms() -> tuple[Floats, Floats, Floats]:
    """Return the matrix from samples to a Legendre series, dense nodes, and the matrix to weighted values."""
    legendre = np.polynomial.legendre
    nodes, weights = legendre.leggauss(NODE_COUNT)
    to_series = legendre.legvander(nodes, NODE_COUNT - 1) * weights[:, None] * (np.arange(NODE_COUNT) + 0.5)
    dense_nodes, dense_weights = legendre.leggauss(_DENSE_NODE_COUNT)
    return to_series, dense_nodes, legendre.legvander(dense_nodes, NODE_COUNT - 1).T * dense_weights


def integrate_panels(samples: Array, frequencies: Floats) -> tuple[Array, Floats]:
    """Integrate f(x)·exp(iωx) over [−1, 1], for each of P panels and each of its m frequencies ω.

    Args:
        samples: f at `get_nodes()`, complex (P, NODE_COUNT).
        frequencies: (P, m).

    Returns:
        The complex integrals (P, m), and estimates of their absolute errors (P, m).
    """
    to_series, dense_nodes, to_dense = _get_transforms()
    series, magnitudes = samples @ to_series, np.abs(frequencies)
    integrals = np.empty(frequencies.shape, complex)
    is_slow = magnitudes <= NODE_COUNT

    # The nodes are symmetric, so the even and odd parts of f need only half of the sines and cosines.
    half, values = _DENSE_NODE_COUNT // 2, series @ to_dense
    upper, lower = values[:, half:], values[:, half - 1 :: -1]
    panels, angles = np.nonzero(is_slow)[0], frequencies[is_slow][:, None] * dense_nodes[half:]
    even, odd = (upper + lower)[panels], (1j * (upper - lower))[panels]
    integrals[is_slow] = (even * np.cos(angles) + odd * np.sin(angles)).sum(axis=1)

    if not is_slow.all():
        # ∫ Pn(x)·exp(iωx) dx = 2·iⁿ·jn(ω). The upward recurrence for jn is stable for |ω| > n.
        panels, fast = np.nonzero(~is_slow)[0], frequencies[~is_slow]
        bessel = np.empty((NODE_COUNT, len(fast)))
        factors = np.arange(1, 2 * NODE_COUNT, 2)[:, None] / fast
        bessel[0] = np.sin(fast) / fast
        bessel[1] = (bessel[0] - np.cos(fast)) / fast
        for order in range(1, NODE_COUNT - 1):
            np.subtract(factors[order] * bessel[order], bessel[order - 1], out=bessel[order + 1])
        integrals[~is_slow] = np.einsum(
            "jn,nj->j", (series * 2 * 1j ** np.arange(NODE_COUNT))[panels], bessel
        )
    truncation = np.abs(series[:, -2:]).sum(axis=1, keepdims=True)
    return integrals, truncation * (NODE_COUNT / np.maximum(magnitudes, NODE_COUNT))
