"""The levels of a discrete feature: the few values that it takes."""

import numpy as np

from ..arrays import Floats

MAX_LEVEL_COUNT = 7
MIN_ROWS_PER_LEVEL = 5
"""On average."""
HEAD_ROW_COUNT = 200
"""This many rows rule out most columns without a pass over the rest."""
type Levels = tuple[float, ...]
"""The increasing values of a discrete feature. A continuous feature has none."""


def find_levels(column: Floats) -> Levels:
    """Return the values of `column` (n,) if they repeat so often that they cannot be Gaussian."""
    levels = np.unique(column[:HEAD_ROW_COUNT])
    if len(levels) > MAX_LEVEL_COUNT:
        return ()
    levels = np.union1d(levels, column[~np.isin(column, levels)])
    is_discrete = 2 <= len(levels) <= min(MAX_LEVEL_COUNT, len(column) // MIN_ROWS_PER_LEVEL)
    return tuple((levels + 0.0).tolist()) if is_discrete else ()  # the sum turns −0 into 0
