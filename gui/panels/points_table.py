"""The table of the test points and their answers."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent

from quadrica.model.analysis.points import PointResult, classify_points
from quadrica.model.document import edits
from quadrica.model.document.point_names import format_point_name
from quadrica.model.errors import InputError
from quadrica.model.formatting import format_number
from quadrica.model.io.literals.number_literals import format_exact
from quadrica.model.reports.digits import adjust_digits
lazy from quadrica.model.io.literals.matrix_literals import parse_points

from ..controllers import editing
from ..store import Store
from ..theme import Role, em_to_pixels, get_tint
from ..widgets.number_table import NumberTable

BATCH_SIZE, MAX_VISIBLE_ROWS = 8, 5


class Column(NamedTuple):
    """`item_index` is that of a feature or a class. None stands for all features, or the decided class."""

    kind: Literal["coordinate", "decision", "posterior"]
    item_index: int | None
    heading: str


class PointsTable(NumberTable):
    """Coordinates, class and posteriors. Only the batches of visible rows are classified.

    Columns that do not fit are merged: first the posteriors into that of the decision, then the coordinates.
    """

    allows_blank = True

    def __init__(self, store: Store) -> None:
        self._results: dict[int, list[PointResult]] = {}
        self.columns: list[Column] = []
        super().__init__(store, "Test points")
        self.verticalHeader().setFixedWidth(em_to_pixels(self, 2.8))
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.horizontalHeader().setFixedHeight(self.verticalHeader().defaultSectionSize())
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        store.subscribe(
            self,
            lambda: (len(store.scene.points), store.scene.features, store.scene.names, store.digit_count),
            self._update_columns,
        )
        store.subscribe(
            self,
            lambda: (store.projection.model, store.scene.points, bool(store.problems)),
            self._invalidate_results,
        )
        store.subscribe(self, lambda: (store.view.point, len(store.scene.points)), self._update_selection)

    def _measure_column(self, column: Column) -> int:
        measure = self.fontMetrics().horizontalAdvance
        if column.kind == "decision":
            texts = [*self.store.scene.names, "00000"]
            return min(max(map(measure, texts)) + 14, em_to_pixels(self, 9))
        digit_count = 2 + adjust_digits(4) if column.kind == "posterior" else 6
        return max(measure(column.heading) + 10, measure("0" * digit_count) + 6)

    def _update_columns(self) -> None:
        scene, row_count = self.store.scene, len(self.store.scene.points)
        bar_width = self.verticalScrollBar().sizeHint().width() * (row_count > MAX_VISIBLE_ROWS)
        max_width = self.width() - self.verticalHeader().maximumWidth() - bar_width
        coordinates = [Column("coordinate", *item) for item in enumerate(scene.features[:20])]
        posteriors = [Column("posterior", index, f"P({name}|x)") for index, name in enumerate(scene.names)]
        decision, posterior = Column("decision", None, "class"), Column("posterior", None, "P(class|x)")
        for columns in (
            [*coordinates, decision, *posteriors],
            [*coordinates, decision, posterior],
            [Column("coordinate", None, "x"), decision, posterior],
        ):
            widths = list(map(self._measure_column, columns))
            if sum(widths) <= max_width and len(coordinates) == len(scene.features):
                break
        if columns[0].item_index is None:
            widths[0] = max(max_width - sum(widths[1:]), widths[0])
        if columns != self.columns:
            self.close_editor()
            self.columns = columns
        self.set_shape(row_count, len(columns))
        for index, width in enumerate(widths):
            self.horizontalHeader().resizeSection(index, width)
        self.horizontalHeader().viewport().update()
        self.setFixedHeight(
            (min(max(row_count, 1), MAX_VISIBLE_ROWS) + 1) * self.verticalHeader().defaultSectionSize()
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._update_columns()

    def _invalidate_results(self) -> None:
        self._results.clear()
        self.schedule_repaint()

    def _update_selection(self) -> None:
        index = self.store.view.point
        if index is not None and index != self.currentIndex().row():
            self.setCurrentIndex(self.model().index(index, 0))
        self.viewport().update()

    def currentChanged(
        self, current: QModelIndex | QPersistentModelIndex, previous: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and self.hasFocus():
            self.store.select_point(current.row())

    def get_heading(self, section: int, is_column: bool) -> str:
        if not is_column:
            return format_point_name(self.store.scene, section)
        return "".join(column.heading for column in self.columns[section : section + 1])

    def is_editable(self, row: int, column: int) -> bool:
        return self.columns[column].kind == "coordinate"

    def _is_whole_point(self, column: int) -> bool:
        return self.columns[column][:2] == ("coordinate", None)

    def get_value(self, row: int, column: int) -> float | None:
        kind, index, _ = self.columns[column]
        return self.store.scene.points[row][index] if kind == "coordinate" and index is not None else None

    def _get_result(self, row: int) -> PointResult:
        batch, offset = divmod(row, BATCH_SIZE)
        if batch not in self._results:
            points = self.store.scene.point_array[batch * BATCH_SIZE :][:BATCH_SIZE]
            self._results[batch] = classify_points(self.store.projection.model, points)
        return self._results[batch][offset]

    def get_text(self, row: int, column: int, max_characters: int) -> str:
        kind, index, _ = self.columns[column]
        if self._is_whole_point(column):
            values = self.store.scene.points[row][:20]
            text = ", ".join("?" if value is None else format_number(value) for value in values)
            max_characters += text[:max_characters].count(",")  # a separator is narrower than two digits
            return (
                text if len(text) <= max_characters else text[: max_characters - 1].rpartition(" ")[0] + "…"
            )
        if kind == "coordinate":
            return super().get_text(row, column, max_characters) or "?"
        result = self._get_result(row)
        if kind == "decision":
            text = result.action_name + (" tie" if len(result.actions) > 1 else "")
            return text if len(text) <= max_characters + 2 else text[: max_characters - 1] + "…"
        if index is None and result.is_rejected:
            return "–"
        return f"{result.posteriors[result.actions[0] if index is None else index]:.{adjust_digits(4)}f}"

    def get_cell_colours(self, row: int, column: int) -> tuple[QColor | None, Role]:
        is_stale = self.store.problems and not self.is_editable(row, column)
        background = get_tint(self, Role.Highlight) if row == self.store.view.point else None
        return background, Role.Mid if is_stale else Role.Text

    def _move_point(self, row: int, point: list[float | None], *, is_final: bool) -> None:
        self.store.preview_edit("Edit point", lambda scene: edits.move_point(scene, row, point))
        if is_final:
            self.store.commit_preview()

    def set_cell_value(self, row: int, column: int, value: float | None, *, is_final: bool) -> None:
        point = list(self.store.committed_scene.points[row])
        if self._is_whole_point(column):
            raise InputError(
                f"This cell holds a whole point. Give {len(point)} numbers, separated by commas."
            )
        point[column] = value
        self._move_point(row, point, is_final=is_final)

    def get_editor_text(self, row: int, column: int) -> str:
        if not self._is_whole_point(column):
            return super().get_editor_text(row, column)
        return ", ".join("?" if item is None else format_exact(item) for item in self.store.scene.points[row])

    def commit_text(self, row: int, column: int, text: str) -> None:
        if not self._is_whole_point(column):
            return super().commit_text(row, column, text)
        try:
            points = parse_points(text, len(self.store.scene.features))
            self._move_point(row, [*points.ravel().tolist()], is_final=True)
        except InputError as error:
            self.reject(str(error))

    def format_values(self) -> str:
        return "\n".join(
            "\t".join("?" if value is None else repr(value) for value in point)
            for point in self.store.scene.points
        )

    def paste_values(self, text: str) -> None:
        editing.add_points(self.store, parse_points(text, len(self.store.scene.features)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.currentIndex().isValid():
            self.store.select_point(self.currentIndex().row())
            editing.delete_selected(self.store)
        else:
            super().keyPressEvent(event)
