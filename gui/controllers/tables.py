"""The window's commands that read or write tables: import, paste, type, classify and save as CSV."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QInputDialog, QWidget

from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.progress import Progress
lazy from quadrica.model.document.tables.classification import Classification, classify_table
lazy from quadrica.model.document.tables.csv_output import write_classification, write_dataset
lazy from quadrica.model.document.tables.saved_options import read_table_for_scene
lazy from quadrica.model.io.files import open_atomic_csv
lazy from quadrica.model.io.tables.class_files import read_tables
lazy from quadrica.model.io.tables.options import ReadOptions
lazy from quadrica.model.io.tables.readers.formats import open_text
lazy from quadrica.model.io.tables.table import Table, parse_table

from ..store import Store
from ..tasks.runner import TaskCancelledError
lazy from ..dialogs.classified import ClassifiedDialog
lazy from ..dialogs.files import TABLE_PATTERNS, choose_input_path, choose_output_path
lazy from ..dialogs.importing import ImportDialog, TableReader, describe_rows
lazy from ..dialogs.training_points import TrainingPointsDialog
lazy from ..tasks.modal import run_modal_task
lazy from ..widgets.messages import ask_choice, report_input_errors
lazy from .row_sources import list_source_paths


class TableController:
    """`replace_scene` opens a fitted scene, and returns False if the user keeps the current one."""

    def __init__(self, window: QWidget, store: Store, replace_scene: Callable[[Scene], bool]) -> None:
        self.window, self.store, self._replace_scene = window, store, replace_scene

    def _run_with_remedies[T](self, compute: Callable[..., T], settings: dict[str, Any]) -> T:
        """Return `compute(**settings)`.

        After an InputError, add the remedy that the user chooses and retry.
        """
        while True:
            try:
                return compute(**settings)
            except InputError as error:
                if not (remedies := {item.description: item for item in error.remedies if item.is_complete}):
                    raise
                if (choice := ask_choice(self.window, error.cause, *remedies, "Cancel")) not in remedies:
                    raise TaskCancelledError from None
                settings.update(remedies[choice].settings)

    def _read_table(self, read: TableReader, **options: Any) -> Table:
        return run_modal_task(self.window, "Reading the table", partial(read, ReadOptions(**options)))

    def import_files(self, paths: Sequence[Path]) -> bool:
        """Preview and fit one table, or one for each class. Return whether a fitted scene was opened."""
        # The lambda defers the slow import of the table readers to the worker.
        return self.import_table(lambda options, progress: read_tables(paths, options, progress))

    def paste_table(self) -> None:
        """Preview and fit the cells on the clipboard."""
        text = QApplication.clipboard().text()
        with report_input_errors(self.window):
            self.import_table(
                lambda options, progress: parse_table(open_text(text, "The clipboard"), options, progress)
            )

    def import_table(self, read: TableReader) -> bool:
        """Preview and fit the table that `read` returns. Return whether a fitted scene was opened."""
        dialog = ImportDialog(self.window, self._run_with_remedies(partial(self._read_table, read), {}), read)
        is_accepted = dialog.exec()
        dialog.deleteLater()
        if not (is_accepted and dialog.scene and dialog.prepared and self._replace_scene(dialog.scene)):
            return False
        self.store.post_message(f"Fitted to {describe_rows(dialog.prepared)}")
        return True

    @cached_property
    def _training_points_dialog(self) -> TrainingPointsDialog:
        return TrainingPointsDialog(self.window)

    def type_training_points(self) -> None:
        """Fit classes to points that the user types or pastes."""
        dialog = self._training_points_dialog
        if dialog.exec() and dialog.scene:
            self._replace_scene(dialog.scene)

    def _write_csv(
        self, title: str, stem: str, write: Callable[..., None], source_paths: Sequence[Path]
    ) -> None:
        def write_file(path: Path, progress: Progress) -> None:
            with open_atomic_csv(path, source_paths) as file:
                write(file, progress=progress)

        if path := choose_output_path(self.window, title, stem, "csv"):
            run_modal_task(self.window, f"Writing {path.name}", partial(write_file, path))
            self.store.post_message(f"Wrote {path}")

    def save_data(self) -> None:
        """Save the scene's rows as CSV."""
        scene = self.store.scene
        with report_input_errors(self.window):
            if not scene.data:
                raise InputError("There are no data to save. Open a table or draw a sample first.")
            write = partial(write_dataset, scene=scene)
            self._write_csv("Save the data", "data", write, list_source_paths(self.store))

    def classify(self) -> None:
        """Classify a table that the user chooses, show the result, and offer to save it."""
        with report_input_errors(self.window):
            self.store.require_valid_input()
            if path := choose_input_path(self.window, "Classify a table", f"Tables ({TABLE_PATTERNS})"):
                self._classify_file(path)

    def _classify_file(self, path: Path) -> None:
        scene, settings = self.store.scene, dict[str, Any]()

        @cache
        def read(**overrides: Any) -> Table:
            return run_modal_task(
                self.window,
                "Reading the table",
                lambda progress: read_table_for_scene(path, scene, overrides, progress),
            )

        source = self._run_with_remedies(read, settings).sources[0]
        if len(source.sheets) > 1 and not settings:
            index = source.sheets.index(source.sheet) if source.sheet in source.sheets else 0
            settings["sheet"], is_chosen = QInputDialog.getItem(
                self.window, "Classify a table", "Sheet", source.sheets, index, editable=False
            )
            if not is_chosen:
                return

        def classify(
            missing: str | None = None, features: str | None = None, **options: Any
        ) -> Classification:
            table = read(**options)
            columns = None if features is None else table.find_columns(features)
            return run_modal_task(
                self.window,
                "Classifying",
                lambda progress: classify_table(
                    scene, table, features=columns, missing=missing, progress=progress
                ),
            )

        result = self._run_with_remedies(classify, settings)
        dialog = ClassifiedDialog(
            self.window, self.store, result, lambda policy: classify(**settings | {"missing": policy})
        )
        is_accepted = dialog.exec()
        dialog.deleteLater()
        if is_accepted:
            write = partial(write_classification, result=dialog.classification)
            self._write_csv("Save the classified rows", f"{path.stem}-classified", write, [path])
