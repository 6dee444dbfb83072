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
from quadrica.model.io.tables.inference.selection import NO_GROUP, ColumnOptions, infer_features
from quadrica.model.io.tables.options import ReadOptions, parse_missing_values
from quadrica.model.io.tables.table import Table
from quadrica.model.limits import MAX_FEATURES
from quadrica.model.progress import Progress, scale_progress
from quadrica.model.stats.cases import CASES, FULL, Case, parse_case

from ..tasks.modal import run_modal_task
from ..tasks.runner import TaskCancelledError
from ..theme import Role, em_to_pixels
from ..widgets.controls import CollapsibleSection, ComboBox, make_label, set_optional_text
from ..widgets.layouts import make_column, make_row, wrap_layout
from ..widgets.messages import make_dialog_buttons, report_input_errors
from ..widgets.wrapping_buttons import WrappingButtons
from .column_roles import INFERRED_ID_TEXT, NO_GROUP_TEXT, make_gaps_box, make_group_box, make_id_box
from .table_preview import TablePreview

type TableReader = Callable[[ReadOptions, Progress], Table]
INFER_ALL = ColumnOptions(allows_close_calls=True)
NOTE_ENDINGS = frozendict(
    {"tick or name them, or give --encode-categories.": "tick them.", " (--group).": "."}
)
"""The endings of notes that name a command-line option, and their replacements."""


