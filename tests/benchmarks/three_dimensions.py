"""The surface and space plots, beside matplotlib's `plot_surface`."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from dragging import drag_mean, drag_widget, open_window, show_scene
from PySide6.QtCore import QPoint
from timing import compare_processes, measure_interleaved, print_row, print_section

from quadrica.model.document import edits
from quadrica.model.io.scenes.examples import load_example

FRAME_COUNT = 30
MATPLOTLIB_SCRIPT = """
import sys
import matplotlib
matplotlib.use("agg")
import matplotlib.pyplot as plt
import numpy as np

means = np.array([[3.0, 2], [5, 4], [2, 5]])
covariances = np.array([[[1, -1], [-1, 2]], [[1, -1], [-1, 7]], [[0.5, 0.5], [0.5, 3]]])
figure = plt.figure(figsize=(19.2, 10.8), dpi=100)
axes = figure.add_subplot(projection="3d")

def build_surface():
    x, y = np.meshgrid(np.linspace(0, 8, 100), np.linspace(-3, 11, 100))
    offsets = np.dstack([x, y])[:, :, None] - means
    squares = np.einsum("xyki,kij,xykj->xyk", offsets, np.linalg.inv(covariances), offsets)
    densities = np.exp(-squares / 2) / np.sqrt(np.linalg.det(covariances)) / (6 * np.pi)
    colours = np.array([[0.1, 0.4, 0.8], [0.1, 0.6, 0.5], [0.8, 0.3, 0.1]])[densities.argmax(axis=2)]
    z = densities.max(axis=2)
    return axes.plot_surface(x, y, z, facecolors=colours, rcount=100, ccount=100, linewidth=0)

surface = build_surface()
if __name__ == "__main__":
    figure.savefig(sys.argv[1])
"""


def benchmark_three_dimensions(directory):
    """Print the section. Each frame is timed from the mouse event to the end of its painting."""
    print_section("Three dimensions")
    window, peer = open_window(), {"__name__": "peer"}
    exec(MATPLOTLIB_SCRIPT, peer)

    def open_plots(scene, **view):
        show_scene(window, replace(scene, view=replace(scene.view, **view)))

    def time_rotation():
        return np.median(drag_widget(window.plot.viewport(), QPoint(400, 400), FRAME_COUNT))

    def time_mean_drag():
        return np.mean(drag_mean(window, FRAME_COUNT))  # a median would omit the second plot's frames

    def time_peer(*, rebuilds):
        peer["figure"].set_size_inches(*(length / 100 for length in peer_size))
        start = time.perf_counter()
        if rebuilds:
            peer["surface"].remove()
            peer["surface"] = peer["build_surface"]()
        else:
            peer["axes"].view_init(30, peer["axes"].azim + 3)
        peer["figure"].canvas.draw()
        return time.perf_counter() - start

    case5 = load_example("case5")
    open_plots(case5, plot="surface")
    peer_size = window.plot.size().toTuple()
    actual, reference = measure_interleaved(time_rotation, lambda: time_peer(rebuilds=False), rounds=3)
    print_row(
        "Rotate `surface`, case 5, 1920×1080", actual, "matplotlib rotates 100×100", reference, faster=3
    )

    open_plots(case5, plot="surface", translucent=True)
    actual, reference = measure_interleaved(time_rotation, lambda: time_peer(rebuilds=False), rounds=3)
    print_row("Rotate `surface`, translucent", actual, "matplotlib rotates 100×100", reference, faster=3)

    open_plots(case5, beside="surface")
    peer_size = window.plot_panel.plots.second.size().toTuple()
    actual, reference = measure_interleaved(time_mean_drag, lambda: time_peer(rebuilds=True), rounds=3)
    print_row(
        "Drag a mean, `surface` beside the regions",
        actual,
        "matplotlib rebuilds 100×100",
        reference,
        faster=8,
    )

    solid = edits.add_features(case5)
    for index, mean in enumerate([(3, 2, 0), (5, 4, 2), (2, 5, -1)]):
        solid = edits.set_mean(solid, index, mean)
    actual, reference = measure_interleaved(
        lambda: open_plots(solid, plot="space") or time_rotation(),
        lambda: open_plots(case5) or time_mean_drag(),
        rounds=3,
    )
    print_row("Rotate `space`, three classes", actual, "the plain drag frame", reference, within=3)
    window.hide()

    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "surface.png"
        actual, reference = compare_processes(
            ("-m", "quadrica.main", "export", "case5", path, "--plot", "surface"),
            ("-c", MATPLOTLIB_SCRIPT, path),
            rounds=5,
        )
    print_row(
        "`export --plot surface`, the whole process", actual[0], "a matplotlib script", reference[0], faster=2
    )
