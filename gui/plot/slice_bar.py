"""Controls for three or more features: the two axes, the projection and the slice's position."""

from contextlib import suppress

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from quadrica.model.document import edits
from quadrica.model.document.point_names import format_point_name
from quadrica.model.errors import InputError
from quadrica.model.geometry.viewport import Viewport, validate_view_limits

from ..store import Store
from ..theme import Role, em_to_pixels
from ..widgets.buffered_table import ValueCell
from ..widgets.controls import ComboBox, Slider, make_button, make_label
from ..widgets.layouts import make_column, make_row, wrap_layout

VISIBLE_ROW_COUNT, SLIDER_STEP_COUNT = 3, 400
PLOT_DIMENSIONS = frozendict(regions=2, surface=2, space=3)
"""The number of features that each plot of the feature space can show."""
PROJECTIONS = {"slice": "Slice", "marginal": "Marginal", "fisher": "Fisher plane"}


class _CoordinateRow(QWidget):
    """Edits one hidden coordinate of the selected point, or of the slice if no point is selected."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.feature, self.span = store, 0, (0.0, 1.0)
        self.name, self.slider = make_label(), Slider("Hidden coordinate", SLIDER_STEP_COUNT)
        self.name.setFixedWidth(em_to_pixels(self, 9))
        self.name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.cell = ValueCell(store, "Hidden coordinate", self._get_value, self._set_coordinate)
        self.slider.valueChanged.connect(self._apply_slider_step)
        self.slider.sliderReleased.connect(store.commit_preview)
        self.setLayout(make_row(self.name, self.slider, self.cell))

    def _get_value(self) -> float:
        return sum(self.store.projection.slice.through[self.feature : self.feature + 1])

    def show_feature(self, feature: int) -> None:
        """Bind the row to the feature with index `feature`."""
        self.feature, classes, name = (
            feature,
            self.store.projection.model.classes,
            self.store.scene.features[feature],
        )
        half_width = 3 * np.array(
            [covariance.standard_deviations[feature] for covariance in classes.covariances]
        )
        self.span = (
            float((classes.means[:, feature] - half_width).min()),
            float((classes.means[:, feature] + half_width).max()),
        )
        self.name.setText(
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, self.name.width())
        )
        self.slider.setAccessibleName(name)
        fraction = (self._get_value() - self.span[0]) / ((self.span[1] - self.span[0]) or 1)
        self.slider.set_value(round(SLIDER_STEP_COUNT * min(max(fraction, 0), 1)))
        self.cell.viewport().update()

    def _apply_slider_step(self, step: int) -> None:
        with suppress(InputError):
            track = Viewport(validate_view_limits((*self.span, 0, 1)), SLIDER_STEP_COUNT, 1)
            self._set_coordinate(
                float(track.snap_to_grid(track.to_data((step, 0)))[0]), not self.slider.isSliderDown()
            )

    def _set_coordinate(self, value: float, is_final: bool) -> None:
        store, index = self.store, self.store.view.point
        point = list(store.projection.slice.through if index is None else store.scene.points[index])
        point[self.feature] = value
        if index is None:
            store.set_view(through=tuple(point))
            return
        store.preview_edit("Move point", lambda scene: edits.move_point(scene, index, point))
        if is_final:
            store.commit_preview()


class SliceBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.projection = ComboBox(
            "How the other features are treated", PROJECTIONS.items(), self._set_projection
        )
        self.axes = [
            ComboBox(
                name, [], lambda feature, axis_index=axis_index: self._set_axis(axis_index, feature)
            ).make_expanding()
            for axis_index, name in enumerate(("Horizontal axis", "Vertical axis"))
        ]
        # Three rows of controls serve any number of features.
        self.coordinates = [_CoordinateRow(store) for _ in range(VISIBLE_ROW_COUNT)]
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.setPageStep(VISIBLE_ROW_COUNT)
        self.scroll_bar.setAccessibleName("Hidden features")
        self.scroll_bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroll_bar.valueChanged.connect(self._update_coordinates)
        self.hint = make_label(role=Role.PlaceholderText, word_wrap=True)
        self.detach_button = make_button(
            "Leave the point", self._deselect_point, "Deselect the point, and move only the slice"
        )
        sliders = make_row(make_column(*self.coordinates, spacing=2), self.scroll_bar)
        self._point_controls = wrap_layout(make_row(self.hint, self.detach_button))
        self.slice_controls = wrap_layout(make_column(sliders, self._point_controls, spacing=2))
        self._axis_controls = wrap_layout(
            make_row(make_label("Across"), self.axes[0], make_label("Up"), self.axes[1])
        )
        choices = make_row(self.projection, self._axis_controls)
        choices.setStretch(1, 1)
        choices.addStretch()
        self.setLayout(make_column(choices, self.slice_controls, margin=6))
        store.subscribe(self, lambda: store.scene.features, self._update_features)
        store.subscribe(
            self,
            lambda: (
                store.scene.features,
                store.scene.names,
                store.view.axes,
                store.view.projection,
                store.view.point,
            ),
            self._update_view_controls,
        )
        store.subscribe(
            self,
            lambda: (
                store.projection.kind == "slice" and (store.projection.slice, store.committed_scene.classes)
            ),
            self._update_coordinates,
        )
        store.subscribe(self, self._is_unused, lambda: self.setHidden(self._is_unused()))

    def _update_features(self) -> None:
        for combo_box in self.axes:
            combo_box.set_options(enumerate(self.store.scene.features))

    def _is_unused(self) -> bool:
        view, feature_count = self.store.view, len(self.store.scene.features)
        return not any(
            view.shows_plot(name) and feature_count > count for name, count in PLOT_DIMENSIONS.items()
        )

    def _update_view_controls(self) -> None:
        view, hidden = self.store.view, len(self.store.scene.features) - 2
        self.projection.set_value(view.projection)
        for combo_box, axis in zip(self.axes, view.axes):
            combo_box.set_value(axis)
        self._axis_controls.setVisible(view.projection != "fisher")
        self.slice_controls.setVisible(view.projection == "slice")
        self.scroll_bar.setMaximum(max(0, hidden - VISIBLE_ROW_COUNT))
        self.scroll_bar.setVisible(hidden > VISIBLE_ROW_COUNT)
        self._point_controls.setVisible(view.point is not None)
        if view.point is not None:
            name = format_point_name(self.store.scene, view.point)
            self.hint.setText(f"Sliding moves point {name}, and the slice with it.")
        self._update_coordinates()

    def _update_coordinates(self) -> None:
        if self.store.projection.kind == "slice":
            hidden = [
                index for index in range(len(self.store.scene.features)) if index not in self.store.view.axes
            ]
            visible_features = hidden[self.scroll_bar.value() :][:VISIBLE_ROW_COUNT]
            for index, coordinate in enumerate(self.coordinates):
                coordinate.setVisible(index < len(visible_features))
                if index < len(visible_features):
                    coordinate.show_feature(visible_features[index])

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_bar.event(event)

    def _deselect_point(self) -> None:
        if (index := self.store.view.point) is not None:
            pairs = zip(self.store.scene.points[index], self.store.projection.slice.through)
            self.store.set_view(
                point=None, through=tuple(default if value is None else value for value, default in pairs)
            )

    def _set_projection(self, projection: str) -> None:
        if "fisher" in (projection, self.store.view.projection):
            self.store.set_view(projection=projection, limits=None, equal_axes=None)
        else:
            self.store.set_view(projection=projection)

    def _set_axis(self, axis_index: int, feature: int) -> None:
        axes = list(self.store.view.axes)
        if axes[1 - axis_index] == feature:
            axes.reverse()
        axes[axis_index] = feature
        self.store.set_view(axes=tuple(axes), limits=None, equal_axes=None)
