"""The base class of editable number tables."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QWidget,
)

from quadrica.model.errors import InputError
from quadrica.model.io.literals.number_literals import format_exact, parse_number
lazy from quadrica.model.io.literals.matrix_literals import is_matrix_literal

from ..store import Store
from ..theme import Role, get_tint
from .controls import ShortcutFilter
from .number_view import ModelIndex, NumberView

Key = Qt.Key
_ALIGN_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _CellDelegate(QStyledItemDelegate):
    def __init__(self, table: NumberTable) -> None:
        super().__init__(table)
        self.table = table

    def createEditor(self, parent: QWidget, option: Any, index: ModelIndex) -> QWidget:
        cell = index.row(), index.column()
        editor = QLineEdit(parent, alignment=_ALIGN_RIGHT)
        editor.setAccessibleName(self.table.accessibleName())
        ShortcutFilter(editor, editor)
        self.table.editor = editor
        self.table.store.commit_requested.connect(self.table.close_editor, Qt.ConnectionType.UniqueConnection)
        editor.setText(self.table.get_editor_text(*cell))
        editor.textEdited.connect(lambda text: self.table.preview_text(*cell, text))
        return editor

    def setEditorData(self, editor: QWidget, index: ModelIndex) -> None:
        """The editor's text is set once, so that a live preview never overwrites it."""

    def setModelData(self, editor: QWidget, model: Any, index: ModelIndex) -> None:
        assert isinstance(editor, QLineEdit)
        if editor.isModified():
            editor.setModified(False)
            self.table.commit_text(index.row(), index.column(), editor.text())

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.matches(QKeySequence.StandardKey.Paste) and not _is_number(
                QApplication.clipboard().text()
            ):
                self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.RevertModelCache)
                self.table.paste()
                return True
            if event.key() in (
                Key.Key_Return,
                Key.Key_Enter,
            ):  # close the editor before the next key event
                self.table.accept_cell()
                return True
        return super().eventFilter(editor, event)


def _is_number(text: str) -> bool:
    with suppress(InputError):
        parse_number(text)
        return "," not in text
    return False


class NumberTable(NumberView):
    """Subclasses implement `get_value` and `set_cell_value`."""

    allows_blank = False

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(name)
        self.store = store
        self.editor: QLineEdit | None = None
        self.setItemDelegate(_CellDelegate(self))
        self._model.modelAboutToBeReset.connect(self._forget_editor)

    def _forget_editor(self) -> None:
        self.editor = None

    def get_editor_text(self, row: int, column: int) -> str:
        """Return the exact text with which the editor of a cell opens."""
        value = self.get_value(row, column)
        return "" if value is None else format_exact(value)

    def set_cell_value(self, row: int, column: int, value: float | None, *, is_final: bool) -> None:
        """Preview `value` in a cell, and commit it if `is_final`."""
        raise NotImplementedError

    def paste_values(self, text: str) -> None:
        """Set several cells from `text`, or raise InputError."""
        parse_number(text)

    def cancel_cell_edit(self) -> None:
        """Revert the preview of the cell being edited."""
        self.store.cancel_preview()

    def reject(self, message: str) -> None:
        """Report invalid input."""
        self.store.post_message(message, is_error=True)

    def _parse_cell(self, text: str) -> float | None:
        return None if self.allows_blank and text.strip() in ("", "?") else parse_number(text)

    def preview_text(self, row: int, column: int, text: str) -> None:
        """Preview the editor's `text`, and tint the editor while it is invalid."""
        assert self.editor is not None
        palette = self.palette()
        try:
            self.set_cell_value(row, column, self._parse_cell(text), is_final=False)
        except InputError:
            if not is_matrix_literal(text):
                palette.setColor(Role.Base, get_tint(self, Role.BrightText, 0.2))
        if self.editor:
            self.editor.setPalette(palette)

    def commit_text(self, row: int, column: int, text: str) -> None:
        """Commit `text`, which is a number or a literal for the whole table."""
        try:
            if is_matrix_literal(text):
                self.cancel_cell_edit()
                self.paste_values(text)
            else:
                self.set_cell_value(row, column, value := self._parse_cell(text), is_final=True)
                if "," in text and self.shape != (1, 1):
                    hint = f"Read {text.strip()} as {value:.12g}. For several numbers, use brackets: (3, 6)."
                    self.store.post_message(hint)
        except InputError as error:
            self.cancel_cell_edit()
            self.reject(str(error))

    def paste(self) -> None:
        """Paste a number into the current cell, or a matrix into the table."""
        text, index = QApplication.clipboard().text(), self.currentIndex()
        is_cell_editable = index.isValid() and self.is_editable(index.row(), index.column())
        try:
            if is_cell_editable and _is_number(text):
                self.set_cell_value(index.row(), index.column(), parse_number(text), is_final=True)
            else:
                self.paste_values(text)
        except InputError as error:
            try:  # a comma that separates nothing here is a decimal comma
                value = parse_number(text if is_cell_editable else "")
                self.set_cell_value(index.row(), index.column(), value, is_final=True)
            except InputError:
                self.reject(str(error))

    def accept_cell(self) -> None:
        """Handle Enter in the cell editor."""
        self.close_editor()

    def close_editor(self) -> None:
        """Commit and close the cell editor, if it is open."""
        if editor := self.editor:
            self.commitData(editor)
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        hints, self.editor = QStyledItemDelegate.EndEditHint, None
        if hint == hints.RevertModelCache:
            self.cancel_cell_edit()
        super().closeEditor(editor, hints.NoHint)
        if hint in (hints.EditNextItem, hints.EditPreviousItem):
            self.focusNextPrevChild(hint == hints.EditNextItem)

    def move_to_next_cell(self, forward: bool, start: int | None = None) -> bool:
        """Select the next or previous editable cell in row-major order. Return whether there is one."""
        (row_count, column_count), index = self.shape, self.currentIndex()
        start = index.row() * column_count + index.column() if start is None else start
        for position in range(start + 1, row_count * column_count) if forward else range(start - 1, -1, -1):
            if self.is_editable(*divmod(position, column_count)):
                self.setCurrentIndex(self._model.index(*divmod(position, column_count)))
                return True
        return False

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab visits each editable cell before it leaves the table."""
        if self.hasFocus() and self.move_to_next_cell(forward):
            return True
        return QWidget.focusNextPrevChild(self, forward)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            forward = event.reason() == Qt.FocusReason.TabFocusReason
            self.move_to_next_cell(forward, -1 if forward else self.shape[0] * self.shape[1])
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        editable = index.isValid() and self.is_editable(index.row(), index.column())
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(self.format_values())
        elif event.key() in (Key.Key_Return, Key.Key_Enter) and editable:
            self.edit(index)
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace) and editable and self.allows_blank:
            self.commit_text(index.row(), index.column(), "")
        else:
            super().keyPressEvent(event)
