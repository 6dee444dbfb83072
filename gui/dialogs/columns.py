"""The dialog that changes the roles of the columns, and the treatment of gaps."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QApplication, QFormLayout, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from quadrica.model.document.fitting import get_rows
from quadrica.model.document.scene import Scene
from quadrica.model.document.tables.column_edits import (
    ColumnSelection,
    change_columns,
    get_column_selection,
    list_feature_columns,
    list_label_columns,
    list_text_columns,
)
from quadrica.model.document.tables.link import get_link

from ..theme import Role, em_to_pixels
from ..widgets.controls import ComboBox, make_button, make_label
from ..widgets.layouts import make_row
from .column_roles import INFERRED_ID_TEXT, NO_GROUP_TEXT, make_gaps_box, make_group_box, make_id_box
from .scene_edit import SceneEditDialog, SceneJob

FEATURE, LOGARITHM = range(2)
CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ColumnsDialog(SceneEditDialog):
    """A tick in a selected row applies to the whole selection; with Shift, to the range from
    the last tick.
    """

    def __init__(self, parent: QWidget, scene: Scene) -> None:
        super().__init__(parent, scene)
        self._current = current = get_column_selection(scene)
        labels = list_label_columns(scene)
        self.label = ComboBox(
            "Label column", zip(labels, labels), lambda _: self._hide_reserved_columns()
        ).make_expanding()
        self.label.set_value(current.label)
        self.columns = QTreeWidget()
        self.columns.setRootIsDecorated(False)
        self.columns.setAccessibleName("Features")
        self.columns.setHeaderLabels(["Feature", "Logarithm"])
        self.columns.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.columns.header().setStretchLastSection(False)
        self.columns.header().setSectionResizeMode(FEATURE, QHeaderView.ResizeMode.Stretch)
        self._items = {name: QTreeWidgetItem(self.columns, [name]) for name in list_feature_columns(scene)}
        self._text_columns = list_text_columns(scene)
        for name, item in self._items.items():
            item.setCheckState(FEATURE, CHECKED if name in current.columns else UNCHECKED)
            if name not in self._text_columns:
                item.setCheckState(LOGARITHM, CHECKED if name in current.logarithms else UNCHECKED)
        self.columns.itemChanged.connect(self._extend_tick)
        self._anchor_index = 0
        form = self._build_form()
        self._hide_reserved_columns()
        hint = "Shift+click ticks a range."
        if not get_link(scene.rows):
            hint += " This scene holds only these columns; open its table to choose among the others."
        self.set_content(
            "Columns",
            make_row(make_label("Label"), self.label),
            self.columns,
            make_row(
                make_button("All", lambda: self._tick_all(CHECKED), "Use every column"),
                make_button("None", lambda: self._tick_all(UNCHECKED), "Use no column"),
                None,
            ),
            form,
            make_label(hint, Role.PlaceholderText, word_wrap=True),
        )
        self.resize(em_to_pixels(self, 36), em_to_pixels(self, 44))

    def _build_form(self) -> QFormLayout:
        rows, link = get_rows(self.scene), get_link(self.scene.rows)
        columns = [(name, name) for name in (link.table.names if link else ())]
        self.group = make_group_box(lambda _: self._hide_reserved_columns())
        self.group.set_options([("", NO_GROUP_TEXT), *columns])
        self.group.set_value(rows.origin.group_column)
        self.id_column = make_id_box(lambda _: self._hide_reserved_columns())
        self.id_column.set_options([("", INFERRED_ID_TEXT), *columns])
        self.id_column.set_value(rows.origin.id_column)
        self.gaps = make_gaps_box(lambda _: None)
        self.gaps.set_value("impute" if rows.is_imputed else "skip")
        form = QFormLayout()
        for title, box in (("Group", self.group), ("Id", self.id_column), ("Gaps", self.gaps)):
            form.addRow(title, box)
            form.setRowVisible(box, link is not None)
        return form

    def _get_label_columns(self) -> list[str]:
        link, label = get_link(self.scene.rows), str(self.label.value)
        return [link.table.names[index] for index in link.table.find_columns(label)] if link else [label]

    def _hide_reserved_columns(self) -> None:
        labels = self._get_label_columns()
        for box in (self.group, self.id_column):
            if box.value in labels:
                box.set_value("")
        reserved = {*labels, self.group.value, self.id_column.value}
        for name, item in self._items.items():
            item.setHidden(name in reserved)

    def _tick_all(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self.columns):
            for item in self._items.values():
                item.setCheckState(FEATURE, state)

    def _extend_tick(self, changed: QTreeWidgetItem, column: int) -> None:
        state, index = changed.checkState(column), self.columns.indexOfTopLevelItem(changed)
        items = self.columns.selectedItems() if changed.isSelected() else [changed]
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            first, last = sorted((index, self._anchor_index))
            items = list(self._items.values())[first : last + 1]
        self._anchor_index = index
        with QSignalBlocker(self.columns):
            for item in items:
                if column == LOGARITHM and item.text(FEATURE) in self._text_columns:
                    continue
                item.setCheckState(column, state)
                if state == CHECKED:
                    item.setCheckState(FEATURE, CHECKED)

    def create_job(self) -> SceneJob:
        scene, label, items = self.scene, str(self.label.value), self._items
        names = dict.fromkeys([*self._current.columns, *items])  # the current features keep their order
        columns = tuple(
            name
            for name in names
            if not items[name].isHidden() and items[name].checkState(FEATURE) == CHECKED
        )
        logarithms = frozenset(name for name in columns if items[name].checkState(LOGARITHM) == CHECKED)
        # With another label, a scene that has no group gets the evident one.
        group = str(self.group.value) or ("" if get_rows(scene).origin.group_column else None)
        selection = ColumnSelection(
            label,
            columns,
            logarithms,
            group,
            str(self.id_column.value),
            str(self.gaps.value),
            self._current.omitted_features,
        )
        return partial(change_columns, scene, selection)
