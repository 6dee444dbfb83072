"""The selected rows of data."""

import numpy as np

from quadrica.model.arrays import Indices
from quadrica.model.document.scene import Scene

NO_ROWS: Indices = np.empty(0, np.intp)


class RowSelection:
    """The rows `indices` of `scene.rows`. It is empty in a scene that has other rows at those indices."""

    def __init__(self, scene: Scene, indices: Indices = NO_ROWS) -> None:
        self._indices = indices
        self._checked_lines = scene.rows.lines if scene.rows else NO_ROWS
        self._lines, self._is_valid = self._checked_lines[indices], True

    def get_indices(self, scene: Scene) -> Indices:
        """Return the indices (m,) of the selected rows in `scene.rows`."""
        lines = scene.rows.lines if scene.rows else NO_ROWS
        if lines is not self._checked_lines:
            self._checked_lines = lines
            self._is_valid = int(self._indices.max(initial=-1)) < len(lines) and np.array_equal(
                lines[self._indices], self._lines
            )
        return self._indices if self._is_valid else NO_ROWS
