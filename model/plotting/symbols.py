"""The shapes of the markers."""

import numpy as np

from ..arrays import Floats


def _build_star(radii: list[float], count: int) -> Floats:
    """Return `count` vertices at equal angles from the top, whose distances cycle through `radii`."""
    angles = np.arange(count) * (2 * np.pi / count)
    return np.asarray(np.column_stack([np.sin(angles), -np.cos(angles)]) * np.resize(radii, (count, 1)))


_TRIANGLE = 0.55 * np.array([[0, -1], [1, 1], [-1, 1]])
_CROSS_ARM = np.array([-1j, 2 - 3j, 3 - 2j])
_CROSS = 0.163 * np.concatenate([_CROSS_ARM * 1j**turn for turn in range(4)])

SYMBOL_OUTLINES: frozendict[str, Floats] = frozendict(
    {
        "square": 0.44 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]),
        "triangle": _TRIANGLE,
        "triangle-down": -_TRIANGLE,
        "diamond": _build_star([0.65, 0.52], 4),
        "pentagon": _build_star([0.55], 5),
        "star": _build_star([0.7, 0.27], 10),
        "cross": np.column_stack([_CROSS.real, _CROSS.imag]),
    }
)
"""The vertices (n, 2) of each symbol but "circle". Their areas resemble that of a circle of diameter 1."""
MAX_SYMBOL_EXTENT = 1.4
"""The side of a square that holds every symbol of size 1."""
