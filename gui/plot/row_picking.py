"""The link between a plot and the row table: the row under the pointer, and marks on the selected rows."""

import numpy as np
from PySide6.QtCore import QPointF

from quadrica.model.plots.feature_space import FeatureSpacePlot
from quadrica.model.plotting.artists import Artist, Markers
lazy from quadrica.model.document.fitting import get_rows
lazy from quadrica.model.plots.layers.rows import find_nearest_row, locate_coordinates
lazy from quadrica.model.plots.pairs import PairsPlot
lazy from quadrica.model.plots.projection_1d import ProjectionPlot

from .canvas import Canvas

ROW_PICK_RADIUS = 5
"""In logical pixels."""
MAX_MARKED_ROWS = 2_000


def pick_row(canvas: Canvas, position: QPointF) -> int | None:
    """Return the index in `Scene.rows` of the row that is drawn at `position`, if any."""
    plot = canvas.axes.plot
    viewport, row = canvas.axes.viewport, None
    pixel, radius = canvas.map_to_pixel(position), ROW_PICK_RADIUS * canvas.devicePixelRatioF()
    if "data" not in plot.view.layers:
        return None
    if isinstance(plot, FeatureSpacePlot):
        if data := plot.projection.shown_data:
            row = find_nearest_row(plot.projection, data, viewport, pixel, radius)
    elif isinstance(plot, ProjectionPlot) and (data := plot.scene.data):
        distances = np.hypot(*(plot.locate_fitted_rows(data, viewport) - pixel).T)
        row = int(distances.argmin()) if distances.min() <= radius else None
    return None if row is None else int(get_rows(plot.scene).fit_indices[row])


def select_row_at(canvas: Canvas, position: QPointF) -> bool:
    """Select the row that is drawn at `position`. Return whether there is one."""
    if (row := pick_row(canvas, position)) is not None:
        canvas.store.select_rows(np.array([row]))
        canvas.store.post_message("Selected a row. The Rows tab lists it under All.")
    return row is not None


def build_selected_rows(canvas: Canvas) -> list[Artist]:
    """Return a mark on each of the first MAX_MARKED_ROWS selected rows, held-out ones included."""
    plot, viewport, indices = canvas.axes.plot, canvas.axes.viewport, canvas.store.selected_rows
    if not len(indices) or not (rows := plot.scene.rows):
        return []
    marked_indices = indices[:MAX_MARKED_ROWS]
    data = rows.get_dataset(plot.scene.features, "all")  # imputed from all rows in the fit
    values, labels = data.values[marked_indices], data.labels[marked_indices]
    if isinstance(plot, PairsPlot):
        pixels = plot.locate_rows(values, marked_indices, plot.arrange_panels(viewport))
    elif isinstance(plot, ProjectionPlot):
        pixels = plot.locate_rows(values, labels, viewport)
    elif isinstance(plot, FeatureSpacePlot) and plot.projection.shown_data:
        projection = plot.projection
        coordinates = projection.project_points(values)[:, : len(projection.axes)]
        coordinates = projection.jitter.offset_rows(coordinates, marked_indices)
        pixels = locate_coordinates(coordinates, labels, data.class_count, viewport)
    else:
        return []
    pixels = pixels[(np.abs(pixels - viewport.half_size) <= viewport.half_size).all(axis=1)]
    style, scale = plot.style, 1.0 if len(indices) < 20 else 0.65
    size, width = 1.15 * scale * style.font_size, 2 * scale * style.line_width
    return [
        Markers(pixels, "square", size, None, colour, edge_width, is_obstacle=False)
        for colour, edge_width in (
            (style.background_colour, 2 * width),
            (style.foreground_colour, width),
        )
    ]