def _reword_note(note: str) -> str:
    for ending, replacement in NOTE_ENDINGS.items():
        if note.endswith(ending):
            return note.removesuffix(ending) + replacement
    return note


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
        self._form = self._build_form()
        self.more_settings = CollapsibleSection("More settings", wrap_layout(self._build_rare_form()))
        top = make_row(make_column(self._form, self.more_settings), self.preview, spacing=12)
        top.setStretch(0, 1)
        top.setStretch(1, 2)
        self.remedy_buttons = WrappingButtons()
        self.remedy_buttons.clicked.connect(self._apply_remedy)
        buttons, self.fit_button = make_dialog_buttons(self, "Fit")
        self.setLayout(
            make_column(top, self.summary, self.problem, self.remedy_buttons, buttons, margin=12, spacing=8)
        )
        self.resize(em_to_pixels(self, 80), em_to_pixels(self, 44))
        self._show_read_options()
        self._show_table()
        self.fit_button.setFocus()

    def _build_form(self) -> QFormLayout:
        sheets = self.table.sources[0].sheets
        self.sheet = ComboBox(
            "Sheet", zip(sheets, sheets), lambda sheet: self._reread(sheet=sheet)
        ).make_expanding()
        self.label = ComboBox("Label column", [], self._set_label).make_expanding()
        self.features = QListWidget()
        self.features.setAccessibleName("Features")
        self.features.setMinimumHeight(em_to_pixels(self, 9))
        self.features.itemChanged.connect(self._set_features, Qt.ConnectionType.QueuedConnection)
        self.stepwise = QCheckBox("Select among them stepwise")
        self.stepwise.clicked.connect(lambda is_checked: self._set_options(is_stepwise=is_checked))
        self.group = make_group_box(lambda index: self._assign_column(index, group=index))
        self.gaps = make_gaps_box(lambda policy: self._set_options(missing=policy))
        cases = [(None, "First that works"), *((case, case.title) for case in CASES)]
        self.case = ComboBox("Case", cases, lambda _: self._fit_table())
        form = QFormLayout()
        for title, widget in (
            ("Sheet", self.sheet),
            ("Label", self.label),
            ("Features", self.features),
            ("", self.stepwise),
            ("Group", self.group),
            ("Gaps", self.gaps),
            ("Case", self.case),
        ):
            form.addRow(title, widget)
        form.setRowVisible(self.sheet, len(sheets) > 1)
        return form

    def _build_rare_form(self) -> QFormLayout:
        self.second_label = ComboBox("Second label column", [], self._set_second_label).make_expanding()
        self.second_label.setToolTip("Each combination of the two label columns is a class")
        self.id_column = make_id_box(lambda index: self._assign_column(index, id_column=index))
        self.transpose = QCheckBox("Each row is a feature")
        self.transpose.clicked.connect(lambda is_checked: self._reread(transpose=is_checked))
        self.missing_values = QLineEdit(placeholderText="detected")
        self.missing_values.setAccessibleName("Missing-value codes")
        self.missing_values.setToolTip("Codes for a missing value, such as -1,unknown; or none")
        self.missing_values.editingFinished.connect(self._set_missing_values)
        self.divisor = ComboBox("Divisor", DIVISORS.items(), lambda _: self._fit_table())
        self.shrinkage = QDoubleSpinBox(maximum=1, singleStep=0.05, decimals=3)
        self.shrinkage.setKeyboardTracking(False)
        self.shrinkage.setAccessibleName("Shrinkage")
        self.shrinkage.valueChanged.connect(self._fit_table)
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for title, widget in (
            ("Second label", self.second_label),
            ("Id", self.id_column),
            ("Layout", self.transpose),
            ("Missing codes", self.missing_values),
            ("Divisor", self.divisor),
            ("Shrinkage", self.shrinkage),
        ):
            form.addRow(title, widget)
        return form

    def _show_read_options(self) -> None:
        self.sheet.set_value(self.table.sources[0].sheet)
        self.transpose.setChecked(self.table.options.transpose)

    def _show_table(self) -> None:
        columns = list(enumerate(self.table.names))
        self.label.set_options(columns)
        self.second_label.set_options([(None, "None"), *columns])
        self.group.set_options([(NO_GROUP, NO_GROUP_TEXT), *columns])
        self.id_column.set_options([(None, INFERRED_ID_TEXT), *columns])
        self.preview.set_table(self.table)
        self.features.clear()
        self.features.addItems(self.table.names)
        self.stepwise.setVisible(len(self.table.names) > MAX_FEATURES)  # otherwise the Data tab offers it
        self._fit_table()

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
        self._fit_table()

    def _assign_column(self, index: int | None, **role: Any) -> None:
        """Apply `role` to the options, after taking any other role from column `index`."""
        options = self._options
        self._options = replace(
            options,
            label=None if options.label == index else options.label,
            extra_labels=tuple(item for item in options.extra_labels if index not in (item, options.label)),
            features=options.features and [item for item in options.features if item != index],
            excluded=set(options.excluded) - {index},
            group=None if options.group == index else options.group,
            id_column=None if options.id_column == index else options.id_column,
        )
        self._set_options(**role)

    def _set_label(self, label: int) -> None:
        self._assign_column(label, label=label)

    def _set_second_label(self, index: int | None) -> None:
        label = self.label.value
        self._assign_column(index, label=label, extra_labels=() if index in (None, label) else (index,))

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
            case {"encode_categories": _}:
                self._set_options(encodes_categories=True)
            case {"missing": policy}:
                self._set_options(missing=policy)
            case {"group": "none"}:
                self._set_options(group=NO_GROUP)
            case {"select": _}:
                self._set_options(is_stepwise=True)
            case {"label_case": choice}:
                self._set_options(label_case=choice)
            case {"case": _} | {"shrinkage": _}:
                if "case" in settings:
                    self.case.set_value(parse_case(settings["case"]))
                with QSignalBlocker(self.shrinkage):
                    self.shrinkage.setValue(settings.get("shrinkage", self.shrinkage.value()))
                self._fit_table()
                if self.scene and self.prepared and not self.prepared.close_calls:
                    self.accept()
            case _:
                self._reread(**settings)

    def _fit_table(self) -> None:
        table, options, case = self.table, self._options, cast(Case | None, self.case.value)
        estimator = Estimator(str(self.divisor.value), self.shrinkage.value())
        automatic = frozenset(["features"] if options.is_stepwise else [])
        procedure = Procedure(case or FULL, estimator, automatic, allows_simpler_case=case is None)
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
        notes = [*map(_reword_note, prepared.notes), describe_rows(prepared)] if prepared else []
        if self.scene and self.scene.fit.fallback:
            notes.append(self.scene.fit.fallback)
        if self.scene and self.scene.fit.stepwise:
            notes.append(f"Selected stepwise: {format_list(self.scene.features)}.")
        set_optional_text(self.summary, "\n".join(notes))
        self._show_errors([*errors, *(prepared.close_calls if prepared else ())])
        self.fit_button.setEnabled(self.scene is not None)

    def _show_roles(self) -> None:
        table, options, prepared = self.table, self._options, self.prepared
        rows, label, group = prepared.rows if prepared else None, options.label, options.group
        if prepared and rows:
            label = table.names.index(rows.origin.label) if label is None else label
            group = table.names.index(rows.origin.group_column) if rows.origin.group_column else NO_GROUP
            selected = {prepared.fit.get_encoding(name).column for name in rows.columns}
            features = {index for index, name in enumerate(table.names) if name in selected}
        else:
            unavailable = {*options.excluded, *options.reserved_columns}
            label = infer_label(table, unavailable)[0] if label is None else label
            features = set(infer_features(table, label)[0] if options.features is None else options.features)
            features -= unavailable
        self.label.set_value(label)
        self.second_label.set_value(next(iter(options.extra_labels), None))
        self.group.set_value(group)
        self.id_column.set_value(options.id_column)
        self.gaps.set_value("impute" if rows and rows.is_imputed else options.missing)
        may_have_gaps = not rows or rows.is_imputed or rows.origin.skipped_count > 0
        self._form.setRowVisible(self.gaps, may_have_gaps or options.missing is not None)
        reserved = {label, *options.reserved_columns}
        with QSignalBlocker(self.features):
            for index in range(self.features.count()):
                item = self.features.item(index)
                item.setCheckState(Qt.CheckState.Checked if index in features else Qt.CheckState.Unchecked)
                item.setHidden(index in reserved)
        self.preview.set_roles({label, *options.extra_labels}, features, rows.table_indices if rows else None)

    def _show_errors(self, errors: list[InputError]) -> None:
        """Show `errors`, and a button for each remedy of the first that needs no further input."""
        self._remedies = [remedy for error in errors[:1] for remedy in error.remedies if remedy.is_complete]
        self.remedy_buttons.set_texts([remedy.description for remedy in self._remedies])
        messages = [
            str(InputError(error.cause, *(item for item in error.remedies if item not in self._remedies)))
            for error in errors
        ]
        set_optional_text(self.problem, "\n".join(messages))
