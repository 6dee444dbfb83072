"""Adding, removing and renaming features."""

from functools import reduce

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from quadrica.model.document import edits
from quadrica.model.limits import MAX_FEATURES

from ..store import Store
from ..theme import Role, em_to_pixels
from ..widgets.controls import SpinBox, make_button, make_label
from ..widgets.layouts import make_column, make_row
lazy from ..controllers.rows import remove_fitted_feature


class FeaturesPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.count = SpinBox("Number of features", 1, MAX_FEATURES, 2)
        self.count.valueChanged.connect(self._set_feature_count)
        self.names = QListWidget()
        self.names.setAccessibleName("Feature names")
        self.names.setUniformItemSizes(True)
        self.names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.names.setEditTriggers(self.names.editTriggers() | QListWidget.EditTrigger.AnyKeyPressed)
        self.names.itemChanged.connect(self._rename_feature, Qt.ConnectionType.QueuedConnection)
        self.add_button = make_button("+ Feature", lambda: store.try_edit("Add feature", edits.add_features))
        self.remove_button = make_button(
            "Remove", self.remove_feature, "Remove the selected feature, or else the last"
        )
        hint = make_label(
            "Double-click a name, or type over it, to rename.", Role.PlaceholderText, word_wrap=True
        )
        self.setLayout(
            make_column(
                make_row(make_label("Number"), self.count, None, self.add_button, self.remove_button),
                self.names,
                hint,
            )
        )
        store.subscribe(self, lambda: store.scene.features, self._update_list)

    def _update_list(self) -> None:
        features = self.store.scene.features
        for widget in (self.count, self.names):
            widget.blockSignals(True)
        self.count.setValue(len(features))
        if self.names.count() != len(features):
            self.names.clearSelection()
        while self.names.count() > len(features):
            self.names.takeItem(self.names.count() - 1)
        for index, name in enumerate(features):
            if index == self.names.count():
                item = QListWidgetItem(self.names)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.names.item(index).setText(name)
        self.names.setFixedHeight(
            min(len(features), 6) * self.names.sizeHintForRow(0) + em_to_pixels(self, 0.5)
        )
        for widget in (self.count, self.names):
            widget.blockSignals(False)

    def _set_feature_count(self, count: int) -> None:
        current_count = len(self.store.scene.features)
        if count > current_count:
            self.store.try_edit(
                "Add features", lambda scene: edits.add_features(scene, count - current_count)
            )
        else:
            self.store.try_edit(
                "Remove features",
                lambda scene: reduce(edits.remove_feature, reversed(range(count, current_count)), scene),
            )
        self._update_list()

    def remove_feature(self) -> None:
        """Remove the selected feature, or the last if no selection is visible."""
        index = (
            self.names.currentRow()
            if self.isVisible() and self.names.selectedItems()
            else self.names.count() - 1
        )
        name = self.store.scene.features[index]
        if (rows := self.store.scene.rows) and rows.link and self.store.scene.is_fitted:
            remove_fitted_feature(self, self.store, index)
        elif self.store.try_edit("Remove feature", lambda scene: edits.remove_feature(scene, index)):
            self.store.post_message(f"Removed {name}. Undo brings it back.")

    def _rename_feature(self, item: QListWidgetItem) -> None:
        self.store.try_edit(
            "Rename feature", lambda scene: edits.rename_feature(scene, self.names.row(item), item.text())
        )
        self._update_list()
