"""The benchmarks of exports, and of whole command-line processes."""

import itertools
import os
from functools import partial
from pathlib import Path

import numpy as np
import peers
import problems
from problems import CASE5
from timing import compare_calls, measure_process, print_row, print_section

from quadrica.gui.rendering.application import get_application
from quadrica.gui.rendering.export import build_figure, export_figure, render_image
from quadrica.model.cache import Cache
from quadrica.model.document import edits
from quadrica.model.io.scenes.scene_file import save_scene
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.page import build_page
from quadrica.model.plotting.style import Style

HERE = Path(__file__).parent
QUADRICA = ("-m", "quadrica.main")
EXECUTE = "import os, sys; os.execv(sys.argv[1], sys.argv[1:])"
FIRST_FRAME = """
import os
from quadrica.gui.rendering.application import get_application
get_application()
from quadrica.gui.plot.canvas import Canvas
from quadrica.main import main
paint = Canvas.paintEvent
Canvas.paintEvent = lambda *arguments: (paint(*arguments), os._exit(0))
main([])
"""
EMPTY_PLOT = """
import os
os.environ["QT_QPA_PLATFORM"] = "offscreen"
import pyqtgraph
pyqtgraph.plot().grab()
os._exit(0)
"""


def benchmark_exports(directory):
    print_section("Export of case 5 at 1920×1080")
    get_application()
    for kind in ("png", "svg", "pdf"):
        path, shifts = directory / f"figure.{kind}", itertools.count(0, 0.01)

        def actual(path=path, shifts=shifts):
            scene = edits.set_mean(CASE5, 0, [3 + next(shifts), 2])  # a new scene, so that nothing is reused
            export_figure(scene, build_page(), path)

        times = compare_calls(actual, partial(peers.export_grid_figure, path, (1750, 850)))
        print_row(kind.upper(), times[0], "matplotlib, from a grid as fine", times[1], faster=2)
    redraw = partial(_redraw_plots, caches=[Cache() for _ in range(6)], shifts=itertools.count(0, 0.001))
    six, one = compare_calls(partial(redraw, 6), partial(redraw, 1))
    print_row("Six region plots of 640×540 in one figure", six, "one such plot", one, within=6)


def _redraw_plots(count, caches, shifts):
    scene, page = (
        edits.set_mean(CASE5, 0, [3 + next(shifts), 2]),
        build_page(size=(640 * min(count, 3), 540 * (1 + count // 4))),
    )
    plots = [create_plot("regions", scene, scene.view, Style(13), cache) for cache in caches[:count]]
    return render_image(build_figure(plots, page))


def _compare_commands(*commands, rounds=3):
    """The median seconds and megabytes of each command. The median discards a cold first run."""
    return np.median([[measure_process(*command) for command in commands] for _ in range(rounds)], axis=0)


def _benchmark_short_commands(directory):
    peer = "a scikit-learn and matplotlib script"
    for kind in ("png", "svg", "pdf"):
        commands = {f"`export case5 out.{kind}`": (*QUADRICA, "export", "case5", directory / f"out.{kind}")}
        if kind == "png":
            commands["Launch to the first painted frame"] = ("-c", FIRST_FRAME)
            commands["Launch of an empty pyqtgraph plot"] = ("-c", EMPTY_PLOT)
            commands["`report case5`"] = (*QUADRICA, "report", "case5")
        script, *times = _compare_commands(
            (HERE / "peers.py", directory / f"peer.{kind}"), *commands.values()
        )[:, 0]
        for name, seconds in zip(commands, times):
            print_row(name, seconds, peer, script, faster=4 if name.startswith("Launch") else 2)
    for name, arguments in (
        ("`report case5 --html out.html`", ("report", "case5", "--html", directory / "out.html")),
        ("`learning-curve case5`", ("learning-curve", "case5")),
        ("`export lecture out.pdf`, a deck's hand-out", ("export", "lecture", directory / "handout.pdf")),
    ):
        print_row(name, _compare_commands((*QUADRICA, *arguments))[0, 0])


def _benchmark_reports(directory):
    """RELEASE_PYTHON may name the interpreter of an environment that has version 1, to compare with it."""
    release_python, path = os.environ.get("RELEASE_PYTHON"), directory / "big.json"
    command = (*QUADRICA, "report", path)
    save_scene(problems.build_random_scene(32), path)
    actual, reference = _compare_commands(command, (*QUADRICA, "report", "case5"))[:, 0]
    name = "`report`, 32 classes of 2 features"
    print_row(name, actual, "`report case5`", reference, within=4)
    if release_python:
        actual, reference = _compare_commands(command, ("-c", EXECUTE, release_python, *command))[:, 0]
        print_row(name, actual, "version 1", reference, faster=3)
    for features, overlap, name, budget in (
        (26, 0, "26 features", None),
        (256, 0, "256 features", 3),
        (256, 0.825, "256 features that overlap (error 0.27)", 73 / 5),
    ):
        save_scene(problems.build_random_scene(3, features, overlap=overlap), path)
        seconds, peer = _compare_commands(command)[0, 0], "the budget" if budget else ""
        print_row(f"`report`, 3 classes of {name}", seconds, peer, budget, within=1)


def _benchmark_reports_with_costs(directory):
    path = directory / "costs.json"
    command = (*QUADRICA, "report", path)
    for classes, features, cost in ((3, 3, 0.2), (3, 4, 0.6), (4, 3, 0.01), (4, 4, 0.2)):
        save_scene(problems.build_random_scene(classes, features), path)
        actual, reference = _compare_commands((*command, "--reject-cost", cost), command)[:, 0]
        name = f"`report --reject-cost {cost}`, {classes} classes of {features} features"
        print_row(name, actual, "without rejection", reference, within=3)
    costs = str(problems.build_random_costs(30))
    for features in (2, 3):
        save_scene(problems.build_random_scene(30, features), path)
        actual, reference = _compare_commands((*command, "--costs", costs), command)[:, 0]
        name = f"`report`, 30 classes of {features} features with a general cost table"
        print_row(name, actual, "without costs", reference, within=5)


def _benchmark_table_commands(directory):
    small, scene, out = directory / "1000.csv", directory / "fitted.json", directory / "out.csv"
    peer = "pandas and scikit-learn"
    for rows in (1_000, 100_000, 1_000_000):
        problems.build_table(rows).to_csv(path := directory / f"{rows}.csv", index=False)
        actual, reference = _compare_commands((*QUADRICA, "fit", path), ("-c", peers.FIT_AND_SCORE, path))
        print_row(f"`fit`, {rows:,} rows", actual[0], peer, reference[0], faster=3 if rows == 10**6 else 2)
        print_row("Its peak memory", actual[1], peer, reference[1], within=1, unit="MB")
        if path == small:
            measure_process(*QUADRICA, "fit", small, "-o", scene)
        actual, reference = _compare_commands(
            (*QUADRICA, "classify", scene, path, "-o", out),
            ("-c", peers.CLASSIFY, small, path, directory / "peer.csv"),
            rounds=1 if rows == 10**6 else 3,
        )
        print_row(f"`classify`, {rows:,} rows", actual[0], peer, reference[0], faster=2)


def benchmark_commands(directory):
    print_section("Command line: the whole process")
    _benchmark_short_commands(directory)
    _benchmark_reports(directory)
    _benchmark_reports_with_costs(directory)
    _benchmark_table_commands(directory)
