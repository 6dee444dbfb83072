"""Sliders for the priors and the operating point, in a presentation."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from quadrica.model.document import edits
from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.formatting import format_number
from quadrica.model.reports.slides import abbreviate_name
from quadrica.model.rules.spec import Criterion, OperatingPoint

from ..store import Store
from .controls import ComboBox, Slider, make_label

MAX_PRIOR_SLIDERS = 6
"""With more classes, the sliders are those of the first five and of the selected class."""
STEP_COUNT = 100
CRITERIA = {None: "Least cost", "neyman-pearson": "Fix α", "threshold": "Posterior", "minimax": "Minimax"}


class SlideSliders(QWidget):
    """The operating point is offered for two classes without a reject option."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.priors = [Slider("Prior", STEP_COUNT) for _ in range(MAX_PRIOR_SLIDERS)]
        self.operating_point = Slider("Operating point", STEP_COUNT)
        self.criterion_box = ComboBox("Criterion", CRITERIA.items(), self._set_criterion)
        self._names = [make_label() for _ in self.priors]
        self._rows = [
            (name, slider, make_label())
            for name, slider in zip([*self._names, self.criterion_box], [*self.priors, self.operating_point])
        ]
        grid = QGridLayout(self)
        grid.setColumnStretch(1, 1)
        for row, widgets in enumerate(self._rows):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, row, column)
            widgets[1].valueChanged.connect(partial(self._apply_step, row))
            widgets[1].sliderReleased.connect(store.commit_preview)
        store.subscribe(self, lambda: (store.scene.classifier, store.selected_class), self._update_rows)

    def _get_class_index(self, row: int) -> int:
        return max(row, self.store.selected_class or 0) if row == MAX_PRIOR_SLIDERS - 1 else row

    def _set_criterion(self, criterion: Criterion | None) -> None:
        value = {"neyman-pearson": 0.05, "threshold": 0.5}.get(criterion or "")
        point = OperatingPoint(criterion, value) if criterion else None
        self.store.try_edit(
            "Move operating point", lambda scene: edits.set_rule(scene, operating_point=point)
        )
        self._update_rows()

    def _apply_step(self, row: int, step: int) -> None:
        fraction, is_prior = min(max(step, 1), STEP_COUNT - 1) / STEP_COUNT, row < MAX_PRIOR_SLIDERS

        def edit(scene: Scene) -> Scene:
            if is_prior:
                return edits.slide_prior(scene, self._get_class_index(row), fraction)
            is_threshold = scene.rule.operating_point and scene.rule.operating_point.criterion == "threshold"
            return edits.set_rule(
                scene,
                operating_point=OperatingPoint("threshold" if is_threshold else "neyman-pearson", fraction),
            )

        try:
            self.store.preview_edit("Change prior" if is_prior else "Move operating point", edit)
        except InputError as error:
            self.store.post_message(str(error), is_error=True)
        if not self._rows[row][1].isSliderDown():
            self.store.commit_preview()

    def _show_row(self, row: int, is_visible: bool, value: float | None) -> None:
        _, slider, label = self._rows[row]
        for widget in self._rows[row]:
            widget.setVisible(is_visible)
        slider.set_value(round(STEP_COUNT * (value or 0)))
        label.setText("–" if value is None else format_number(value, 2))
        label.setMinimumWidth(label.fontMetrics().horizontalAdvance("0.000"))

    def _update_rows(self) -> None:
        scene, point = self.store.scene, self.store.scene.rule.operating_point
        for row, (label, slider) in enumerate(zip(self._names, self.priors)):
            index = min(self._get_class_index(row), len(scene.classes) - 1)
            name = scene.names[index]
            label.setText(f"P({abbreviate_name(name)})")
            slider.setAccessibleName(f"Prior of {name}")
            self._show_row(row, row < len(scene.classes), float(scene.classifier.priors[index]))
        self.criterion_box.set_value(point and point.criterion)
        is_offered = len(scene.classes) == 2 and scene.rule.reject_cost is None
        self._show_row(MAX_PRIOR_SLIDERS, is_offered, point.value if point else None)
