"""Driving the real window. Run as a script, it prints its memory before and after many drag frames."""

import math
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QLoggingCategory, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from quadrica.gui.app import make_window
from quadrica.gui.rendering.application import get_application
from quadrica.model.io.scenes.examples import load_example

LEFT = Qt.MouseButton.LeftButton


def open_window(size=(1920, 1080)):
    QLoggingCategory.setFilterRules("default.warning=false")  # the offscreen platform is chatty
    window = make_window(load_example("case5"))
    window.resize(*size)
    window.show()
    get_application().processEvents()
    return window


def show_scene(window, scene, tab=0):
    window.store.open_scene(scene)
    window.answer_tabs.setCurrentIndex(tab)
    for _ in range(20):  # let the background work for the still scene end
        get_application().processEvents()
        time.sleep(0.01)


def measure_frames(step, count):
    """Seconds from each event to the end of the painting that it causes."""
    taken = []
    for k in range(count):
        start = time.perf_counter()
        step(k)
        get_application().processEvents()
        taken.append(time.perf_counter() - start)
    return np.array(taken[count // 10 :])


def drag_widget(widget, start, count, radius=60):
    def step(k):
        QTest.mouseMove(
            widget, start + QPoint(round(radius * math.cos(k / 9)), round(radius * math.sin(k / 9)))
        )

    QTest.mousePress(widget, LEFT, pos=start)
    taken = measure_frames(step, count)
    QTest.mouseRelease(widget, LEFT, pos=start)
    return taken


def drag_mean(window, count=200):
    window.store.select_class(1)
    start = window.plot.map_from_data(window.plot.axes.plot.mean_positions[1]).toPoint()
    seen = set()
    window.store.subscribe(
        window,
        lambda: window.store.scene.classes[1].mean,
        lambda: len(seen) < 9 and seen.add(window.store.scene.classes[1].mean),
    )
    taken = drag_widget(window.plot.viewport(), start, count)
    assert len(seen) == 9, "the mean did not follow"
    return taken


def drag_slider(slider):
    share = slider.value() / slider.maximum()
    values = set()
    slider.valueChanged.connect(values.add)
    taken = drag_widget(
        slider, QPoint(round(8 + share * (slider.width() - 16)), slider.height() // 2), 60, 150
    )
    assert len(values) > 20, "the slider did not follow"
    return taken


def measure_stall(start_work, is_finished=lambda: True, min_seconds=0.0):
    """Return the seconds until the work is finished, and the longest gap between turns of the event loop."""
    times, timer = [time.perf_counter()], QTimer(interval=1)
    timer.timeout.connect(lambda: times.append(time.perf_counter()))
    timer.start()
    start_work()
    get_application().processEvents()
    while not is_finished():
        get_application().processEvents()
        time.sleep(0.001)
    seconds = time.perf_counter() - times[0]
    while time.perf_counter() < times[0] + seconds + min_seconds:
        get_application().processEvents()
        time.sleep(0.001)
    return seconds, np.diff([*times, time.perf_counter()]).max()


def change_cases(window):
    """Return the duration and the longest stall (6, 2) of a change to each case."""

    def press_key(key):
        window.activateWindow()  # no window manager gives the keys back after a progress dialog
        get_application().processEvents()
        QTest.keyClicks(window.plot, key)

    window.plot.setFocus()
    results = [measure_stall(partial(press_key, key), min_seconds=1) for key in "123465"]
    assert window.store.history.step_count == 6, "the case did not follow"
    return np.array(results)


def _get_memory_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20


if __name__ == "__main__":
    opened = open_window()
    drag_mean(opened, 500)
    before = _get_memory_megabytes()
    drag_mean(opened, int(sys.argv[1]))
    print(before, _get_memory_megabytes())
