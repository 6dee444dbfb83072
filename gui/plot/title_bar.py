"""The scene's title and note above the plot, and the dialog that edits them."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QPlainTextEdit, QWidget

from quadrica.model.formatting import truncate_text

from ..store import Store
from ..theme import Role, em_to_pixels
from ..widgets.controls import make_button, make_label, set_optional_text
from ..widgets.layouts import make_column, make_row
from ..widgets.typeset_text import MathLabel
lazy from ..widgets.messages import make_dialog_buttons

MAX_SHOWN_LENGTH = 400
FIELD_HEIGHTS = frozendict(title=3.4, question=4.6, note=10.0)
"""In em."""


def edit_title(parent: QWidget, store: Store) -> None:
    """Ask for the scene's title, question and note, and apply them as one undo step."""
    store.commit_pending_edit()
    scene, dialog = store.scene_to_save, QDialog(parent)
    dialog.setWindowTitle("Title and note")
    fields = {name: QPlainTextEdit(getattr(scene, name), tabChangesFocus=True) for name in FIELD_HEIGHTS}
    fields["question"].setPlaceholderText("For the room: a page that has one opens with its answer hidden")
    form = QFormLayout()
    for name, field in fields.items():
        field.setMinimumHeight(em_to_pixels(dialog, FIELD_HEIGHTS[name]))
        field.setMaximumHeight(field.maximumHeight() if name == "note" else field.minimumHeight())
        form.addRow(f"&{name.capitalize()}", field)
    text_box = QCheckBox("Present the text &alone. A blank line in the note starts a step")
    text_box.setChecked(scene.view.is_text_page)
    form.addRow("", text_box)
    form.addRow("", make_label(r"Write mathematics as in LaTeX: $\sigma_1^2$", Role.PlaceholderText))
    dialog.setLayout(make_column(form, make_dialog_buttons(dialog, "OK")[0], margin=12))
    dialog.resize(em_to_pixels(dialog, 52), em_to_pixels(dialog, 28))
    fields["title"].setFocus()
    fields["title"].selectAll()
    if dialog.exec():
        title, question, note = (field.toPlainText() for field in fields.values())
        store.try_edit(
            "Change title", lambda scene: replace(scene, title=title, question=question, note=note)
        )
        store.set_view(panels=store.view.panels - {"text"} | ({"text"} if text_box.isChecked() else set()))
    dialog.deleteLater()


class TitleBar(QWidget):
    """It is shown for a file's or the user's own text. An example's is in the window title and status bar."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.title, self.note = MathLabel(), MathLabel(Role.PlaceholderText)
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
            set_optional_text(label, truncate_text(" ".join(text.split()), MAX_SHOWN_LENGTH))
        self.setVisible(bool(scene.title or scene.note) and not self.store.document.has_example_text)
