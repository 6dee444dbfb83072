"""The Play button and the scrubber, which move the plots from the pinned scene to the current one."""

import time
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from quadrica.model.document.motion import Transition, build_pinned_start
from quadrica.model.errors import InputError
from quadrica.model.plotting.projection import follow_curves
lazy from quadrica.model.reports.changing_values import ValueFormatter, list_value_formatters

from ..store import Store
from ..theme import Role
from ..widgets.controls import Slider, make_button, make_label
from ..widgets.layouts import make_row
lazy from ..state.playback import Frame

DURATION_SECONDS = 3.0
FRAME_MILLISECONDS = 16
STEP_COUNT = 200


class PlayBar(QWidget):
    """It is visible only while a scene is pinned. Playing is not an edit.

    Args:
        plots: The widget that contains this bar and the plots. A frame is shown only while the focus stays
            in it, since an editor elsewhere would commit the values of the frame.
    """

    def __init__(self, store: Store, plots: QWidget) -> None:
        super().__init__(plots)
        self.store, self._plots = store, plots
        self._transition: Transition | None = None
        self._formatters: list[ValueFormatter] = []
        self._problem, self._start_time = "", 0.0
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance_frame)
        self.button = make_button("Pause", self.toggle_playing, "Play from the pinned scene to this one (G)")
        self.button.setMinimumWidth(self.button.sizeHint().width())
        self.slider = Slider("Position between the pinned scene and this one", STEP_COUNT)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the plot keeps its keys
        self.slider.valueChanged.connect(self._show_slider_frame)
        self.slider.sliderPressed.connect(self._show_slider_frame)
        self.slider.sliderReleased.connect(self._show_slider_frame)
        self.label = make_label(role=Role.PlaceholderText)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = make_row(self.button, self.slider, self.label)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.setStretch(1, 2)
        layout.setStretch(2, 3)
        self.setLayout(layout)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._stop_for_editor)
        store.subscribe(
            self, lambda: store.committed_scene.pinned and store.committed_scene, self._build_transition
        )
        store.subscribe(self, lambda: store.frame, self._update_controls)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def _build_transition(self) -> None:
        scene, self._transition = self.store.committed_scene, None
        try:
            transition = Transition(build_pinned_start(scene), scene)
            self._formatters = list_value_formatters([transition.interpolate_scene(0), scene])
        except InputError as error:
            self._problem = str(error)
        else:
            self._transition = transition if self._formatters else None
            self._problem = "" if self._formatters else "Change anything, then play from the pinned scene."
        for widget in (self.button, self.slider):
            widget.setEnabled(self._transition is not None)
        self.setVisible(scene.pinned is not None)
        self._update_controls()

    def _update_controls(self) -> None:
        frame = self.store.frame
        if not (frame and frame.is_moving):
            self._timer.stop()
        self.button.setText("Pause" if self.is_playing else "Play")
        self.slider.set_value(round(STEP_COUNT * frame.fraction) if frame else STEP_COUNT)
        scene = frame.scene if frame else self.store.committed_scene
        text = self._problem or "    ".join(format_value(scene) for format_value in self._formatters)
        self.label.setToolTip(self._problem)
        self.label.setText(
            self.label.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.label.width())
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_controls()

    def _stop_for_editor(self, _: QWidget | None, widget: QWidget | None) -> None:
        if widget and widget.window() is self.window() and not self._plots.isAncestorOf(widget):
            self.store.show_frame(None)

    def _begin_motion(self) -> None:
        """Commit any edit, move the focus to the plot, and make room for the curves of one feature."""
        store = self.store
        if store.frame:
            return
        store.commit_pending_edit()
        if not self._plots.isAncestorOf(self.window().focusWidget() or self.window()):
            self._plots.setFocus()
        if self._transition and (limits := store.view.limits):
            fitted = follow_curves(self._transition.start, store.view).limits
            if fitted and fitted.y1 > limits.y1:
                store.set_view(limits=fitted)

    def show_fraction(self, fraction: float, *, is_moving: bool) -> None:
        """Show the motion at `fraction`, from 0 to 1. At 1 the store shows its own scene again."""
        self._begin_motion()
        if self._transition is None or fraction >= 1:
            self.store.show_frame(None)
        else:
            scene = self._transition.interpolate_scene(fraction)
            self.store.show_frame(Frame(self._transition.start, scene, fraction, is_moving))

    def _show_slider_frame(self) -> None:
        self._timer.stop()
        self.show_fraction(self.slider.value() / STEP_COUNT, is_moving=self.slider.isSliderDown())

    def _advance_frame(self) -> None:
        fraction = (time.perf_counter() - self._start_time) / DURATION_SECONDS
        self.show_fraction(fraction if self.isVisible() else 1, is_moving=True)

    def toggle_playing(self) -> None:
        """Play from the pinned scene or from a paused frame, or pause."""
        frame = self.store.frame
        if frame and self.is_playing:
            self.store.show_frame(replace(frame, is_moving=False))
            return
        self._begin_motion()
        if self._transition is None:
            self.store.post_message(self._problem)
            return
        fraction = frame.fraction if frame else 0
        self._start_time = time.perf_counter() - fraction * DURATION_SECONDS
        self._timer.start()
        self.show_fraction(fraction, is_moving=True)
