"""The benchmarks of the window: frame times and memory."""

import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import dragging
import numpy as np
import peers
import problems
from problems import CASE5
from timing import measure_interleaved, measure_seconds, print_row, print_section

from quadrica.model.document import edits
from quadrica.model.document.edits import replace_rows
from quadrica.model.document.fitting import select_best_view
from quadrica.model.document.view import View
from quadrica.model.io.scenes.examples import load_example

HERE = Path(__file__).parent


def benchmark_window(directory):
    print_section("Window: one frame at 1920×1080, from mouse event to painted")
    window = dragging.open_window()

    def measure_frames(scene, tab=0, count=40):
        dragging.show_scene(window, scene, tab)
        return dragging.drag_mean(window, count)

    def make_frame_timer(scene, tab=0):
        return lambda: np.median(measure_frames(scene, tab))

    def make_peer_timer(resolution, count, **options):
        name = peers.build_redraw_function(resolution, **options)
        return lambda: np.median([measure_seconds(name) for _ in range(count)])

    def compare(name, actual, peer="the case 5 frame", reference=None, **goal):
        durations = measure_interleaved(actual, reference or make_frame_timer(CASE5), rounds=7)
        print_row(name, durations[0], peer, durations[1], **goal)

    def compare_with_peer(name, scene, tab=0, goal=4):
        compare(
            name,
            make_frame_timer(scene, tab),
            "scikit-learn, 100×100 grid",
            make_peer_timer(100, 9),
            faster=goal,
        )
        durations = measure_frames(scene, tab, 200)
        print_row(
            "Its 95th percentile", np.percentile(durations, 95), "its median", np.median(durations), within=2
        )

    def measure_slider(scene):
        dragging.show_scene(window, scene)
        return np.median(dragging.drag_slider(window.plot_panel.slice_bar.coordinates[0].slider))

    def measure_pan(scene):
        dragging.show_scene(window, scene, 3)
        corner = dragging.QPoint(*window.plot.axes.area[:2]) + dragging.QPoint(80, 80)
        return np.median(dragging.drag_widget(window.plot.viewport(), corner, 40))

    def measure_at_size(*size):
        window.resize(*size)
        return make_frame_timer(CASE5)()

    compare_with_peer("Drag a mean, case 5", CASE5, goal=8)
    compare(
        "Drag a mean, case 5",
        make_frame_timer(CASE5),
        "scikit-learn, 1440×1440 grid",
        make_peer_timer(1440, 1),
        faster=30,
    )
    compare(
        "Drag a mean, case 5",
        make_frame_timer(CASE5),
        "100×100, swapping only its regions",
        make_peer_timer(100, 9, keep_axes=True),
        faster=3,
    )
    for tab, name in enumerate(("Points", "Boundaries", "Error", "Data")):
        compare_with_peer(f"100 test points, {name} tab", problems.add_random_points(CASE5, 100), tab)
    compare("General cost table", make_frame_timer(edits.set_costs(CASE5, problems.GENERAL_COSTS)), within=2)
    for shade in ("posterior", "density"):
        compare(f"Shading by {shade}", make_frame_timer(replace(CASE5, view=View(shade=shade))), within=2)
    compare("Comparing two rules", make_frame_timer(replace(CASE5, view=View(compare="linear"))))
    compare("One feature", make_frame_timer(load_example("two-thresholds")))
    for features, goal in ((30, 2), (256, None)):
        scene = problems.build_random_scene(3, features)
        compare(f"{features} features", make_frame_timer(scene), within=goal)
        compare(f"{features} features, slider", partial(measure_slider, scene), within=goal)
    for rows, goal in ((1_000, None), (100_000, 1.5), (1_000_000, None)):
        scene = select_best_view(problems.fit_sample(problems.build_random_scene(3, 5), rows))
        empty = make_frame_timer(replace(replace_rows(scene, None), view=scene.view), 3)
        compare(
            f"{rows:,} rows of 5 features",
            make_frame_timer(scene, 3),
            "the same with no rows",
            empty,
            within=goal,
        )
        compare("The same, panning", partial(measure_pan, scene), within=2)
    for points in (1_000, 10_000):
        compare(f"{points:,} test points", make_frame_timer(problems.add_random_points(CASE5, points)))
    for classes in (10, 32):
        compare(f"{classes} classes", make_frame_timer(problems.build_random_scene(classes)), within=2)
    for features in (26, 256):
        scenes = [problems.build_random_scene(3, features, seed) for seed in range(5)]
        print_row(
            f"Open a scene of {features} features",
            np.median(dragging.measure_frames(lambda k, item=scenes: window.store.open_scene(item[k]), 5)),
        )
    for classes, features in ((6, 26), (64, 256)):
        dragging.show_scene(window, problems.build_random_scene(classes, features))
        seconds, stall = dragging.change_cases(window).max(axis=0)
        print_row(f"The slowest change of case, {classes} classes of {features} features", seconds)
        print_row("Its longest stall", stall, "the budget", 0.1, within=1)
    compare(
        "A 3840×2160 window",
        partial(measure_at_size, 3840, 2160),
        reference=partial(measure_at_size, 1920, 1080),
    )
    window.store.open_scene(CASE5)
    window.close()


def benchmark_memory(directory):
    print_section("Window: memory")
    before, after = map(
        float, subprocess.check_output([sys.executable, HERE / "dragging.py", "10000"]).split()
    )
    print_row("Open at 1920×1080", before, "the budget", 250, within=1, unit="MB")
    print_row("After 10,000 drag frames", after, "before them", before, within=1.05, unit="MB")
