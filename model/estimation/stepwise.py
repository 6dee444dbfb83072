"""Stepwise selection of features by Wilks' Λ.

Only the rows of the scatter matrices that belong to selected features are formed, so the cost is linear in
the number of columns.
"""

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset
from ..progress import Progress, ignore_progress
from ..stats.tails import compute_f_tail

P_TO_ENTER, P_TO_REMOVE = 0.05, 0.10
MIN_TOLERANCE = 1e-7
"""The least share of a selected feature's within-class variance that the others leave unexplained."""


class _PartialFactors:
    """The Cholesky rows (2, s, d) of the within and the total scatter matrix for s selected columns."""

    def __init__(self, data: Dataset, max_count: int) -> None:
        counts = np.bincount(data.labels, minlength=data.class_count)
        self._deviations = np.array(data.values.T, order="C")
        self._deviations -= self._deviations[:, :1].copy()
        means = np.zeros((data.class_count, len(self._deviations)))
        for index in np.flatnonzero(counts).tolist():
            rows = np.flatnonzero(data.labels == index)
            columns = self._deviations[:, rows]
            origin = columns[:, 0].copy()
            columns -= origin[:, None]
            shift = columns.mean(axis=1)
            self._deviations[:, rows], means[index] = columns - shift[:, None], origin + shift
        self._between = (means - counts @ means / len(data)) * np.sqrt(counts)[:, None]
        within = np.einsum("dn,dn->d", self._deviations, self._deviations)
        self.diagonals = np.array([within, within + (self._between**2).sum(axis=0)])
        self.residuals = self.diagonals.copy()
        self.columns: list[int] = []
        self._factors = np.empty((2, max_count, len(within)))
        self._scatter_rows: dict[int, Floats] = {}

    def add_column(self, column: int) -> None:
        if column not in self._scatter_rows:
            within = self._deviations @ self._deviations[column]
            self._scatter_rows[column] = np.array([within, within + self._between[:, column] @ self._between])
        factors = self._factors[:, : len(self.columns)]
        rows = self._scatter_rows[column] - (factors[:, None, :, column] @ factors)[:, 0]
        rows /= np.sqrt(rows[:, [column]])
        self._factors[:, len(self.columns)] = rows
        self.residuals -= rows**2
        self.columns.append(column)

    def remove_column(self, column: int) -> None:
        position = self.columns.index(column)
        self.columns, later = self.columns[:position], self.columns[position + 1 :]
        self.residuals = self.diagonals - (self._factors[:, :position] ** 2).sum(axis=1)
        for other in later:
            self.add_column(other)

    def compute_selected_residuals(self) -> Floats:
        """Return the within and the total scatter (2, s) of each selected column, given the other ones."""
        scales = np.sqrt(self.diagonals[:, None, self.columns])
        inverses = np.linalg.inv(self._factors[:, : len(self.columns), self.columns] / scales)
        return np.asarray(self.diagonals[:, self.columns] / (inverses**2).sum(axis=2))


def select_stepwise(data: Dataset, max_count: int, progress: Progress = ignore_progress) -> dict[int, float]:
    """Select up to `max_count` columns of `data`. Return them in their order of entry, with their F to enter.

    The first is taken even if it is not significant, unless none varies within the classes.
    """
    factors, entry_values = _PartialFactors(data, max_count), dict[int, float]()
    class_count = len(np.unique(data.labels))
    visited: set[frozenset[int]] = set()

    def find_f_and_p(ratio: float, other_count: int) -> tuple[float, float]:
        degrees = max(class_count - 1, 1), max(len(data) - class_count - other_count, 1)
        statistic = max(ratio - 1, 0) * degrees[1] / degrees[0]
        return statistic, compute_f_tail(statistic, *degrees)

    while (state := frozenset(factors.columns)) not in visited:
        visited.add(state)
        progress(len(state) / max_count)
        if len(state) > 1:
            within, total = factors.compute_selected_residuals()
            if (within < MIN_TOLERANCE * factors.diagonals[0, factors.columns]).any():
                factors.remove_column(factors.columns[-1])
                break
            weakest = int((total / within).argmin())
            if find_f_and_p(total[weakest] / within[weakest], len(state) - 1)[1] > P_TO_REMOVE:
                factors.remove_column(factors.columns[weakest])
                continue
        within, total = factors.residuals
        is_eligible = within > MIN_TOLERANCE * factors.diagonals[0]
        if len(state) == max_count or not is_eligible.any():
            break
        ratios = np.divide(total, within, out=np.zeros(len(total)), where=is_eligible)
        best = int(ratios.argmax())
        statistic, p_value = find_f_and_p(float(ratios[best]), len(state))
        if p_value > P_TO_ENTER and state:
            break
        factors.add_column(best)
        entry_values[best] = statistic
    return {column: entry_values[column] for column in factors.columns}
