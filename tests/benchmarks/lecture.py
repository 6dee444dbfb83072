"""Turning the pages of the built-in lecture, each for the first time."""

import time
from functools import partial

import numpy as np
from dragging import drag_mean, open_window
from timing import print_row, print_section

from quadrica.gui.rendering.application import get_application


def benchmark_lecture(_):
    print_section("Lecture")
    window = open_window()
    frame = np.median(drag_mean(window))
    window.lectures.present_lecture()
    presentation = window.presentation
    presentation.showNormal()
    presentation.resize(1920, 1080)

    def measure_change(change):
        """Seconds until the text is typeset and painted."""
        start = time.perf_counter()
        change()
        get_application().processEvents()
        while presentation.slide.text.isVisible() and not presentation.slide.text.is_finished:
            time.sleep(0.001)
            get_application().processEvents()
        get_application().processEvents()
        return time.perf_counter() - start

    measure_change(lambda: None)
    turns, steps = [], []
    for _ in presentation.pages[1:]:
        turns.append(measure_change(partial(presentation.turn_pages, 1)))
        while presentation.slide.hides_answers:
            steps.append(measure_change(presentation.step_forward))
    for name, seconds in (("Turn a page", turns), ("Reveal a step", steps)):
        print_row(f"{name}: median", np.median(seconds), "the plain drag frame", frame, within=10)
        print_row(f"{name}: slowest", max(seconds), "the plain drag frame", frame, within=10)
    window.store.history.mark_saved()
    window.close()
