"""The dialog that chooses the test set."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from quadrica.model.data.origin import ConditionSplit, RandomSplit
from quadrica.model.document.scene import Scene
from quadrica.model.document.tables.held_out import RowSplit, attach_test_table, set_test_split
from quadrica.model.document.tables.link import get_link
from quadrica.model.document.tables.saved_options import read_table_for_scene
from quadrica.model.errors import InputError
from quadrica.model.formatting import format_count
from quadrica.model.io.tables.conditions import COMPARISONS
from quadrica.model.progress import Progress, scale_progress

from ..theme import Role, em_to_pixels
from ..widgets.controls import ComboBox, SpinBox, make_button, make_label
from ..widgets.layouts import make_row
from .files import TABLE_PATTERNS, choose_input_path
from .scene_edit import SceneEditDialog, SceneJob


def _describe_test_set(scene: Scene) -> str:
    if not (scene.rows and scene.rows.test_split and scene.test_data):
        return "There is no test set."
    return (
        f"The test set has {format_count(len(scene.test_data), 'row')}: {scene.rows.test_split.description}."
    )


def _read_test_table(scene: Scene, path: Path, progress: Progress) -> tuple[Scene, list[str]]:
    is_training_file = scene.rows is not None and scene.rows.origin.name == path.name
    overrides = {"sheet": None} if is_training_file else {}  # its saved sheet holds the training rows
    table = read_table_for_scene(path, scene, overrides, scale_progress(progress, 0, 0.7))
    return attach_test_table(scene, table, scale_progress(progress, 0.7, 1))


class HeldOutDialog(SceneEditDialog):
    """Changing a control selects the option that it belongs to."""

    def __init__(self, parent: QWidget, scene: Scene) -> None:
        super().__init__(parent, scene)
        self._path: Path | None = None
        self.split_option, self.condition_option, self.table_option, self.none_option = map(
            QRadioButton, ("A random", "The rows where", "A second table", "No test set")
        )
        self.percentage, self.seed = (
            SpinBox("Per cent of each class", 1, 99, 30),
            SpinBox("Seed", 0, 999_999, 0),
        )
        source = get_link(scene.rows)

        def select_condition(_: object) -> None:
            self.condition_option.setChecked(True)

        self.column = ComboBox("Column", enumerate(source.table.names if source else ()), select_condition)
        self.comparison = ComboBox("Comparison", zip(COMPARISONS, COMPARISONS), select_condition)
        self.comparison.set_value("=")
        self.value = QLineEdit(placeholderText="value")
        self.value.setAccessibleName("Value")
        self.value.textEdited.connect(select_condition)
        for box in (self.percentage, self.seed):
            box.valueChanged.connect(lambda: self.split_option.setChecked(True))
        condition = self.condition_option, self.column.make_expanding(), self.comparison, self.value
        for widget in condition:
            widget.setEnabled(bool(source))
        condition_row = make_row(*condition)
        condition_row.setStretch(1, 2)
        condition_row.setStretch(3, 1)
        self._path_label = make_label(word_wrap=True)
        table_row = make_row(self.table_option, make_button("Choose…", self._choose_path), self._path_label)
        table_row.setStretch(2, 1)
        hint = "Test rows take no part in the fit." + (
            " A condition needs the table, so open that to use one." if not source else ""
        )
        self.set_content(
            "Test set",
            make_label(_describe_test_set(scene), word_wrap=True),
            make_row(
                self.split_option, self.percentage, make_label("% of each class, with seed"), self.seed, None
            ),
            condition_row,
            table_row,
            self.none_option,
            make_label(hint, Role.PlaceholderText, word_wrap=True),
        )
        self.split_option.setChecked(True)
        self.setMinimumWidth(em_to_pixels(self, 42))

    def _choose_path(self) -> None:
        if path := choose_input_path(self, "Choose the test table", f"Tables ({TABLE_PATTERNS})"):
            self._path = path
            self._path_label.setText(path.name)
            self.table_option.setChecked(True)

    def create_job(self) -> SceneJob:
        scene = self.scene
        if self.table_option.isChecked():
            if self._path is None:
                raise InputError("No table is chosen. Press Choose… to select one.")
            return partial(_read_test_table, scene, self._path)
        split: RowSplit = None
        if self.split_option.isChecked():
            split = RandomSplit(self.percentage.value() / 100, self.seed.value())
        elif self.condition_option.isChecked():
            split = ConditionSplit(
                f"{self.column.currentText()} {self.comparison.value} {self.value.text().strip()}"
            )

        def compute_scene(progress: Progress) -> tuple[Scene, list[str]]:
            result = set_test_split(scene, split, progress)
            return result, [_describe_test_set(result)]

        return compute_scene
