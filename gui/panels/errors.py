"""The Error tab: the errors counted on the rows, and the integrated error of each rule."""

import time
from collections.abc import Iterator

from PySide6.QtWidgets import QCheckBox, QWidget

from quadrica.model.analysis.performance import iterate_performance
from quadrica.model.analysis.results import Results
from quadrica.model.document.assumed_covariance import has_assumed_covariance
from quadrica.model.progress import Progress
from quadrica.model.reports.blocks import Block
from quadrica.model.reports.estimation import has_few_points
from quadrica.model.reports.report import ASSUMED_COVARIANCE_WARNING, describe_estimate_errors
from quadrica.model.rules.families import RULE_TITLES
lazy from quadrica.model.analysis.error_terms import has_scalar_form
lazy from quadrica.model.reports.performance import OPTIONAL_RULES, describe_comparisons, describe_rule_error
lazy from quadrica.model.reports.study.data_errors import describe_class_rates
lazy from quadrica.model.reports.study.held_out import describe_held_out_rows
lazy from quadrica.model.reports.working.error_steps import describe_error_working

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
        options = self.implied_box.isChecked(), self._omits_working(), self._get_optional_rule()
        return scene.classifier, scene.rows, scene.fit, has_assumed_covariance(scene), options

    def _get_optional_rule(self) -> str | None:
        """Return the compared rule if the table lists it only on request."""
        return self.store.view.compare if self.store.view.compare in OPTIONAL_RULES else None

    def _create_job(self) -> Job[list[Block]]:
        scene, is_folded = self.store.scene, self._has_counted_errors() and not self.implied_box.isChecked()
        omits_working, compared_rule = self._omits_working(), self._get_optional_rule()

        def compute_blocks(progress: Progress) -> Iterator[list[Block]]:
            update_time = time.perf_counter()
            results = Results(scene, progress)
            if has_assumed_covariance(scene):
                yield [*describe_rule_error(results.model, results.own_error), ASSUMED_COVARIANCE_WARNING]
                return
            # The Data tab has the error of the estimate from a sample.
            blocks = (describe_held_out_rows if scene.has_sample else describe_estimate_errors)(results)
            if scene.is_fitted and len(scene.names) > 2 and not has_few_points(scene):
                yield blocks  # the AUC of each class is slow
                blocks = [*blocks, *describe_class_rates(results)]
            if is_folded:
                yield blocks
                return
            for performance in iterate_performance(scene.classifier, progress):
                if performance.bounds or time.perf_counter() - update_time > MIN_UPDATE_SECONDS:
                    working = (
                        describe_error_working(scene) if performance.bounds and not omits_working else []
                    )
                    yield [
                        *blocks,
                        *describe_rule_error(results.model, performance.rates[results.model.rule]),
                        *describe_comparisons(performance, brief=True, compared_rule=compared_rule),
                        *working,
                    ]
                    update_time = time.perf_counter()

        return compute_blocks
