"""The cell of a class's prior, and the buffer that all such cells share."""

import math
from collections.abc import Iterable

import numpy as np
from PySide6.QtGui import QColor

from quadrica.model.arrays import Floats
from quadrica.model.document import edits
from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.io.literals.number_literals import format_exact

from ..store import Store
from ..theme import Role
from .buffered_table import BufferedTable
from .edit_buffer import EditBuffer
from .number_view import format_cell_number


def _get_priors(scene: Scene) -> Floats:
    return np.array([[math.nan if spec.prior is None else spec.prior] for spec in scene.classes], float)


def _set_priors(scene: Scene, values: Floats) -> Scene:
    return edits.set_priors(
        scene, [None if math.isnan(value) else value for value in values.ravel().tolist()]
    )


class PriorBuffer(EditBuffer):
    """All priors (K, 1), with NaN for a blank one. It records which of them the user typed."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Edit prior", lambda scene: scene.typed_priors, _get_priors, _set_priors)
        self._typed_entries: set[tuple[int, float]] = set()
        """Class ids with their typed values. A prior that a slider or undo changes no longer matches."""
        store.scene_opened.connect(self._typed_entries.clear)

    def _list_entries(self, values: Floats) -> list[tuple[int, float]]:
        return [(spec.id, value) for spec, value in zip(self.store.scene.classes, values.ravel().tolist())]

    def mark_typed(self, indices: Iterable[int]) -> None:
        """Record that the user typed the current priors of the classes `indices`."""
        entries = self._list_entries(self.values)
        self._typed_entries.update(entries[index] for index in indices)

    def share_remainder(self, values: Floats, index: int) -> Floats:
        """Return `values` (K, 1), in which prior `index` is being typed, with the untyped ones rescaled."""
        if math.isnan(values[index, 0]):
            return values
        is_typed = np.array([entry in self._typed_entries for entry in self._list_entries(values)])
        is_typed[index] = True
        previous = self.store.committed_scene.classifier.priors
        return edits.share_prior_remainder(values.ravel(), previous, is_typed)[:, None]


class PriorCell(BufferedTable):
    """Row `index` of `edit_buffer`."""

    allows_blank = True

    def __init__(self, edit_buffer: PriorBuffer, index: int) -> None:
        super().__init__(edit_buffer, "Prior")
        self.class_index, self._priors = index, edit_buffer
        self.setToolTip("The priors that you do not type share the remainder")

    def refresh(self) -> None:
        self.set_shape(1, 1)
        self.update_size()

    def get_value(self, row: int, column: int) -> float | None:
        values = self.edit_buffer.values.ravel()
        return (
            None
            if self.class_index >= len(values) or np.isnan(values[self.class_index])
            else float(values[self.class_index])
        )

    def get_text(self, row: int, column: int, max_characters: int) -> str:
        if self.get_value(0, 0) is not None or self.edit_buffer.problem:
            return super().get_text(row, column, max_characters)
        prior = float(self.store.scene.classifier.priors[self.class_index])
        return format_cell_number(
            float(f"{prior:.12g}") if len(format_exact(prior)) > 7 else prior, max_characters
        )

    def set_tied_cells(self, row: int, column: int, value: float) -> Floats:
        values = super().set_tied_cells(self.class_index, 0, value)
        return self._priors.share_remainder(values, self.class_index)

    def set_cell_value(self, row: int, column: int, value: float | None, *, is_final: bool) -> None:
        super().set_cell_value(row, column, value, is_final=is_final)
        if is_final:
            self._priors.mark_typed([self.class_index])

    def get_cell_colours(self, row: int, column: int) -> tuple[QColor | None, Role]:
        background, _ = super().get_cell_colours(row, column)
        return background, Role.PlaceholderText if self.get_value(0, 0) is None else Role.Text

    def set_matrix(self, values: Floats) -> None:
        if values.size != self.edit_buffer.values.size:
            raise InputError(
                f"Paste one prior, or one for each of the {self.edit_buffer.values.size} classes."
            )
        super().set_matrix(values)
        self._priors.mark_typed(range(values.size))
