"""The Decision section: the costs, the operating point and the reject option."""

from dataclasses import replace
from typing import Literal

import numpy as np
from PySide6.QtWidgets import QCheckBox, QWidget

from quadrica.model.arrays import Floats
from quadrica.model.document import edits
from quadrica.model.rules.spec import Criterion, OperatingPoint

from ..state.document import Edit
from ..store import Store
from ..theme import Role
from ..widgets.buffered_table import BufferedTable, ValueCell, make_problem_label
from ..widgets.controls import ComboBox, make_button, make_label
from ..widgets.edit_buffer import EditBuffer
from ..widgets.layouts import make_column, make_row, wrap_layout

CRITERIA = frozendict(
    {
        "bayes": "Least expected cost",
        "neyman-pearson": "Neyman–Pearson",
        "minimax": "Minimax",
        "threshold": "Posterior threshold",
    }
)
DEFAULT_VALUES = frozendict({"neyman-pearson": 0.05, "threshold": 0.5})
DEFAULT_REJECT_COST = 0.2


class CostsPanel(QWidget):
    """The table of costs, which can be shown transposed to match a textbook."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._is_transposed = False
        edit_buffer = EditBuffer(
            store,
            "Edit costs",
            lambda scene: (scene.costs, len(scene.classes)),
            lambda scene: self._orient(
                np.array(scene.costs) if scene.costs else 1 - np.eye(len(scene.classes))
            ),
            lambda scene, values: edits.set_costs(scene, self._orient(values)),
        )
        self.table = BufferedTable(edit_buffer, "Costs", lambda: store.scene.names)
        self.table.verticalHeader().show()
        self.table.horizontalHeader().show()
        self.orientation_label = make_label(role=Role.PlaceholderText, word_wrap=True)
        buttons = (
            make_button("Transpose", self._transpose, "Swap how rows and columns are shown; the costs stay"),
            make_button(
                "Reset",
                lambda: store.try_edit("Reset costs", lambda scene: edits.set_costs(scene, None)),
                "Every mistake costs 1",
            ),
        )
        heading = make_row(make_label("Costs"), None, *buttons)
        self.setLayout(
            make_column(
                heading, self.orientation_label, self.table, make_problem_label(edit_buffer), spacing=2
            )
        )
        store.subscribe(self, lambda: store.scene.names, self.table.refresh)
        self._update_label()

    def _orient(self, values: Floats) -> Floats:
        return values.T if self._is_transposed else values

    def _transpose(self) -> None:
        self.table.store.commit_pending_edit()
        self._is_transposed = not self._is_transposed
        self.table.edit_buffer.discard()
        self._update_label()

    def _update_label(self) -> None:
        row, column = ("decision", "truth") if self._is_transposed else ("truth", "decision")
        self.orientation_label.setText(f"A row for each {row}, a column for each {column}")


class DecisionPanel(QWidget):
    """The operating point is shown only for two classes."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.costs = store, CostsPanel(store)
        self.criterion_box = ComboBox(
            "Criterion for the threshold", CRITERIA.items(), self._set_criterion
        ).make_expanding()
        self.value_label = make_label()
        self.value_cell = ValueCell(store, "Value of the criterion", self._get_value, self._set_value)
        self.positive_box = ComboBox("The positive class", [], self._set_positive_class).make_expanding()
        self._two_class_controls = wrap_layout(
            make_column(
                make_row(self.criterion_box, self.value_label, self.value_cell),
                make_row(make_label("Positive class"), self.positive_box),
            )
        )
        self.reject_box = QCheckBox("Reject doubtful points, at cost")
        self.reject_box.clicked.connect(self._set_reject_enabled)
        self.reject_cell = ValueCell(store, "Reject cost", self._get_reject_cost, self._set_reject_cost)
        self.setLayout(
            make_column(
                self._two_class_controls, make_row(self.reject_box, None, self.reject_cell), self.costs
            )
        )
        store.subscribe(
            self,
            lambda: store.scene.names,
            lambda: self.positive_box.set_options(enumerate(store.scene.names)),
        )
        store.subscribe(self, lambda: (store.scene.rule_spec, store.scene.names), self._update_controls)

    @property
    def tab_order(self) -> list[QWidget]:
        return [
            self.criterion_box,
            self.value_cell,
            self.positive_box,
            self.reject_box,
            self.reject_cell,
            self.costs.table,
        ]

    def _update_controls(self) -> None:
        scene, point = self.store.scene, self.store.scene.operating_point
        self._two_class_controls.setVisible(len(scene.classes) == 2)
        self.criterion_box.set_value(point.criterion if point else "bayes")
        self.value_label.setText("P >" if point and point.criterion == "threshold" else "α")
        for widget in (self.value_label, self.value_cell):
            widget.setVisible(bool(point and point.value))
        self.positive_box.set_value(scene.positive_index)
        self.reject_box.setChecked(scene.reject_cost is not None)
        self.reject_cell.setEnabled(scene.reject_cost is not None)
        for cell in (self.value_cell, self.reject_cell):
            cell.viewport().update()

    def _try_edit(self, label: str, edit: Edit) -> None:
        self.store.try_edit(label, edit)
        self._update_controls()  # reverts the control if the edit was refused

    def _preview_edit(self, label: str, edit: Edit, is_final: bool) -> None:
        self.store.preview_edit(label, edit)
        if is_final:
            self.store.commit_preview()

    def _set_criterion(self, criterion: Criterion | Literal["bayes"]) -> None:
        point = None if criterion == "bayes" else OperatingPoint(criterion, DEFAULT_VALUES.get(criterion))
        self._try_edit("Change criterion", lambda scene: replace(scene, operating_point=point))

    def _get_value(self) -> float:
        point = self.store.scene.operating_point
        return (point.value if point else None) or 0.0

    def _set_value(self, value: float, is_final: bool) -> None:
        if point := self.store.committed_scene.operating_point:
            self._preview_edit(
                "Move operating point",
                lambda scene: replace(scene, operating_point=replace(point, value=value)),
                is_final,
            )

    def _set_positive_class(self, index: int) -> None:
        self._try_edit("Change positive class", lambda scene: edits.set_positive_class(scene, index))

    def _get_reject_cost(self) -> float:
        return DEFAULT_REJECT_COST if self.store.scene.reject_cost is None else self.store.scene.reject_cost

    def _set_reject_enabled(self, is_enabled: bool) -> None:
        self._try_edit(
            "Change reject option",
            lambda scene: replace(scene, reject_cost=DEFAULT_REJECT_COST if is_enabled else None),
        )

    def _set_reject_cost(self, cost: float, is_final: bool) -> None:
        self._preview_edit("Edit reject cost", lambda scene: replace(scene, reject_cost=cost), is_final)
