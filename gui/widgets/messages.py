"""Message boxes and dialog buttons."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QPushButton, QWidget

from quadrica.model.errors import InputError

from ..tasks.runner import TaskCancelledError
from .controls import escape_mnemonics


def ask_choice(
    parent: QWidget, text: str, *choices: str, icon: QMessageBox.Icon = QMessageBox.Icon.Question
) -> str:
    """Show `text`, and return the choice that is clicked.

    The first is the default, and Esc selects the last.
    """
    box = QMessageBox(icon, "Quadrica", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [
        box.addButton(escape_mnemonics(choice), QMessageBox.ButtonRole.ActionRole) for choice in choices
    ]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    box.deleteLater()
    return next(
        (choice for choice, button in zip(choices, buttons) if button is box.clickedButton()), choices[-1]
    )


def make_dialog_buttons(
    dialog: QDialog, accept_text: str, reject_text: str = "Cancel"
) -> tuple[QDialogButtonBox, QPushButton]:
    """Return a button box that accepts or rejects `dialog`, and its accept button."""
    box, roles = QDialogButtonBox(dialog), QDialogButtonBox.ButtonRole
    box.addButton(reject_text, roles.RejectRole).setAutoDefault(False)
    accept_button = box.addButton(accept_text, roles.AcceptRole)
    accept_button.setDefault(True)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box, accept_button


@contextmanager
def report_input_errors(parent: QWidget) -> Iterator[None]:
    """Show an InputError in a message box, and suppress a TaskCancelledError."""
    try:
        yield
    except InputError as error:
        ask_choice(parent, str(error), "OK", icon=QMessageBox.Icon.Warning)
    except TaskCancelledError:
        pass
