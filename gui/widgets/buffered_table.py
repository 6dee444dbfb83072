"""Number tables backed by an edit buffer: a mean, a covariance or the costs."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QLabel, QToolButton

from quadrica.model.arrays import Floats
lazy from quadrica.model.io.literals.matrix_literals import parse_matrix

from ..store import Store
from ..theme import Role, em_to_pixels, get_tint
from .controls import make_button, make_label, set_optional_text
from .edit_buffer import EditBuffer
from .font_metrics import get_font_metrics
from .number_table import NumberTable
from .number_view import format_cell_number

MIN_CELL_EMS = 4.3
"""A narrower cell would show fewer than six characters."""


def make_problem_label(*edit_buffers: EditBuffer) -> QLabel:
    """Return a label that shows the errors of `edit_buffers`, and is hidden while there are none."""
    label = make_label(role=Role.BrightText, word_wrap=True)
    label.hide()

    def update_label() -> None:
        messages = (buffer.validation_error or buffer.problem for buffer in edit_buffers)
        set_optional_text(label, "\n".join(filter(None, messages)))

    for edit_buffer in edit_buffers:
        edit_buffer.changed.connect(update_label)
    return label


def make_offer_button(table: BufferedTable) -> QToolButton:
    """Return a button that accepts the offer of the buffer of `table`, and is hidden while there is none."""
    edit_buffer = table.edit_buffer

    def accept_offer() -> None:
        table.setFocus()
        edit_buffer.accept_offer()

    def update_button() -> None:
        if offer := edit_buffer.offer:
            button.setText(offer.text)
        button.setVisible(offer is not None)

    button = make_button("", accept_offer)
    button.hide()
    edit_buffer.changed.connect(update_button)
    return button


class BufferedTable(NumberTable):
    """A table that scrolls beyond `max_width` pixels.

    `get_names` returns the row headings, which also head the columns unless there is a `title`.
    """

    max_visible_rows = 6

    def __init__(
        self,
        edit_buffer: EditBuffer,
        name: str,
        get_names: Callable[[], tuple[str, ...]] = tuple,
        title: str = "",
    ) -> None:
        super().__init__(edit_buffer.store, name)
        self.edit_buffer, self.max_width, self._get_names, self._title = edit_buffer, 100, get_names, title
        if edit_buffer.parent() is None:
            edit_buffer.setParent(self)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self._size_key: object = None
        edit_buffer.changed.connect(self.refresh)

    def set_max_width(self, max_width: int) -> None:
        """Limit the table to `max_width` pixels."""
        self.max_width = max(max_width, em_to_pixels(self, 4))
        self.refresh()

    def refresh(self) -> None:
        """Update the shape, the size and the cells from the buffer."""
        self.set_shape(*self.shown_values.shape)
        self.update_size()

    @property
    def shown_values(self) -> Floats:
        return self.edit_buffer.values

    def update_size(self) -> None:
        """Resize to the cells, within `max_width` and `max_visible_rows`."""
        row_count, column_count = self.shape
        values = self.shown_values[:6, :6].ravel().tolist()
        column_header, row_header = self.horizontalHeader(), self.verticalHeader()
        character_count = max(
            (
                len(format_cell_number(round(value), 13)) + 2 * bool(value % 1)
                for value in values
                if value == value
            ),
            default=1,
        )
        has_vertical_bar = (
            row_count > self.max_visible_rows
            and self.verticalScrollBarPolicy() != Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        )
        size_key = (
            self.shape,
            max(character_count, 7),
            has_vertical_bar,
            column_header.isHidden(),
            row_header.isHidden(),
            self.max_width,
            self._get_names(),
        )
        if self._size_key == size_key:
            return
        self._size_key = size_key
        metrics = get_font_metrics(self.font())
        name_width = max(map(metrics.get_width, self._get_names()), default=0)
        preferred_width = max(character_count, 7) * self.fontMetrics().horizontalAdvance("0") + 6
        bar_size = self.verticalScrollBar().sizeHint().width()
        min_cells_width = (
            min(column_count, 4) * em_to_pixels(self, MIN_CELL_EMS) + bar_size * has_vertical_bar
        )
        max_header_width = max(self.max_width - min_cells_width, em_to_pixels(self, 5.4))
        row_header.setFixedWidth(min(round(name_width) + em_to_pixels(self, 0.9), max_header_width))
        header_width = 0 if row_header.isHidden() else row_header.maximumWidth()
        max_width = self.max_width - header_width - bar_size * has_vertical_bar
        has_named_columns = not column_header.isHidden() and column_count > 1
        heading_width = (round(name_width) + 10) * has_named_columns
        cell_width = min(max(preferred_width, heading_width), max_width // column_count)
        if cell_width < min(preferred_width, em_to_pixels(self, MIN_CELL_EMS)):  # scroll by whole columns
            cell_width = max_width // max(1, round(max_width / preferred_width))
        column_header.setDefaultSectionSize(cell_width)
        column_header.setFixedHeight(row_header.defaultSectionSize())
        self.elided_headings = [
            metrics.elide_names(self._get_names(), width - 6) for width in (header_width, cell_width)
        ]
        for header in (column_header, row_header):
            header.viewport().update()
        has_horizontal_bar = cell_width * column_count > max_width
        self.setHorizontalScrollBarPolicy(
            Qt.ScrollBarPolicy.ScrollBarAlwaysOn
            if has_horizontal_bar
            else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        )
        height = (
            min(row_count, self.max_visible_rows) + (not column_header.isHidden())
        ) * row_header.defaultSectionSize() + bar_size * has_horizontal_bar
        self.setFixedSize(
            header_width + min(cell_width * column_count, max_width) + bar_size * has_vertical_bar, height
        )

    def get_heading(self, section: int, is_column: bool) -> str:
        return self._title if is_column and self._title else "".join(self._get_names()[section : section + 1])

    def get_value(self, row: int, column: int) -> float | None:
        return float(self.shown_values[row, column])

    def set_tied_cells(self, row: int, column: int, value: float) -> Floats:
        """Return the buffer's values with `value` in one cell, and in the cells tied to it."""
        values = self.edit_buffer.values_before_edit.copy()
        values[row, column] = value
        return values

    def set_cell_value(self, row: int, column: int, value: float | None, *, is_final: bool) -> None:
        self.edit_buffer.set_value(
            self.set_tied_cells(row, column, np.nan if value is None else value), is_final=is_final
        )

    def paste_values(self, text: str) -> None:
        self.set_matrix(parse_matrix(text, self.shape[0]))

    def set_matrix(self, values: Floats) -> None:
        """Set all cells. Raises InputError for any defect other than not being positive definite."""
        self.edit_buffer.set_values(self.store.committed_scene, values)
        self.edit_buffer.set_value(values.reshape(self.edit_buffer.values.shape), is_final=True)

    def accept_cell(self) -> None:
        """Also move to the next cell, so that the next number does not overwrite this one."""
        super().accept_cell()
        if not self.edit_buffer.validation_error:
            self.move_to_next_cell(forward=True)

    def cancel_cell_edit(self) -> None:
        self.edit_buffer.discard_cell()

    def reject(self, message: str) -> None:
        self.edit_buffer.reject(message)

    def get_cell_colours(self, row: int, column: int) -> tuple[QColor | None, Role]:
        return (
            (get_tint(self, Role.BrightText), Role.Text)
            if self.edit_buffer.problem
            else super().get_cell_colours(row, column)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            event.setAccepted(bool(self.edit_buffer.problem or self.edit_buffer.validation_error))
            self.edit_buffer.discard()
        else:
            super().keyPressEvent(event)


class ValueCell(NumberTable):
    """One number without an edit buffer. `write_value` receives the value and whether it is final."""

    def __init__(
        self,
        store: Store,
        name: str,
        get_value: Callable[[], float],
        write_value: Callable[[float, bool], object],
    ) -> None:
        super().__init__(store, name)
        self._get_value, self._write_value = get_value, write_value
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultSectionSize(em_to_pixels(self, 5.6))
        self.setFixedSize(em_to_pixels(self, 5.6), self.verticalHeader().defaultSectionSize())
        self.set_shape(1, 1)

    def get_value(self, row: int, column: int) -> float:
        return self._get_value()

    def set_cell_value(self, row: int, column: int, value: float | None, *, is_final: bool) -> None:
        self._write_value(value or 0.0, is_final)
