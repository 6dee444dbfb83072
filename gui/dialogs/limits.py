"""Typed axis limits."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QWidget

from quadrica.model.errors import InputError
from quadrica.model.formatting import format_coordinate
from quadrica.model.geometry.viewport import ViewLimits, validate_view_limits
from quadrica.model.io.literals.number_literals import parse_number

from ..store import Store
from ..theme import Role
from ..widgets.controls import make_label, set_optional_text
from ..widgets.layouts import make_column
from ..widgets.messages import make_dialog_buttons


class LimitsEditor(QWidget):
    """Four fields. One that is not edited keeps the full precision of its value."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields, self._initial = [QLineEdit() for _ in range(4)], list[tuple[str, float]]()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for row, name in enumerate(("Across", "Up")):
            low, high = self.fields[2 * row : 2 * row + 2]
            for column, widget in enumerate((make_label(name), low, make_label("to"), high)):
                grid.addWidget(widget, row, column)
            for field, end in ((low, "from"), (high, "to")):
                field.setAccessibleName(f"{name}, {end}")
                field.textEdited.connect(self.edited)

    def set_limits(self, limits: ViewLimits) -> None:
        """Show `limits`, with enough digits to resolve their spans."""
        self._initial = [
            (format_coordinate(value, limits.spans[index // 2], 4), value)
            for index, value in enumerate(limits)
        ]
        for field, (text, _) in zip(self.fields, self._initial):
            if field.text() != text:  # setText would move the cursor
                field.setText(text)

    def parse_limits(self) -> ViewLimits | None:
        """Return the typed limits, or None if no field was changed. Raises InputError if they are invalid."""
        if all(field.text() == text for field, (text, _) in zip(self.fields, self._initial)):
            return None
        values = []
        for field, (text, value) in zip(self.fields, self._initial):
            try:
                values.append(value if field.text() == text else parse_number(field.text()))
            except InputError as error:
                raise error.with_context(field.accessibleName()) from None
        if values[0] >= values[1] or values[2] >= values[3]:
            raise InputError("An axis must end above its start. Make the second number the larger.")
        return validate_view_limits(values)


def edit_limits(parent: QWidget, store: Store, shown_limits: ViewLimits) -> None:
    """Ask for the limits of the features' axes, starting from `shown_limits`, and show exactly those."""
    dialog, editor, problem = (
        QDialog(parent),
        LimitsEditor(),
        make_label(role=Role.BrightText, word_wrap=True),
    )
    dialog.setWindowTitle("Axis limits")
    buttons, accept_button = make_dialog_buttons(dialog, "OK")
    dialog.setLayout(make_column(editor, problem, buttons, margin=12))
    editor.set_limits(shown_limits)
    editor.fields[0].setFocus()
    editor.fields[0].selectAll()

    def validate_fields() -> None:
        message = None
        try:
            editor.parse_limits()
        except InputError as error:
            message = str(error)
        set_optional_text(problem, message)
        accept_button.setEnabled(message is None)
        dialog.adjustSize()

    editor.edited.connect(validate_fields)
    if dialog.exec() and (limits := editor.parse_limits()):
        store.set_view(limits=limits, equal_axes=False)
    dialog.deleteLater()
