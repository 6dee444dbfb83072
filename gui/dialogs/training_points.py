"""The dialog in which a handful of training points are typed or pasted."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from quadrica.model.api.fitting import fit_points
from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.estimation.estimator import DIVISORS, Estimator
from quadrica.model.formatting import format_count, format_list
from quadrica.model.io.literals.point_sets import parse_training_points
from quadrica.model.limits import MAX_CLASSES
from quadrica.model.reports.notation import format_case_name
from quadrica.model.stats.cases import CASES, FULL

from ..theme import Role, em_to_pixels
from ..widgets.controls import ComboBox, SpinBox, make_label
from ..widgets.layouts import make_column, make_row
from ..widgets.messages import make_dialog_buttons

PLACEHOLDER = "A = {(4,1), (2,4), (2,3), (3,6)}\nB = {(9,10), (6,8), (9,5), (8,7)}"


class TrainingPointsDialog(QDialog):
    """`scene` is the fit of the current text, or None while that is invalid.

    The text is kept between uses, so that it can be corrected, until `reset_for_scene` clears it.
    """

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Training points")
        self.scene: Scene | None = None
        self.editor = QPlainTextEdit(tabChangesFocus=True, placeholderText=PLACEHOLDER)
        self.editor.setAccessibleName("Training points")
        self.case_box = ComboBox(
            "Case", [(case.name, format_case_name(case)) for case in CASES], lambda _: self._fit_points()
        )
        self.case_box.set_value(FULL.name)
        self.divisor_box = ComboBox("Divisor", DIVISORS.items(), lambda _: self._fit_points())
        self.class_count = SpinBox("Classes side by side", 1, MAX_CLASSES, 1)
        self.class_count.setSpecialValueText("by headings")
        self.status_label = make_label(word_wrap=True)
        self.status_label.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.status_label.setAlignment(Qt.AlignmentFlag.AlignTop)
        buttons, self.fit_button = make_dialog_buttons(self, "Fit")
        prompt = "Type or paste one set of points for each class, or a table with the classes side by side."
        settings = make_row(
            make_label("Fit"),
            self.case_box,
            make_label("Divisor"),
            self.divisor_box,
            None,
            make_label("Classes side by side"),
            self.class_count,
        )
        self.setLayout(
            make_column(
                make_label(prompt, word_wrap=True),
                self.editor,
                settings,
                self.status_label,
                buttons,
                margin=12,
            )
        )
        self.resize(em_to_pixels(self, 54), em_to_pixels(self, 30))
        self.editor.textChanged.connect(self._fit_points)
        self.class_count.valueChanged.connect(self._fit_points)
        self._fit_points()

    def reset_for_scene(self, scene: Scene) -> None:
        """Restore the empty dialog, unless the newly opened `scene` is the fit of its text."""
        if self.scene is None or self.scene.data is not scene.data:
            self.editor.clear()
            self.class_count.setValue(1)
            self.case_box.set_value(FULL.name)
            self.divisor_box.set_value(Estimator().divisor)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.editor.setFocus()

    def _fit_points(self) -> None:
        self.scene, message, text = None, "", self.editor.toPlainText()
        try:
            if text.strip():
                class_count = self.class_count.value()
                rows, names = parse_training_points(text, class_count if class_count > 1 else None)
                self.scene = fit_points(
                    rows, names, case=str(self.case_box.value), divisor=str(self.divisor_box.value)
                )
                counts = (
                    f"{name}: {format_count(count, 'point')}"
                    for name, count in zip(names, rows.get_dataset(rows.columns).count_class_rows().tolist())
                )
                message = f"{format_count(len(rows.columns), 'feature')}. {format_list(counts)}."
        except InputError as error:
            message = str(error)
        self.status_label.setText(message)
        self.status_label.setForegroundRole(Role.WindowText if self.scene else Role.BrightText)
        self.fit_button.setEnabled(self.scene is not None)
