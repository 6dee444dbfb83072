"""The dialog for the size and seed of a random sample."""

from itertools import pairwise

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from ..theme import Role
from ..widgets.controls import ComboBox, SpinBox, make_label
from ..widgets.layouts import make_row
from ..widgets.messages import make_dialog_buttons


class SampleDialog(QDialog):
    def __init__(self, parent: QWidget, replaces_data: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sample")
        self.count, self.seed = SpinBox("Points", 1, 25_000_000, 300), SpinBox("Seed", 0, 2**31 - 1, 0)
        self.count.setGroupSeparatorShown(True)
        self.is_per_class = ComboBox(
            "How the points are shared",
            [(False, "in all, by the priors"), (True, "of each class")],
            lambda _: None,
        )
        buttons, _ = make_dialog_buttons(self, "Sample")
        form = QFormLayout(self)
        form.addRow("Points", make_row(self.count, self.is_per_class))
        form.addRow("Seed", self.seed)
        note = "The same seed gives the same points." + (
            "\nThey replace the present data; Undo restores it." if replaces_data else ""
        )
        form.addRow(make_label(note, Role.PlaceholderText))
        form.addRow(buttons)
        for first, second in pairwise((self.count, self.is_per_class, self.seed, buttons)):
            self.setTabOrder(first, second)
        self.count.setFocus()
        self.count.selectAll()

    def get_count(self, class_count: int) -> int | list[int]:
        """Return the total number of points, or the number for each class."""
        return [self.count.value()] * class_count if self.is_per_class.value else self.count.value()
