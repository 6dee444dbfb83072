"""The record of a stepwise selection, from which cross-validation can repeat it."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array, Floats
from ..data.dataset import Dataset
from .stepwise import StepwiseResult


@dataclass(frozen=True)
class Candidates:
    """The columns that a stepwise selection chose from.

    Attributes:
        names: The names of all D columns.
        result: The selected ones.
        values: (n, D).
        lines: The line number (n,) of each row. The rows include any that are held out of the fit.
        logarithms: Maps each of `names` that is a logarithm to the name of its column.
    """

    names: tuple[str, ...]
    result: StepwiseResult
    values: Floats = field(compare=False, repr=False)
    lines: Array = field(compare=False, repr=False)
    logarithms: frozendict[str, str] = field(default_factory=frozendict)

    def expand_data(self, data: Dataset) -> Dataset | None:
        """Return the rows of `data` with all D columns, or None if its values are not the selected ones.

        `data` may lack rows that the selection had.
        """
        values, columns = self.values, sorted(self.result.order)
        if len(columns) != data.values.shape[1]:
            return None
        if not np.array_equal(self.lines, data.lines):
            keys = _compute_row_keys(values[:, columns], self.lines)
            order = np.argsort(keys)
            positions = np.searchsorted(keys[order], _compute_row_keys(data.values, data.lines))
            values = values[order.take(positions, mode="clip")]
        return replace(data, values=values) if np.array_equal(values[:, columns], data.values) else None


def _compute_row_keys(values: Floats, lines: Array) -> Array:
    """Return a sortable key (n,) for each row. Its line number alone repeats if there are several files."""
    return np.asarray(lines + 1j * sum(column * (index + 2) ** 0.5 for index, column in enumerate(values.T)))
