"""Draws the manual's pictures again: ./run uv run docs/make_pictures.py"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from quadrica.gui.app import make_window
from quadrica.gui.rendering.application import get_application
from quadrica.main import main
from quadrica.model.io.scenes.examples import load_example

PICTURES = Path(__file__).parent / "pictures"
FIGURES = {
    "paper.png": "case5 --preset paper --shade posterior --dpi 110",
    "grey.png": "two-thresholds --preset grey --dpi 110",
    "motion.gif": "line --to parabola --to ellipse --frames 70 --size 800x450",
}
SCREENSHOTS = (
    ("window", "case5", 0),
    ("rules", "rules-disagree", 2),
    ("roc", "neyman-pearson", 2),
    ("data", "heights", 3),
)
"""The name, example and answer tab of each."""


def save_screenshot(widget: QWidget, name: str) -> None:
    loop = QEventLoop()
    QTimer.singleShot(2000, loop.quit)  # time for the background work
    loop.exec()
    widget.grab().save(str(PICTURES / f"{name}.png"))


def draw_pictures() -> None:
    get_application(headless=True)
    window = make_window(load_example("case5"))
    window.resize(1366, 768)
    window.show()
    for name, scene, tab in SCREENSHOTS:
        window.documents.open_example(scene)
        window.answer_tabs.setCurrentIndex(tab)
        save_screenshot(window, name)
    window.lectures.present_lecture()
    window.presentation.showNormal()
    get_application().processEvents()
    window.presentation.resize(1366, 768)
    window.presentation.turn_pages(7)
    window.presentation.toggle_answers()
    save_screenshot(window.presentation, "lecture")
    window.close()
    for name, options in FIGURES.items():
        scene, *rest = options.split()
        main(["export", scene, str(PICTURES / name), *rest])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        os.environ.update(XDG_CONFIG_HOME=settings, XDG_DATA_HOME=settings)
        draw_pictures()
