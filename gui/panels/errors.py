"""The Error tab: the true error of all four rules, the confusion matrix and the bounds."""

import time
from collections.abc import Iterator

from PySide6.QtWidgets import QCheckBox, QWidget

from quadrica.model.analysis.error_terms import has_scalar_form
from quadrica.model.analysis.performance import iterate_performance
from quadrica.model.analysis.results import Results
from quadrica.model.progress import Progress
from quadrica.model.reports.blocks import Block
from quadrica.model.reports.performance import describe_performance
from quadrica.model.reports.report import describe_estimate_errors
from quadrica.model.reports.working.error_steps import describe_error_working
from quadrica.model.rules.families import RULE_TITLES

from ..controllers.editing import set_comparison
from ..store import Store
from ..tasks.runner import Job
from ..widgets.controls import ComboBox, make_label
from ..widgets.copying import make_copy_button
from ..widgets.layouts import make_column, make_row
from ..widgets.live_report import LiveReport

MIN_UPDATE_SECONDS = 0.08
"""Partial results within this interval are merged, so that the report does not flicker."""


class ErrorsPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        options = [(None, "no other rule"), *RULE_TITLES.items()]
        self.comparison_box = ComboBox(
            "A second rule, drawn dashed", options, self._set_comparison
        ).make_expanding()
        self.implied_box = QCheckBox("Show the model-implied figures")
        self.implied_box.setToolTip("They hold only if the fitted Gaussians are exact")
        self.implied_box.toggled.connect(lambda: store.notify())
        store.subscribe(
            self, self._has_counted_errors, lambda: self.implied_box.setVisible(self._has_counted_errors())
        )
        self.report = LiveReport(store, "Error", self._get_inputs, self._create_job)
        self.report.report_view.link_clicked.connect(self._toggle_comparison)
        self.setLayout(
            make_column(
                make_row(
                    make_label("Compare with"), self.comparison_box, make_copy_button(self, store, "errors")
                ),
                self.report,
                self.implied_box,
                margin=6,
            )
        )
        store.subscribe(
            self, lambda: store.view.compare, lambda: self.comparison_box.set_value(store.view.compare)
        )

    def _set_comparison(self, rule: str | None) -> None:
        set_comparison(self.store, rule)
        self.comparison_box.set_value(self.store.view.compare)

    def _toggle_comparison(self, rule: str) -> None:
        self.store.set_view(
            compare=None if rule in (self.store.view.compare, self.store.scene.rule.name) else rule
        )

    def _has_counted_errors(self) -> bool:
        return self.store.scene.has_training_rows

    def _omits_working(self) -> bool:
        return self.store.is_previewing and has_scalar_form(self.store.scene.classifier)

    def _get_inputs(self) -> object:
        scene = self.store.scene
        return scene.classifier, scene.rows, scene.fit, self.implied_box.isChecked(), self._omits_working()

    def _create_job(self) -> Job[list[Block]]:
        scene, is_folded = self.store.scene, self._has_counted_errors() and not self.implied_box.isChecked()
        omits_working = self._omits_working()

        def compute_blocks(progress: Progress) -> Iterator[list[Block]]:
            update_time = time.perf_counter()
            blocks = describe_estimate_errors(Results(scene, progress))
            if is_folded:
                yield blocks
                return
            for performance in iterate_performance(scene.classifier, progress):
                if performance.bounds or time.perf_counter() - update_time > MIN_UPDATE_SECONDS:
                    working = (
                        describe_error_working(scene) if performance.bounds and not omits_working else []
                    )
                    yield [*blocks, *describe_performance(performance, brief=True), *working]
                    update_time = time.perf_counter()

        return compute_blocks
