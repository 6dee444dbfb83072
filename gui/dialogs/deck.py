"""The dialog that lists and reorders the scenes of a deck."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QListWidget, QPushButton, QWidget

from quadrica.model.formatting import escape_control_characters
from quadrica.model.io.scenes.decks import ORDER_FILE_NAME, list_scene_paths

from ..theme import Role, em_to_pixels
from ..widgets.controls import make_label
from ..widgets.layouts import make_column, make_row
from ..widgets.messages import make_dialog_buttons


class DeckDialog(QDialog):
    """`paths` is the order shown. It raises InputError if `directory` cannot be listed."""

    def __init__(self, parent: QWidget, directory: Path) -> None:
        self.paths = list_scene_paths(directory)
        super().__init__(parent)
        self.setWindowTitle("Deck")
        self.scene_list = QListWidget()
        self.scene_list.setAccessibleName("Scenes")
        self.scene_list.addItems([escape_control_characters(path.name) for path in self.paths])
        self.scene_list.setCurrentRow(0)
        moves = QPushButton("Move &up", autoDefault=False), QPushButton("Move &down", autoDefault=False)
        for button, step in zip(moves, (-1, 1)):
            button.clicked.connect(lambda _=False, step=step: self._move_scene(step))
        hint = f"A new order is saved in {ORDER_FILE_NAME}." if self.paths else "The deck has no scenes yet."
        self.setLayout(
            make_column(
                make_label(escape_control_characters(str(directory)), word_wrap=True),
                make_row(self.scene_list, make_column(*moves, None)),
                make_label(hint, Role.PlaceholderText),
                make_dialog_buttons(self, "OK")[0],
                margin=12,
            )
        )
        self.resize(em_to_pixels(self, 40), em_to_pixels(self, 30))

    def _move_scene(self, step: int) -> None:
        row = self.scene_list.currentRow()
        if row >= 0 and 0 <= row + step < len(self.paths):
            self.paths.insert(row + step, self.paths.pop(row))
            self.scene_list.insertItem(row + step, self.scene_list.takeItem(row))
            self.scene_list.setCurrentRow(row + step)
