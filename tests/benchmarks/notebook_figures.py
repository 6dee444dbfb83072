"""Figures from Python, beside scikit-learn's DecisionBoundaryDisplay."""

from functools import partial

import numpy as np
import peers
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.inspection import DecisionBoundaryDisplay
from timing import compare_calls, compare_processes, print_row, print_section

import quadrica

FIRST_FIGURE = 'import quadrica; quadrica.plot_scene("case5")._repr_png_()'
PEER_FIRST_FIGURE = """
import io
import matplotlib.pyplot as plt, numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay
plt.switch_backend("agg")
y = np.repeat([0, 1, 2], 200)
X = np.random.default_rng(0).normal(size=(600, 2)) * (1 + y[:, None]) + y[:, None]
model = QuadraticDiscriminantAnalysis().fit(X, y)
DecisionBoundaryDisplay.from_estimator(model, X, response_method="predict").figure_.savefig(io.BytesIO())
"""


def _draw_figure(size, draw_regions):
    figure = Figure(figsize=np.divide(size, 100), dpi=100)
    canvas = FigureCanvasAgg(figure)
    draw_regions(ax=figure.add_subplot())
    canvas.draw()


def _draw_peer_regions(model, X, ax):
    """The grid has one resolution for both axes, so the longer side of `ax` sets it."""
    resolution = round(max(ax.bbox.size))
    DecisionBoundaryDisplay.from_estimator(
        model, X, grid_resolution=resolution, response_method="predict", ax=ax
    )


def benchmark_notebook(directory):
    print_section("Notebook")
    model, X = peers.fit_qda()
    # At 640×480, matplotlib's empty axes alone take over a third of the peer's time.
    for size, goal in (((1920, 1080), 5), ((640, 480), None)):
        actual, reference = compare_calls(
            partial(_draw_figure, size, partial(quadrica.plot_scene, model)),
            partial(_draw_figure, size, partial(_draw_peer_regions, model, X)),
        )
        work = f"`plot_scene(…, ax=ax)` and drawing it, {size[0]}×{size[1]}"
        print_row(work, actual, "`DecisionBoundaryDisplay`, as fine as the pixels", reference, faster=goal)
    actual, reference = compare_calls(
        partial(_draw_figure, (640, 480), partial(quadrica.plot_scene, model)),
        partial(_draw_figure, (640, 480), lambda ax: None),
    )
    print_row("The same at 640×480", actual, "matplotlib's empty axes", reference)
    (actual, _), (reference, _) = compare_processes(["-c", FIRST_FIGURE], ["-c", PEER_FIRST_FIGURE])
    print_row(
        "`import quadrica` and the first figure", actual, "scikit-learn, matplotlib", reference, faster=2
    )
