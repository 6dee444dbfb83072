"""The controls that appear above the plot while rows are being painted."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from ..controllers.painting import make_paint_button
from ..store import Store
from ..theme import Role
from ..widgets.controls import ComboBox, make_label
from ..widgets.layouts import make_row
from .tools.paint import explain_painting_obstacle


class PaintBar(QWidget):
    """It is hidden unless the paint tool is on."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.button = store, make_paint_button(self, store)
        self.class_box = ComboBox("Class of the painted rows", [], store.select_class).make_expanding()
        self._hint = make_label(role=Role.PlaceholderText, word_wrap=True)
        layout = make_row(self.button, self.class_box, self._hint)
        layout.setContentsMargins(6, 0, 6, 4)
        layout.setStretch(1, 1)
        layout.setStretch(2, 3)
        self.setLayout(layout)
        self._escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), self)
        self._escape.activated.connect(lambda: store.set_painting(False))
        store.subscribe(self, self._get_inputs, self._update_controls)

    def _get_hint(self) -> str:
        action = "Drag a row to move it" if self.store.projection.drops_features else "Draw rows, or drag one"
        return explain_painting_obstacle(self.store) or f"{action}. Esc leaves."

    def _get_inputs(self) -> object:
        store = self.store
        return store.is_painting and (
            store.scene.names,
            store.selected_class,
            store.is_previewing,
            self._get_hint(),
        )

    def _update_controls(self) -> None:
        store = self.store
        if self.parentWidget() or not store.is_painting:
            self.setVisible(store.is_painting)
        self._escape.setEnabled(not store.is_previewing)  # then Esc cancels the stroke
        self.class_box.set_options(enumerate(store.scene.names))
        self.class_box.set_value(store.selected_class)
        self._hint.setText(self._get_hint())
