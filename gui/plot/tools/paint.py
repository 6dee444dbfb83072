"""The tool that paints rows onto a plane, and drags them."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from quadrica.model.arrays import Floats
from quadrica.model.data.levels import Levels
from quadrica.model.errors import InputError
lazy from quadrica.model.document import row_edits

from ...state.document import Edit
from ...store import Store
from ..canvas import Canvas
from ..row_picking import pick_row
from .navigation import NavigationTool

STROKE_SPACING = 14
"""The logical pixels between the rows of one stroke."""
MAX_PAINTED_CELLS = 1_000_000
"""With more values than this, the fit could not follow the pointer."""


def explain_painting_obstacle(store: Store) -> str | None:
    """Return why no row can be painted or dragged in the current view, if so."""
    rows, view = store.scene.rows, store.view
    if len(store.scene.features) == 1:
        return "Painting needs a plane. Add a second feature first."
    if rows and rows.values.size > MAX_PAINTED_CELLS:
        return f"The fit cannot follow the pointer with over {MAX_PAINTED_CELLS:,} values. Use fewer rows."
    if "regions" not in (view.plot, view.beside):
        return "Rows are painted on the Regions plot. Choose that plot."
    if store.projection.kind in ("slice", "fisher"):
        return "Rows can be dragged only on a marginal. Choose Marginal under the plot."
    return None


class PaintTool(NavigationTool):
    """A press on a row drags it. Elsewhere, it starts a stroke of rows of the selected class."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._row: int | None = None
        self._levels: tuple[Levels, ...] = ()
        self._stroke: list[Floats] = []
        self._last_position = QPointF()
        store = self.store
        store.subscribe(canvas, lambda: store.is_painting, self._update_cursor)

    def _update_cursor(self) -> None:
        if self.store.is_painting:
            self.canvas.viewport().setCursor(Qt.CursorShape.CrossCursor)
        else:
            self.canvas.viewport().unsetCursor()

    def _get_point(self, position: QPointF) -> Floats:
        """Return the coordinates (2,) for a row at `position`: on a discrete axis, the nearest level."""
        viewport = self.canvas.axes.viewport
        point = viewport.snap_to_grid(viewport.to_data(self.canvas.map_to_pixel(position)))
        for axis, levels in enumerate(self._levels):
            # Horizontal strokes also make a discrete feature, which must not confine the next stroke.
            if levels and (self._row is not None or all(level.is_integer() for level in levels)):
                point[axis] = levels[np.abs(point[axis] - levels).argmin()]
        return point

    def _preview_edit(self, label: str, edit: Edit) -> None:
        try:
            self.store.preview_edit(label, edit)
        except InputError as error:
            self.store.post_message(str(error), is_error=True)

    def _extend_stroke(self, position: QPointF) -> None:
        self._last_position = position
        self._stroke.append(self._get_point(position))
        values = np.empty((len(self._stroke), 2))
        values[:, self.store.projection.axes] = self._stroke
        edit = partial(row_edits.add_rows, values=values, class_index=self.store.selected_class or 0)
        self._preview_edit("Paint rows", edit)

    def press(self, event: QMouseEvent) -> bool:
        if obstacle := explain_painting_obstacle(self.store):
            self.store.post_message(obstacle, is_error=True)
            return False
        self._row, self._stroke = pick_row(self.canvas, event.position()), []
        self._levels = self.canvas.axes.plot.axis_levels
        if self._row is not None:
            self.store.select_rows(np.array([self._row]))
        elif self.store.projection.drops_features:
            self.store.post_message(
                "A new row would lack the hidden features. Drag a row, or keep 2 features."
            )
            return False
        else:
            self._extend_stroke(event.position())
        return True

    def drag(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._row is not None:
            axes, point = self.store.projection.axes, self._get_point(position)
            self._preview_edit(
                "Move row", partial(row_edits.move_row, row=self._row, axes=axes, position=point)
            )
        elif np.hypot(
            *(position - self._last_position).toTuple()
        ) >= STROKE_SPACING and self.canvas.get_logical_area().contains(position):
            self._extend_stroke(position)

    def release(self) -> None:
        self.store.commit_preview()

    def hover(self, position: QPointF | None) -> str:
        is_on_row = position is not None and pick_row(self.canvas, position) is not None
        self.canvas.viewport().setCursor(
            Qt.CursorShape.SizeAllCursor if is_on_row else Qt.CursorShape.CrossCursor
        )
        return "Drag to move this row" if is_on_row else ""
