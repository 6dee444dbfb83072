"""The dialogs for a set of variants and for the steps of a solution."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QFormLayout, QLineEdit, QWidget

from quadrica.model.errors import InputError
from quadrica.model.io.scenes.decks import check_deck_directory
from quadrica.model.limits import MAX_DECK_SCENES
from quadrica.model.reports.sections import SECTIONS

from ..theme import Role, em_to_pixels
from ..widgets.controls import SpinBox, make_button, make_label, set_optional_text
from ..widgets.layouts import make_column, make_row
from ..widgets.messages import make_dialog_buttons

DEFAULT_SECTIONS = ("estimation", "boundaries", "solution")


class VariantsDialog(QDialog):
    """It stays open until its directory can take the variants."""

    def __init__(self, parent: QWidget, directory: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Make variants")
        self.count, self.seed = SpinBox("Count", 1, MAX_DECK_SCENES, 20), SpinBox("Seed", 0, 2**31 - 1, 0)
        self.directory_field, self._base_directory = QLineEdit(str(directory)), directory.parent
        self.directory_field.setAccessibleName("Directory")
        self.error_label = make_label(role=Role.BrightText, word_wrap=True)
        self.error_label.hide()
        form = QFormLayout()
        form.addRow("&Count", self.count)
        form.addRow("&Seed", self.seed)
        form.addRow(
            "Directory", make_row(self.directory_field, make_button("Choose…", self._choose_directory))
        )
        note = make_label("The same seed gives the same variants.", Role.PlaceholderText)
        buttons, _ = make_dialog_buttons(self, "Make")
        self.setLayout(make_column(form, note, self.error_label, buttons, margin=12))
        self.setMinimumWidth(em_to_pixels(self, 40))
        self.count.setFocus()
        self.count.selectAll()

    @property
    def directory(self) -> Path:
        return self._base_directory / Path(self.directory_field.text()).expanduser()

    def _choose_directory(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Choose a directory", str(self._base_directory)):
            self.directory_field.setText(name)

    def accept(self) -> None:
        try:
            check_deck_directory(self.directory)
        except (InputError, OSError, RuntimeError) as error:  # `expanduser` raises RuntimeError
            set_optional_text(self.error_label, str(error))
            self.adjustSize()
        else:
            super().accept()


class SolutionDialog(QDialog):
    """It has a check box for each of `section_names`."""

    def __init__(self, parent: QWidget, section_names: Collection[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save a solution")
        self.boxes = {name: QCheckBox(SECTIONS[name].title) for name in section_names}
        for name, box in self.boxes.items():
            box.setChecked(name in DEFAULT_SECTIONS)
        label, (buttons, _) = make_label("The givens, the figure, and:"), make_dialog_buttons(self, "Save…")
        self.setLayout(make_column(label, *self.boxes.values(), buttons, margin=12))

    def get_section_names(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]
