"""The Decision section: the costs, the operating point and the reject option."""

from dataclasses import replace
from typing import Literal

import numpy as np
from PySide6.QtWidgets import QCheckBox, QWidget

from quadrica.model.document import edits
from quadrica.model.rules.spec import Criterion, OperatingPoint

from ..state.document import Edit
from ..store import Store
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
    """The table of costs, with a row for each truth and a column for each decision."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        edit_buffer = EditBuffer(
            store,
            "Edit costs",
            lambda scene: (scene.rule.costs, len(scene.classes)),
            lambda scene: np.array(scene.rule.costs) if scene.rule.costs else 1 - np.eye(len(scene.classes)),
            edits.set_costs,
        )
        self.table = BufferedTable(edit_buffer, "Costs", lambda: store.scene.names)
        self.table.setAccessibleDescription("A row for each truth, a column for each decision")
        self.table.verticalHeader().show()
        self.table.horizontalHeader().show()
        titles = make_row(make_label("truth ↓"), make_label("decide →"), None, spacing=20)
        buttons = (
            make_button(
                "Transpose",
                lambda: store.try_edit("Transpose costs", edits.transpose_costs),
                "Swap rows and columns, for a table that was typed with a row for each decision",
            ),
            make_button(
                "Reset",
                lambda: store.try_edit("Reset costs", lambda scene: edits.set_costs(scene, None)),
                "Every mistake costs 1",
            ),
        )
        heading = make_row(make_label("Costs"), None, *buttons)
        self.setLayout(make_column(heading, titles, self.table, make_problem_label(edit_buffer), spacing=2))
        store.subscribe(self, lambda: store.scene.names, self.table.refresh)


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
        store.subscribe(self, lambda: (store.scene.rule, store.scene.names), self._update_controls)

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
        scene, point = self.store.scene, self.store.scene.rule.operating_point
        self._two_class_controls.setVisible(len(scene.classes) == 2)
        self.criterion_box.set_value(point.criterion if point else "bayes")
        self.value_label.setText("P >" if point and point.criterion == "threshold" else "α")
        for widget in (self.value_label, self.value_cell):
            widget.setVisible(bool(point and point.value))
        self.positive_box.set_value(scene.rule.positive_index)
        self.reject_box.setChecked(scene.rule.reject_cost is not None)
        self.reject_cell.setEnabled(scene.rule.reject_cost is not None)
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
        self._try_edit("Change criterion", lambda scene: edits.set_rule(scene, operating_point=point))

    def _get_value(self) -> float:
        point = self.store.scene.rule.operating_point
        return (point.value if point else None) or 0.0

    def _set_value(self, value: float, is_final: bool) -> None:
        if point := self.store.committed_scene.rule.operating_point:
            self._preview_edit(
                "Move operating point",
                lambda scene: edits.set_rule(scene, operating_point=replace(point, value=value)),
                is_final,
            )

    def _set_positive_class(self, index: int) -> None:
        self._try_edit("Change positive class", lambda scene: edits.set_rule(scene, positive_index=index))

    def _get_reject_cost(self) -> float:
        return (
            DEFAULT_REJECT_COST
            if self.store.scene.rule.reject_cost is None
            else self.store.scene.rule.reject_cost
        )

    def _set_reject_enabled(self, is_enabled: bool) -> None:
        self._try_edit(
            "Change reject option",
            lambda scene: edits.set_rule(scene, reject_cost=DEFAULT_REJECT_COST if is_enabled else None),
        )

    def _set_reject_cost(self, cost: float, is_final: bool) -> None:
        self._preview_edit(
            "Edit reject cost", lambda scene: edits.set_rule(scene, reject_cost=cost), is_final
        )
