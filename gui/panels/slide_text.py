"""The panels and the revealed steps of a slide, which are typeset in the background."""

from dataclasses import replace

from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from quadrica.model.progress import Progress
from quadrica.model.reports.blocks import Block
from quadrica.model.reports.exact_forms import use_exact_forms
from quadrica.model.reports.slides import describe_slide
from quadrica.model.reports.writers.text import format_text

from ..store import Store
from ..tasks.latest import LatestTask
from ..tasks.runner import Job
from ..widgets.typeset_text import get_text_frame, render_text

_LAYOUT_EVENTS = (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.FontChange, QEvent.Type.PaletteChange)


class SlideText(QWidget):
    """Shows the first `step_count` steps, and the panels with answers only if `has_answers`."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.step_count, self.has_answers = store, 0, True
        self.setAccessibleName("Steps and numbers")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._task: LatestTask[tuple[object, str, QImage]] = LatestTask(
            self, store, self._get_inputs, self._create_job
        )
        self._task.changed.connect(self._show_result)

    @property
    def is_finished(self) -> bool:
        """Whether the image describes the current scene and step."""
        return self._task.is_finished

    def _get_inputs(self) -> object:
        if not self.isVisible():
            return None
        store, view = self.store, self.store.view
        scene, frame = store.scene, get_text_frame(self, has_height=True)
        content = scene.classifier, scene.points, scene.note, view.point, view.compare, view.panels
        return (
            store.document,
            content,
            self.step_count,
            self.has_answers,
            store.is_previewing,
            store.digit_count,
            frame,
        )

    def _create_job(self) -> Job[tuple[object, str, QImage]]:
        store, step_count, has_answers = self.store, self.step_count, self.has_answers
        scene, frame = replace(store.scene, view=store.view), get_text_frame(self, has_height=True)
        document, is_previewing = store.document, store.is_previewing

        def render_steps(progress: Progress) -> list[tuple[object, str, QImage]]:
            with use_exact_forms(not is_previewing):
                steps = describe_slide(scene, step_count, has_answers, progress)
            blocks: list[Block] = [block for step in steps for block in step]
            return [(document, format_text(blocks).strip(), render_text(steps, frame))]

        return render_steps

    def _show_result(self) -> None:
        if self._task.value:
            self.setAccessibleDescription(self._task.value[1])
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() in _LAYOUT_EVENTS and self.isVisible():
            self.store.notify()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._task.value and self._task.value[0] is self.store.document:  # not the previous page's
            with QPainter(self) as painter:
                painter.drawImage(0, 0, self._task.value[2])
