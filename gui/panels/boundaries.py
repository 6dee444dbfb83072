"""The Boundaries tab: each pair's equation, the classifier's simplifications and the discriminants."""

from PySide6.QtWidgets import QCheckBox, QWidget

from quadrica.model.analysis.pairs import analyse_pair, list_pairs
from quadrica.model.document.assumed_covariance import has_assumed_covariance
from quadrica.model.reports.blocks import Block, Paragraph
from quadrica.model.reports.exact_forms import use_exact_forms
from quadrica.model.reports.report import ASSUMED_COVARIANCE_WARNING, describe_details
from quadrica.model.reports.working.discriminants import describe_discriminants, describe_simplifications
lazy from quadrica.model.reports.working.coefficient_digits import use_coefficient_digits
lazy from quadrica.model.reports.working.equations import (
    describe_boundary,
    describe_intervals,
    describe_reject_region,
)

from ..store import Store
from ..tasks.runner import Job
from ..widgets.controls import ComboBox
from ..widgets.copying import make_copy_button
from ..widgets.layouts import make_column, make_row
from ..widgets.live_report import LiveReport

MAX_LISTED_PAIRS = 15


class BoundariesPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.pair_box = ComboBox(
            "The pair whose whole curve is drawn", [], store.select_pair
        ).make_expanding()
        self.details_box = QCheckBox("Working")
        self.details_box.setToolTip(
            "The steps to each equation, the separation of each pair, and eigenvalues"
        )
        self.details_box.toggled.connect(store.notify)
        self.report = LiveReport(store, "Boundaries", self._get_inputs, self._create_job, self._is_fast)
        self.report.report_view.link_clicked.connect(
            lambda pair: store.select_pair(None if pair == store.selected_pair else pair)
        )
        controls = make_row(
            self.details_box, None, self.pair_box, make_copy_button(self, store, "equations", "working")
        )
        controls.setStretchFactor(self.pair_box, 10)
        self.setLayout(make_column(controls, self.report, margin=6))
        store.subscribe(self, lambda: store.scene.names, self._update_pairs)
        store.subscribe(self, lambda: store.selected_pair, self._update_selection)

    def _get_inputs(self) -> object:
        return (
            self.store.projection.model,
            self.store.scene.case,
            self.store.selected_pair,
            self.details_box.isChecked(),
            self.store.is_previewing,
            self.store.scene.data,
            has_assumed_covariance(self.store.scene),
        )

    def _is_fast(self) -> bool:
        scene = self.store.scene
        return len(scene.classes) == 2 and len(scene.features) <= 4 and not self.details_box.isChecked()

    def _create_job(self) -> Job[list[Block]]:
        scene, selected_pair, is_previewing = (
            self.store.scene,
            self.store.selected_pair,
            self.store.is_previewing,
        )
        model, all_pairs = self.store.projection.model, list_pairs(len(scene.classes))
        listed_pairs = (
            all_pairs
            if len(all_pairs) <= MAX_LISTED_PAIRS
            else [selected_pair]
            if selected_pair
            else all_pairs[:3]
        )

        detailed_pairs = (
            ([selected_pair] if selected_pair else all_pairs[:3]) if self.details_box.isChecked() else []
        )

        def compute_blocks(progress: object) -> list[list[Block]]:
            with use_exact_forms(False) if is_previewing else use_coefficient_digits(scene):
                return [describe_all()]

        def describe_all() -> list[Block]:
            blocks = [
                *describe_intervals(model),
                *(block for pair in listed_pairs for block in describe_boundary(model, pair, brief=True)),
            ]
            if len(listed_pairs) < len(all_pairs):
                blocks.append(
                    Paragraph(f"Choose any of the {len(all_pairs):,} pairs above. Copy gives all.", "muted")
                )
            blocks += describe_reject_region(model)
            if has_assumed_covariance(scene):
                return [*blocks, ASSUMED_COVARIANCE_WARNING]
            blocks += (
                describe_details(model, [analyse_pair(model, pair) for pair in detailed_pairs], brief=True)
                if detailed_pairs
                else []
            )
            return [*blocks, *describe_simplifications(scene), *describe_discriminants(scene, brief=True)]

        return compute_blocks

    def _update_pairs(self) -> None:
        names = self.store.scene.names
        pairs = [((i, j), f"{names[i]} | {names[j]}") for i, j in list_pairs(len(names))]
        self.pair_box.set_options([(None, "Draw a whole boundary…"), *pairs])
        self.pair_box.setVisible(len(pairs) > 1)  # only a third class can hide part of a boundary
        self._update_selection()

    def _update_selection(self) -> None:
        self.pair_box.set_value(self.store.selected_pair)
        self.report.report_view.set_selected_link(self.store.selected_pair)
