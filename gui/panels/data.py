"""The Data tab: how the classes were fitted, the comparison of the cases, and the classical statistics."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from quadrica.model.analysis.results import Results
from quadrica.model.data.rows import EXCLUDED
from quadrica.model.document import edits
from quadrica.model.document.fit import FitState
from quadrica.model.estimation.estimator import DIVISORS, Estimator
from quadrica.model.formatting import format_count, format_list, quote_text
from quadrica.model.progress import Progress
from quadrica.model.reports.blocks import Block, Paragraph
from quadrica.model.reports.estimation import describe_estimate, describe_estimation_steps, has_few_points
from quadrica.model.reports.study.statistics import (
    describe_assumptions,
    describe_canonical_analysis,
    describe_feature_tests,
)
from quadrica.model.stats.cases import CASES, Case
lazy from quadrica.model.analysis.validation import cross_validate_case
lazy from quadrica.model.estimation.validation.cross_validation import Validation
lazy from quadrica.model.reports.study.case_comparison import describe_case_comparison
lazy from quadrica.model.reports.study.data_errors import describe_data_errors, describe_validated_error
lazy from quadrica.model.reports.study.held_out import describe_test_error

from ..controllers.fitting import choose_from_data, refit_scene, switch_case
from ..store import Store
from ..tasks.runner import Job
from ..theme import Role
from ..widgets.buffered_table import ValueCell
from ..widgets.controls import ComboBox, make_button, make_label
from ..widgets.copying import make_copy_button
from ..widgets.layouts import make_column, make_row, wrap_layout
from ..widgets.live_report import LiveReport
from .sample_controls import SampleControls

FIT_STATE_TEXTS = {
    FitState.TYPED: "The classes are the truth, and these rows a sample of them.",
    FitState.FITTED: "The classes are fitted to these rows.",
    FitState.MODIFIED: "The classes were modified after fitting.",
    FitState.DETACHED: "These rows are a sample of classes that were fitted to others.",
}
STALE_SAMPLE_TEXT = "These rows were not drawn from the classes as they are now."


SECTIONS: frozendict[str, Callable[[Results], list[Block]] | None] = frozendict(
    {
        "Cases": None,
        "Features": describe_feature_tests,
        "Canonical": describe_canonical_analysis,
        "Assumptions": describe_assumptions,
    }
)
"""What the report of fitted classes can show."""


class DataPanel(QWidget):
    """`commands` maps the text of each button to one of the window's table commands."""

    def __init__(self, store: Store, commands: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self.store = store
        self._validations: tuple[object, dict[Case, Validation | None]] = (None, {})
        self.summary_label, self.state_label = make_label(word_wrap=True), make_label(word_wrap=True)
        self.divisor = ComboBox(
            "Divisor of the covariances",
            DIVISORS.items(),
            lambda divisor: self._set_estimator(divisor=divisor),
        )
        self.shrinkage, self.pooling = map(self._make_weight_cell, ("shrinkage", "pooling"))
        self.choose_button = make_button(
            "Auto…", lambda: choose_from_data(self, store), "Choose settings or features from the rows"
        )
        self.section = ComboBox("Part of the analysis", zip(SECTIONS, SECTIONS), lambda _: store.notify())
        self._pooling_controls = wrap_layout(
            make_row(make_label("Pooling"), self.pooling, None, self.choose_button)
        )
        self._weight_controls = wrap_layout(
            make_row(make_label("Shrinkage"), self.shrinkage, self._pooling_controls, None)
        )
        self._section_controls = wrap_layout(make_row(make_label("Show"), self.section.make_expanding()))
        self._copy_button = make_copy_button(self, store, "analysis")
        self.refit_button = make_button(
            "Refit",
            lambda: refit_scene(self, store, store.scene.case, store.scene.fit.estimator),
            "Fit the classes to the rows",
        )
        remove = make_button(
            "Remove",
            lambda: store.try_edit("Remove data", lambda scene: edits.replace_rows(scene, None)),
            "Remove the data",
        )
        self.report = LiveReport(
            store, "Errors counted on data", self._get_inputs, self._create_job, lambda: not store.scene.data
        )
        self.report.report_view.link_clicked.connect(lambda case: switch_case(self, store, case))
        settings = make_row(make_label("Divisor"), self.divisor, None, self.refit_button, self._copy_button)
        self._sample_controls = SampleControls(store)
        self._fit_controls = wrap_layout(
            make_column(
                make_row(self.summary_label, remove),
                self.state_label,
                self._sample_controls,
                settings,
                self._weight_controls,
                self._section_controls,
            )
        )
        controls = make_row(
            *(make_button(text, command) for text, command in commands.items()), None, spacing=3
        )
        self.setLayout(make_column(controls, self._fit_controls, self.report, margin=6))
        store.subscribe(
            self,
            lambda: (store.scene.rows, store.scene.fit),
            self._update_controls,
        )

    def _make_weight_cell(self, name: str) -> ValueCell:
        return ValueCell(
            self.store,
            name.capitalize(),
            lambda: getattr(self.store.scene.fit.estimator, name),
            lambda weight, is_final: self._set_estimator(**{name: weight}) if is_final else None,
        )

    def _set_estimator(self, **changes: float | str) -> None:
        estimator = Estimator(**{**vars(self.store.scene.fit.estimator), **changes})
        if self.store.scene.is_fitted:
            refit_scene(self, self.store, self.store.scene.case, estimator)
        else:
            self.store.try_edit(
                "Change the estimator",
                lambda scene: replace(scene, fit=replace(scene.fit, estimator=estimator)),
            )
        self._update_controls()

    def _update_controls(self) -> None:
        scene = self.store.scene
        self._fit_controls.setVisible(bool(scene.data))
        if (rows := scene.rows) and scene.data:
            counts = {
                "unusable": rows.origin.skipped_count,
                "test": len(scene.test_data or ()),
                "excluded": int(rows.has_flag(EXCLUDED).sum()),
            }
            others = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
            summary = f"{rows.origin.name}: {format_count(len(scene.data), 'row')}"
            self.summary_label.setText(f"{summary}, besides {others}" if others else summary)
        is_stale = bool(rows and scene.has_sample and rows.origin.seed is None)
        self.state_label.setText(STALE_SAMPLE_TEXT if is_stale else FIT_STATE_TEXTS[scene.fit.state])
        self.state_label.setForegroundRole(
            Role.BrightText if is_stale or scene.fit.state == FitState.MODIFIED else Role.PlaceholderText
        )
        self._sample_controls.setVisible(scene.has_sample)
        self.refit_button.setText("Adopt" if scene.has_sample else "Refit")
        self.refit_button.setToolTip("Replace the classes with their estimate from the rows")
        self.divisor.set_value(scene.fit.estimator.divisor)
        has_statistics, is_exercise = Results(scene).has_statistics, has_few_points(scene)
        has_weights = bool(scene.fit.estimator.shrinkage or scene.fit.estimator.pooling)
        self.refit_button.setVisible(not (is_exercise and scene.is_fitted))
        self._copy_button.setVisible(has_statistics)
        self._weight_controls.setVisible(has_weights or not is_exercise)
        self._pooling_controls.setVisible(has_statistics)
        self._section_controls.setVisible(has_statistics and not is_exercise)
        self.shrinkage.viewport().update()
        self.pooling.viewport().update()

    def _get_inputs(self) -> object:
        scene = self.store.scene
        return bool(scene.rows) and (scene.rows, scene.fit, scene.case, scene.classifier, self.section.value)

    def _create_job(self) -> Job[list[Block]]:
        scene, model = self.store.scene, self.store.projection.model
        if not (data := scene.data):
            message = "Drop a table on the window to fit classes to it, type a few points, or draw a sample."
            return lambda _: [[Paragraph(message, "muted")]]
        if has_few_points(scene) and Results(scene).has_statistics:
            return lambda _: [describe_estimation_steps(scene)]
        if Results(scene).has_statistics and (describe_section := SECTIONS[str(self.section.value)]):
            return lambda progress: [describe_section(Results(scene, progress))]
        # The table of cases does not depend on the classes, so it is cached across a drag.
        if self._validations[0] != (inputs := (data, scene.fit.estimator, scene.rule, model.priors.tolist())):
            self._validations = inputs, {}
        validations = self._validations[1]

        def compute_blocks(progress: Progress) -> Iterator[list[Block]]:
            results = Results(scene, progress)
            if scene.is_fitted:  # the Error tab has the tables
                error_blocks = [*describe_test_error(results), *describe_validated_error(results)]
            elif scene.has_sample:
                error_blocks = [*describe_estimate(results), *describe_data_errors(results)]
            else:
                error_blocks = [item for item in describe_data_errors(results) if isinstance(item, Paragraph)]
            steps = describe_estimation_steps(scene)
            if empty_names := [
                quote_text(name) for name, count in zip(scene.names, data.moments.counts) if not count
            ]:
                names = format_list(empty_names)
                message = f"No rows belong to {names}, so no case can be fitted. Remove it first."
                yield [Paragraph(message, "warning"), *error_blocks]
                return
            if scene.fit.automatic:  # leave-one-out after a choice would flatter every case
                yield [*error_blocks, *steps]
                return
            yield [*error_blocks, *describe_case_comparison(scene, validations), *steps]
            for case in [case for case in CASES if case not in validations]:
                validations[case] = cross_validate_case(scene, case, progress)
                yield [*error_blocks, *describe_case_comparison(scene, validations), *steps]

        return compute_blocks
