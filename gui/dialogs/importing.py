"""The import dialog: a table's label and features, how to fit it, and the remedies for any error."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, cast

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QWidget,
)

from quadrica.model.api.fitting import fit_prepared_rows
from quadrica.model.document.scene import Scene
from quadrica.model.document.tables.preparation import PreparedRows, RowOptions, prepare_rows
from quadrica.model.errors import InputError, Remedy
from quadrica.model.estimation.estimator import DIVISORS, Estimator
from quadrica.model.estimation.procedure import Procedure
from quadrica.model.formatting import format_count, format_list, quote_text
from quadrica.model.io.tables.inference.label_inference import infer_label
from quadrica.model.io.tables.inference.selection import ColumnOptions, infer_features
from quadrica.model.io.tables.options import ReadOptions, parse_missing_values
from quadrica.model.io.tables.table import Table
from quadrica.model.limits import MAX_FEATURES
from quadrica.model.progress import Progress, scale_progress
from quadrica.model.stats.cases import CASES, FULL, Case, parse_case

from ..tasks.modal import run_modal_task
from ..tasks.runner import TaskCancelledError
from ..theme import Role, em_to_pixels
from ..widgets.controls import ComboBox, escape_mnemonics, make_label, set_optional_text
from ..widgets.layouts import make_column, make_row
from ..widgets.messages import make_dialog_buttons, report_input_errors
from .table_preview import TablePreview

type TableReader = Callable[[ReadOptions, Progress], Table]
MAX_REMEDIES = 4
INFER_ALL = ColumnOptions(allows_close_calls=True)


def describe_rows(prepared: PreparedRows) -> str:
    """Return the number of rows in total and in each class."""
    rows = prepared.rows
    counts = zip(prepared.classes, rows.get_dataset(rows.columns).count_class_rows())
    classes = format_list(f"{count:,} of {quote_text(name)}" for name, count in counts)
    return f"{format_count(len(rows), 'row')}: {classes}."


class ImportDialog(QDialog):
    """Fits `table`; `read` reads it again with other options.

    Once accepted, `scene` is the fit to the rows `prepared`.
    """

    def __init__(self, parent: QWidget, table: Table, read: TableReader) -> None:
        super().__init__(parent)
        self.setWindowTitle("Fit classes to a table")
        self.table, self._read, self._options = table, read, INFER_ALL
        self.scene: Scene | None = None
        self.prepared: PreparedRows | None = None
        self._remedies: list[Remedy] = []
        self.preview = TablePreview()
        self.summary, self.problem = (
            make_label(word_wrap=True),
            make_label(role=Role.BrightText, word_wrap=True),
        )
        top = make_row(self._build_form(), self.preview, spacing=12)
        top.setStretch(0, 1)
        top.setStretch(1, 2)
        self.remedy_buttons = [QPushButton(autoDefault=False) for _ in range(MAX_REMEDIES)]
        for index, button in enumerate(self.remedy_buttons):
            button.clicked.connect(partial(self._apply_remedy, index))
        buttons, self.fit_button = make_dialog_buttons(self, "Fit")
        bottom = make_row(*self.remedy_buttons, None, buttons)
        self.setLayout(make_column(top, self.summary, self.problem, bottom, margin=12, spacing=8))
        self.resize(em_to_pixels(self, 80), em_to_pixels(self, 44))
        self._show_read_options()
        self._show_table()
        self.fit_button.setFocus()

    def _build_form(self) -> QFormLayout:
        sheets = self.table.sources[0].sheets
        self.sheet = ComboBox(
            "Sheet", zip(sheets, sheets), lambda sheet: self._reread(sheet=sheet)
        ).make_expanding()
        self.transpose = QCheckBox("Each row is a feature")
        self.transpose.clicked.connect(lambda is_checked: self._reread(transpose=is_checked))
        self.missing_values = QLineEdit(placeholderText="detected")
        self.missing_values.setAccessibleName("Missing-value codes")
        self.missing_values.setToolTip("Codes for a missing value, such as -1,unknown; or none")
        self.missing_values.editingFinished.connect(self._set_missing_values)
        self.label = ComboBox("Label column", [], self._set_label).make_expanding()
        self.features = QListWidget()
        self.features.setAccessibleName("Features")
        self.features.itemChanged.connect(self._set_features, Qt.ConnectionType.QueuedConnection)
        self.stepwise = QCheckBox("Select among them stepwise")
        self.stepwise.clicked.connect(lambda is_checked: self._set_options(is_stepwise=is_checked))
        self.case = ComboBox("Case", ((case, case.title) for case in CASES), lambda _: self._fit())
        self.case.set_value(FULL)
        self.divisor = ComboBox("Divisor", zip(DIVISORS, ("n − 1", "n")), lambda _: self._fit())
        self.shrinkage = QDoubleSpinBox(maximum=1, singleStep=0.05, decimals=3)
        self.shrinkage.setKeyboardTracking(False)
        self.shrinkage.setAccessibleName("Shrinkage")
        self.shrinkage.valueChanged.connect(self._fit)
        form = QFormLayout()
        for title, widget in (
            ("Sheet", self.sheet),
            ("Layout", self.transpose),
            ("Missing", self.missing_values),
            ("Label", self.label),
            ("Features", self.features),
            ("", self.stepwise),
            ("Case", self.case),
            ("Divisor", self.divisor),
            ("Shrinkage", self.shrinkage),
        ):
            form.addRow(title, widget)
        form.setRowVisible(self.sheet, len(sheets) > 1)
        return form

    def _show_read_options(self) -> None:
        self.sheet.set_value(self.table.sources[0].sheet)
        self.transpose.setChecked(self.table.options.transpose)

    def _show_table(self) -> None:
        self.label.set_options(enumerate(self.table.names))
        self.preview.set_table(self.table)
        self.features.clear()
        self.features.addItems(self.table.names)
        self.stepwise.setVisible(len(self.table.names) > MAX_FEATURES)  # otherwise the Data tab offers it
        self._fit()

    def _reread(self, **changes: Any) -> None:
        """Read the table with `changes` to its ReadOptions. The choice of columns is kept if they remain."""
        options, names = replace(self.table.options, **changes), self.table.names
        with report_input_errors(self):
            self.table = run_modal_task(self, "Reading the table", partial(self._read, options))
            if self.table.names != names:
                self._options = INFER_ALL
            self._show_table()
        self._show_read_options()

    def _set_missing_values(self) -> None:
        if self.missing_values.isModified():
            self.missing_values.setModified(False)
            self._reread(missing_values=parse_missing_values(self.missing_values.text().strip() or None))

    def _set_options(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        self._fit()

    def _set_label(self, label: int) -> None:
        features = self._options.features
        self._set_options(
            label=label,
            features=features and [index for index in features if index != label],
            excluded=set(self._options.excluded) - {label},
        )

    def _set_features(self) -> None:
        states = [self.features.item(index).checkState() for index in range(self.features.count())]
        features = [index for index, state in enumerate(states) if state == Qt.CheckState.Checked]
        self._set_options(label=self.label.value, features=features, excluded=())

    def _apply_remedy(self, index: int) -> None:
        match dict(settings := self._remedies[index].settings):
            case {"label": name}:
                self._set_label(self.table.find_column(name))
            case {"features": names}:
                self._set_options(features=self.table.find_columns(names))
            case {"exclude": names}:
                self._set_options(excluded={*self._options.excluded, *self.table.find_columns(names)})
            case {"select": _}:
                self._set_options(is_stepwise=True)
            case {"label_case": choice}:
                self._set_options(label_case=choice)
            case {"case": _} | {"shrinkage": _}:
                if "case" in settings:
                    self.case.set_value(parse_case(settings["case"]))
                with QSignalBlocker(self.shrinkage):
                    self.shrinkage.setValue(settings.get("shrinkage", self.shrinkage.value()))
                self._fit()
                if self.scene and self.prepared and not self.prepared.close_calls:
                    self.accept()
            case _:
                self._reread(**settings)

    def _fit(self) -> None:
        table, options, case = self.table, self._options, cast(Case, self.case.value)
        estimator = Estimator(str(self.divisor.value), self.shrinkage.value())
        procedure = Procedure(case, estimator, frozenset(["features"] if options.is_stepwise else []))
        attempts: list[PreparedRows] = []
        self.stepwise.setChecked(options.is_stepwise)

        def fit_scene(progress: Progress) -> Scene:
            attempts.append(prepared := prepare_rows(table, options, RowOptions(), procedure, is_linked=True))
            progress(0.5)
            return fit_prepared_rows(prepared, {}, scale_progress(progress, 0.5, 1))

        self.scene, errors = None, list[InputError]()
        try:
            self.scene = run_modal_task(self, "Fitting", fit_scene)
        except TaskCancelledError:
            errors.append(InputError("Fitting was cancelled. Change a setting to try again."))
        except InputError as error:
            errors.append(error)
        self.prepared = prepared = attempts[0] if attempts else None
        self._show_roles()
        notes = [*prepared.notes, describe_rows(prepared)] if prepared else []
        if self.scene and self.scene.fit.stepwise:
            notes.append(f"Selected stepwise: {format_list(self.scene.features)}.")
        set_optional_text(self.summary, "\n".join(notes))
        self._show_errors([*errors, *(prepared.close_calls if prepared else ())])
        self.fit_button.setEnabled(self.scene is not None)

    def _show_roles(self) -> None:
        table, options = self.table, self._options
        rows = self.prepared.rows if self.prepared else None
        if rows:
            label, selected = table.names.index(rows.origin.label), set(rows.columns)
            features = {index for index, name in enumerate(table.names) if name in selected}
        else:
            label = infer_label(table, options.excluded)[0] if options.label is None else options.label
            features = set(infer_features(table, label)[0] if options.features is None else options.features)
            features -= set(options.excluded)
        self.label.set_value(label)
        with QSignalBlocker(self.features):
            for index in range(self.features.count()):
                item = self.features.item(index)
                item.setCheckState(Qt.CheckState.Checked if index in features else Qt.CheckState.Unchecked)
                item.setHidden(index == label)
        self.preview.set_roles(label, features, rows.table_indices if rows else None)

    def _show_errors(self, errors: list[InputError]) -> None:
        """Show `errors`, and a button for each remedy of the first that needs no further input."""
        set_optional_text(self.problem, "\n".join(map(str, errors)))
        self._remedies = [remedy for error in errors[:1] for remedy in error.remedies if remedy.is_complete]
        for index, button in enumerate(self.remedy_buttons):
            button.setVisible(index < len(self._remedies))
            if index < len(self._remedies):
                button.setText(escape_mnemonics(self._remedies[index].description))
