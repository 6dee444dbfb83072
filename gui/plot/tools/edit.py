"""The tool of plots in which a position stands for a value, such as a point of the ROC curve."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from quadrica.model.arrays import Floats
from quadrica.model.errors import InputError

from .base import Tool


class EditTool(Tool):
    """A press or drag anywhere previews `Plot.edit_scene`, and the release commits it."""

    def _preview_edit(self, point: Floats) -> None:
        try:
            label, scene = self.canvas.axes.plot.edit_scene(self.store.committed_scene, point)
            self.store.preview_edit(label, lambda _: scene)
        except InputError as error:
            self.store.post_message(str(error), is_error=True)

    def press(self, event: QMouseEvent) -> bool:
        self._viewport = self.canvas.axes.viewport  # limits that follow the edit must not feed back into it
        self.drag(event)
        return True

    def drag(self, event: QMouseEvent) -> None:
        self._preview_edit(self._viewport.to_data(self.canvas.map_to_pixel(event.position())))

    def release(self) -> None:
        self.store.commit_preview()

    def nudge(self, offset: Floats, pans: bool) -> None:
        axes = self.canvas.axes
        if offset[0] and (point := axes.plot.edit_position) is not None:
            step = (
                np.sign(offset[0])
                * max(abs(offset[0]) / axes.viewport.width, 0.01)
                * axes.viewport.limits.spans[0]
            )
            self._preview_edit(np.array([point + step, 0]))
            self.store.commit_preview()

    def hover(self, position: QPointF | None) -> str:
        if position is None:
            return ""
        self.canvas.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        return self.canvas.axes.plot.hint if self.canvas.axes.plot.edit_position is not None else ""
