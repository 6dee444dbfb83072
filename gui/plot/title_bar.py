"""The scene's title and note above the plot, and the dialog that edits them."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from ..store import Store
from ..theme import Role, em_to_pixels
from ..widgets.controls import make_button, make_label, set_optional_text
from ..widgets.layouts import make_column, make_row
from ..widgets.messages import make_dialog_buttons

MAX_SHOWN_LENGTH = 400


def edit_title(parent: QWidget, store: Store) -> None:
    """Ask for the scene's title, question and note, and apply them as one undo step."""
    store.commit_pending_edit()
    scene, dialog = store.scene_to_save, QDialog(parent)
    dialog.setWindowTitle("Title and note")
    title, question = QLineEdit(scene.title), QLineEdit(scene.question)
    note = QPlainTextEdit(scene.note, tabChangesFocus=True)
    question.setPlaceholderText("For the room: it stays while the answers are hidden")
    form = QFormLayout()
    for text, field in (("&Title", title), ("&Question", question), ("&Note", note)):
        form.addRow(text, field)
    dialog.setLayout(make_column(form, make_dialog_buttons(dialog, "OK")[0], margin=12))
    dialog.resize(em_to_pixels(dialog, 46), em_to_pixels(dialog, 20))
    title.setFocus()
    if dialog.exec():
        store.try_edit(
            "Change title",
            lambda scene: replace(
                scene, title=title.text(), question=question.text(), note=note.toPlainText()
            ),
        )
    dialog.deleteLater()


class TitleBar(QWidget):
    """It is shown for a file's or the user's own text. An example's is in the window title and status bar."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.title, self.note = (
            make_label(word_wrap=True),
            make_label(role=Role.PlaceholderText, word_wrap=True),
        )
        font = self.title.font()
        font.setBold(True)
        self.title.setFont(font)
        button = make_button("Edit…", lambda: edit_title(self, store), "Edit the title and note (Ctrl+I)")
        text = make_column(self.title, self.note, spacing=1)
        layout = make_row(text, button, margin=6)
        layout.setStretchFactor(text, 1)
        layout.setAlignment(button, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def follow_store(self) -> None:
        """Start updating. The bar must have a parent, or showing it would open a window."""
        self.store.subscribe(
            self, lambda: (self.store.document, self.store.committed_scene), self._update_text
        )

    def _update_text(self) -> None:
        scene = self.store.scene_to_save
        for label, text in ((self.title, scene.title), (self.note, scene.note)):
            set_optional_text(
                label,
                " ".join(text.split())[:MAX_SHOWN_LENGTH] + ("…" if len(text) > MAX_SHOWN_LENGTH else ""),
            )
        self.setVisible(bool(scene.title or scene.note) and not self.store.document.has_example_text)
