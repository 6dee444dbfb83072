"""The table of a covariance matrix."""

import numpy as np

from quadrica.model.arrays import Floats
from quadrica.model.document import edits
lazy from quadrica.model.io.literals.matrix_literals import parse_matrix, parse_r_alternative

from ..store import Store
from .buffered_table import BufferedTable
from .edit_buffer import EditBuffer, Offer
lazy from .messages import ask_choice

MAX_CARD_ORDER = 3
"""A card has room for a matrix of this order."""


def _format_literal(values: Floats) -> str:
    return "[" + "; ".join(" ".join(f"{value:.6g}" for value in row) for row in values) + "]"


class CovarianceTable(BufferedTable):
    """The covariance in effect for class `index`. Above `max_order` it shows a column of the variances."""

    def __init__(self, store: Store, index: int, max_order: float = MAX_CARD_ORDER) -> None:
        edit_buffer = EditBuffer(
            store,
            "Edit covariance",
            lambda scene: (
                scene.case,
                scene.own_covariances
                if scene.case.shared
                else scene.own_covariances.matrices[index : index + 1],
            ),
            lambda scene: scene.covariances[min(index, len(scene.classes) - 1)].matrix,
            lambda scene, values: edits.set_covariance(scene, index, values),
        )
        self.class_index, self._max_order = index, max_order
        super().__init__(edit_buffer, "Covariance", lambda: store.scene.features)

    @property
    def shows_variances(self) -> bool:
        return len(self.edit_buffer.values) > self._max_order

    @property
    def shown_values(self) -> Floats:
        values = self.edit_buffer.values
        return values.diagonal()[:, None] if self.shows_variances else values

    def get_heading(self, section: int, is_column: bool) -> str:
        return "σ²" if is_column and self.shows_variances else super().get_heading(section, is_column)

    def is_editable(self, row: int, column: int) -> bool:
        return row == column or self.shows_variances or self.store.scene.case.shape == "full"

    def set_tied_cells(self, row: int, column: int, value: float) -> Floats:
        cell = row, row if self.shows_variances else column
        return edits.set_tied_cells(self.edit_buffer.values_before_edit, self.store.scene.case, *cell, value)

    def format_values(self) -> str:
        return "\n".join("\t".join(map(repr, row)) for row in self.edit_buffer.values.tolist())

    def paste_values(self, text: str) -> None:
        size = len(self.edit_buffer.values)
        super().paste_values(text)
        if (alternative := parse_r_alternative(text, size)) is not None:
            literal = _format_literal(alternative)
            self.store.post_message(
                f"Read as {_format_literal(parse_matrix(text, size))}. In R it means {literal}."
            )
            self.edit_buffer.set_offer(
                Offer(f"Use R's {literal}", lambda scene: self.edit_buffer.set_values(scene, alternative))
            )

    def set_matrix(self, values: Floats) -> None:
        if self.shows_variances and 1 in values.shape and values.size == self.shape[0]:
            variances, values = values.ravel(), self.edit_buffer.values_before_edit.copy()
            np.fill_diagonal(values, variances)
        try:
            super().set_matrix(values)
        except edits.CaseMismatchError as error:
            case = error.case
            if ask_choice(self, f"{error} Switch to that case?", "Switch case", "Cancel") != "Cancel":
                self.store.apply_edit(
                    "Paste covariance",
                    lambda scene: edits.set_covariance(edits.set_case(scene, case), self.class_index, values),
                )
