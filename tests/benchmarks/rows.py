"""The pairs plot, and the row table with a million rows."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from dragging import drag_mean, measure_frames, measure_stall, open_window, show_scene
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay
from timing import compare_calls, print_row, print_section

from quadrica.gui.rendering.application import get_application
from quadrica.gui.rendering.export import build_figure, render_image
from quadrica.model.data.dataset import Dataset
from quadrica.model.data.origin import Origin
from quadrica.model.data.rows import create_rows
from quadrica.model.document.fitting import create_fitted_scene
from quadrica.model.document.view import View
from quadrica.model.estimation.estimator import Estimator
from quadrica.model.estimation.procedure import Procedure
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.page import build_page
from quadrica.model.stats.cases import FULL


def _draw_rows(row_count, feature_count):
    generator = np.random.default_rng(0)
    labels = generator.integers(3, size=row_count).astype(np.uint8)
    values = generator.normal(size=(row_count, feature_count)) * (1 + labels[:, None] / 2)
    return np.asfortranarray(values + 2 * generator.normal(size=(3, feature_count))[labels]), labels


def _fit_scene(values, labels):
    features = tuple(f"x{index + 1}" for index in range(values.shape[1]))
    return create_fitted_scene(
        create_rows(Dataset(values, labels, 3), features, Origin()), "abc", Procedure(FULL, Estimator())
    )


def _benchmark_pairs():
    """Both sides fit, and then draw 15 panels with their rows into 1920×1080 pixels."""
    (values, labels), page = _draw_rows(1_000, 6), build_page()

    def draw_with_quadrica():
        scene = replace(_fit_scene(values, labels), view=View(plot="pairs"))
        render_image(build_figure(create_view_plots(scene, page.get_style(is_vector=False)), page))

    def draw_with_matplotlib():
        figure = Figure((page.width / 100, page.height / 100), dpi=100)
        grid = figure.add_gridspec(5, 5)
        for x, y in combinations(range(6), 2):
            axes, points = figure.add_subplot(grid[y - 1, x]), values[:, [x, y]]
            model = QuadraticDiscriminantAnalysis().fit(points, labels)
            DecisionBoundaryDisplay.from_estimator(model, points, response_method="predict", ax=axes)
            axes.scatter(*points.T, c=labels, s=6)
        FigureCanvasAgg(figure).draw()

    actual, reference = compare_calls(draw_with_quadrica, draw_with_matplotlib)
    print_row(
        "`pairs`, 6 features, 1,000 rows", actual, "a grid of `DecisionBoundaryDisplay`", reference, faster=10
    )


def _wait_for_listing(panel, start_work):
    return measure_stall(start_work, lambda: panel.task.is_finished)


def _benchmark_row_table():
    window = open_window()
    drag_seconds = np.median(drag_mean(window))
    show_scene(window, _fit_scene(*_draw_rows(1_000_000, 2)))
    panel, table = window.rows_panel, window.rows_panel.table
    opening_seconds, _ = _wait_for_listing(panel, lambda: window.answer_tabs.setCurrentWidget(panel))
    print_row("Row table, a million rows: leave-one-out and typicality", opening_seconds)
    bar, header = table.verticalScrollBar(), table.horizontalHeader()
    for name, step in (("a wheel notch", 3), ("a whole page", 9_973)):
        seconds = measure_frames(lambda _, step=step: bar.setValue(bar.value() + step), 100)
        print_row(f"… scrolling by {name}", np.median(seconds), "a plain drag frame", drag_seconds, within=2)
    position = QPoint(header.sectionViewportPosition(3) + 20, 8)
    seconds, stall = _wait_for_listing(
        panel, lambda: QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=position)
    )
    assert table.sort_order[0] == "posterior"
    print_row("… sorting by posterior, in the background", seconds)
    print_row("… the longest stall of the window meanwhile", stall)
    window.close()


def benchmark_rows(directory):
    """Print the section."""
    print_section("Pairs and rows")
    get_application()
    _benchmark_pairs()
    _benchmark_row_table()
