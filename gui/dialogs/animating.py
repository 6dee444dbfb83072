"""The export dialog, extended with the formats and settings of an animation."""

from PySide6.QtWidgets import QFormLayout, QWidget

from quadrica.model.api.animations import ANIMATION_FORMATS
from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.limits import MAX_FRAMES
from quadrica.model.plots.animation import (
    DEFAULT_FRAME_COUNT,
    DEFAULT_ORBIT_FRAME_COUNT,
    FRAMES_PER_SECOND,
    Animation,
    has_camera,
)
from quadrica.model.plotting.plot import Plot

from ..rendering.animation import check_animation_output
from ..widgets.controls import ComboBox, SpinBox, set_optional_text
from .exporting import FORMAT_TITLES, ExportDialog

ANIMATION_TITLES = {"gif": "GIF (animation)", "mp4": "MP4 (video)"}


def _list_motions(scene: Scene) -> list[tuple[bool, str]]:
    """Return the available pairs of `is_orbit` and a title."""
    motions = [(False, "From the pinned scene")] if scene.pinned else []
    return [*motions, (True, "Orbit")] if has_camera(scene.view) else motions


class AnimationExportDialog(ExportDialog):
    """The rows Motion and Frames appear only while the format is an animation."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.format_box.set_options((FORMAT_TITLES | ANIMATION_TITLES).items())
        self.format_box.currentIndexChanged.connect(self._schedule_preview)
        self.motion_box = ComboBox("Motion", [], lambda _: self._reset_frame_count())
        self.frame_count = SpinBox("Frames", 2, MAX_FRAMES, DEFAULT_FRAME_COUNT)
        self.frame_count.setSuffix(f" at {FRAMES_PER_SECOND} a second")
        self._motions: list[tuple[bool, str]] = []
        self._form = self.findChildren(QFormLayout)[0]
        self._form.insertRow(2, "Motion", self.motion_box)
        self._form.insertRow(3, "Frames", self.frame_count)
        self.setTabOrder(self.format_box, self.motion_box)
        self.setTabOrder(self.motion_box, self.frame_count)

    @property
    def is_animation(self) -> bool:
        return self.format_box.value in ANIMATION_FORMATS

    def build_animation(self) -> Animation:
        """Return the chosen animation, or raise InputError if it cannot be exported."""
        if not self._motions:
            raise InputError(
                "Nothing moves. Pin the boundary (P) and change the scene, or choose a 3-D plot to orbit."
            )
        check_animation_output(str(self.format_box.value), self.page)
        is_orbit = bool(self.motion_box.value)
        return Animation([self.scene], is_orbit=is_orbit, frame_count=self.frame_count.value())

    def _reset_frame_count(self) -> None:
        self.frame_count.setValue(DEFAULT_ORBIT_FRAME_COUNT if self.motion_box.value else DEFAULT_FRAME_COUNT)
        self._schedule_preview()

    def set_plots(self, plots: list[Plot]) -> None:
        if (motions := _list_motions(plots[0].scene)) != self._motions:
            self._motions = motions
            self.motion_box.set_options(motions)
            if motions:
                self._reset_frame_count()
        super().set_plots(plots)

    def _update_preview(self) -> None:
        super()._update_preview()
        for widget in (self.motion_box, self.frame_count):
            self._form.setRowVisible(widget, self.is_animation and bool(self._motions))
        if self._plots and self.is_animation and self.save_button.isEnabled():
            try:
                self.build_animation()
            except InputError as error:
                set_optional_text(self.problem_label, str(error))
                self.save_button.setEnabled(False)
