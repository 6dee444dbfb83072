"""The benchmarks of Play and of exported animations."""

from dataclasses import replace

import numpy as np
from commands import QUADRICA
from dragging import drag_mean, measure_frames, open_window, show_scene
from timing import measure_interleaved, measure_process, print_row, print_section

from quadrica.model.io.scenes.examples import load_example

FUNC_ANIMATION = """
import sys
import numpy as np
import matplotlib; matplotlib.use("agg")
import matplotlib.pyplot as plt
from matplotlib.animation import FuncAnimation
from scipy.stats import multivariate_normal
means = [[3, 2], [5, 4], [2, 5]]
start = np.array([[1, 0.7], [0.7, 2]])
end = np.array([[[1, -1], [-1, 2]], [[1, -1], [-1, 7]], [[0.5, 0.5], [0.5, 3]]])
x, y = np.meshgrid(np.linspace(-13, 20, 400), np.linspace(-3, 11, 400))
figure, axes = plt.subplots(figsize=(12.8, 7.2), dpi=100)
def draw_frame(fraction):
    matrices = start + fraction * (end - start)
    scores = [multivariate_normal(*pair).logpdf(np.dstack([x, y])) for pair in zip(means, matrices)]
    axes.clear()
    axes.contourf(x, y, np.argmax(scores, axis=0), levels=[-0.5, 0.5, 1.5, 2.5])
    axes.scatter(*np.transpose(means))
    axes.set_title(f"{fraction:.2f}")
FuncAnimation(figure, draw_frame, np.linspace(0, 1, 60)).save(sys.argv[1], writer="pillow", fps=20)
"""


def _compare_play_with_drag():
    window, scene = open_window(), load_example("case5")

    def measure_play():
        show_scene(window, replace(scene, pinned=load_example("case3")))
        play_bar = window.plot_panel.plots.play_bar
        return np.median(
            measure_frames(lambda index: play_bar.show_fraction(index / 180, is_moving=True), 180)
        )

    def measure_drag():
        show_scene(window, scene)
        return np.median(drag_mean(window, 180))

    times = measure_interleaved(measure_play, measure_drag, rounds=3)
    window.hide()
    return times


def benchmark_motion(directory):
    print_section("Motion from case 3 to case 5")
    play_seconds, drag_seconds = _compare_play_with_drag()
    print_row("A frame of Play", play_seconds, "the plain drag frame", drag_seconds, within=1.5)
    command = (*QUADRICA, "export", "case3", directory / "motion.gif", "--to", "case5")
    seconds, megabytes = measure_process(*command)
    peer_seconds, _ = measure_process("-c", FUNC_ANIMATION, directory / "peer.gif")
    print_row("A 60-frame GIF at 1280×720", seconds, "FuncAnimation, 400×400 grid", peer_seconds, faster=4)
    _, long_megabytes = measure_process(*command, "--frames", 240)
    print_row("Peak memory of 240 frames", long_megabytes, "60 frames", megabytes, within=1.1, unit="MB")
