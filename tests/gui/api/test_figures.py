import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from quadrica import InputError, plot_scene
from quadrica.main import main

THREADS_SCRIPT = """
import threading, quadrica
barrier, images = threading.Barrier(4), []
def render():
    barrier.wait()
    images.append(quadrica.plot_scene("heights", size=(400, 300))._repr_png_())
threads = [threading.Thread(target=render) for _ in range(4)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
assert len(images) == 4 and len(set(images)) == 1
quadrica.plot_scene("heights").save("figure.pdf")
"""


def run_without_display(script, directory):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=directory, env=environment, capture_output=True, timeout=120
    )
    assert (run.returncode, run.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("scene", "options", "arguments"),
    [
        ("case5", {"view": (-5, 9, -2, 8), "layers": ["regions"]}, "--view=-5,9,-2,8 --layers regions"),
        ("numerical", {"axes": (0, 2), "through": [0, 1, 0]}, "--axes x1,x3 --through 0,1,0"),
        ("circle", {"priors": [0.2, 0.8], "beside": "roc"}, "--priors 0.2,0.8 --beside roc"),
        ("case5", {"plot": "surface", "camera": (40, 30)}, "--plot surface --camera 40,30"),
        ("case5", {"no_answers": True, "title": "Q"}, "--no-answers --title Q"),
    ],
)
@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_python_values_give_the_file_of_the_command(qapp, tmp_path, scene, options, arguments, suffix):
    actual, expected = tmp_path / f"actual.{suffix}", tmp_path / f"expected.{suffix}"
    plot_scene(scene, size=(640, 400), **options).save(str(actual))
    assert main(["export", scene, str(expected), "--size", "640x400", *arguments.split()]) == 0
    assert actual.read_bytes() == expected.read_bytes()


def test_figure_shows_itself(qapp):
    figure = plot_scene("case5", size="640x400")
    assert repr(figure) == "<Figure: regions, 640×400 pixels>"
    assert QImage.fromData(figure._repr_png_()).size().toTuple() == (640, 400)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colour": "red"}, 'no option "colour"'),
        ({"plot": "pie"}, 'no plot "pie"'),
        ({"shade": "dark"}, 'no shade "dark"'),
        ({"preset": "poster"}, 'no preset "poster"'),
        ({"layers": 3}, "list of names"),
        ({"axes": (0, 2)}, "no feature index 2"),
        ({"size": (30, 30)}, "no room"),
        ({"plot": "likelihood"}, "needs 1 feature"),
        ({"ax": [1, 2]}, "one 2-D matplotlib Axes"),
    ],
)
def test_invalid_option_raises_at_the_call(qapp, options, message):
    with pytest.raises(InputError, match=message):
        plot_scene("case5", **options)


def test_threads_make_the_first_render_together_without_a_display(tmp_path):
    run_without_display(THREADS_SCRIPT, tmp_path)


def test_libraries_are_imported_only_on_demand(tmp_path):
    script = """
import sys, quadrica
assert not {"numpy", "PySide6"} & set(sys.modules)
from quadrica import *
assert not {"PySide6", "matplotlib"} & set(sys.modules)
from matplotlib.figure import Figure
figure = Figure()
plot_scene(Classifier([[0], [1]], [[[1]], [[2]]]), ax=figure.subplots())
figure.savefig("figure.png")
assert not {"PySide6", "sklearn"} & set(sys.modules)
"""
    run_without_display(script, tmp_path)
