"""Starts the window."""

import gc
import importlib
import signal
import sys
import traceback
from collections.abc import Callable
from functools import cache
from importlib import resources
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMessageBox

from quadrica.model.document.scene import Scene
from quadrica.model.progress import Progress
from quadrica.model.reports.digits import DIGIT_COUNTS, set_digit_count

from .rendering.application import Application
from .rendering.application import get_application as get_application
from .tasks.runner import TaskRunner
lazy from .main_window import MainWindow
lazy from .theme import apply_saved_theme

PRELOAD_DELAY_MILLISECONDS = 300
PRELOADED_MODULES = (
    "quadrica.model.reports.sections",
    "quadrica.model.api.fitting",
    "quadrica.model.api.figure_options",
    "quadrica.model.plots.lecture",
    "scipy.special",
)


@cache
def _load_window_class() -> type[MainWindow]:
    """Import the window's modules, and exempt their objects from garbage collection.

    A full collection stops every thread, and would spend most of its time on those objects.
    """
    window_class = MainWindow
    gc.freeze()
    return window_class


def make_window(scene: Scene, path: Path | None = None) -> MainWindow:
    """Style the application, and return a hidden window for `scene`, which was read from `path`."""
    application = get_application()
    # A frame releases the GIL hundreds of times, and waits this long for a busy worker after each.
    sys.setswitchinterval(0.0002)
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resources.files("quadrica.resources") / "icon.svg")))
    application.styleHints().colorSchemeChanged.connect(apply_saved_theme)
    apply_saved_theme()
    saved_count = str(QSettings().value("digits"))
    set_digit_count(int(saved_count) if saved_count in map(str, DIGIT_COUNTS) else None)
    return _load_window_class()(scene, path)


def preload_modules(window: MainWindow) -> None:
    """Import in the background what the first frame does not need, so that no command waits for it."""

    def import_modules(progress: Progress) -> tuple[()]:
        for name in PRELOADED_MODULES:
            progress(0)
            importlib.import_module(name)
        gc.freeze()
        return ()

    TaskRunner(window).submit(import_modules)


def show_fatal_error(message: str) -> None:
    """Show `message`, which a process without a terminal would otherwise lose as it exits."""
    get_application()
    box = QMessageBox(QMessageBox.Icon.Critical, "Quadrica", message.strip().removeprefix("quadrica: "))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def install_exception_handler(window: MainWindow) -> None:
    """Make an uncaught exception show a message box, and leave the scene open."""
    is_showing = False

    def handle_exception(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        nonlocal is_showing
        traceback.print_exception(kind, error, trace)
        if not is_showing:  # an exception in a paint event recurs on every frame
            is_showing = True
            QTimer.singleShot(
                0, window, lambda: show_message("".join(traceback.format_exception(kind, error, trace)))
            )

    def show_message(details: str) -> None:
        nonlocal is_showing
        window.store.cancel_preview()
        text = "Something went wrong inside Quadrica. Your scene is still open, and you can save it."
        box = QMessageBox(QMessageBox.Icon.Critical, "Quadrica", text, parent=window)
        box.setDetailedText(details)
        box.exec()
        is_showing = False

    sys.excepthook = handle_exception


def launch(
    scene: Scene, path: Path | None, table: Path | None, on_start: Callable[[MainWindow], None] | None = None
) -> int:
    """Show `scene`, import the file `table` and call `on_start` if given, and run the event loop.

    Return the exit status.
    """
    window = make_window(scene, path)
    install_exception_handler(window)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C exits at once; the recovery file keeps unsaved work
    if window.height() > 0.9 * window.screen().availableSize().height():
        window.showMaximized()
    else:
        window.show()

    def open_initial_documents() -> None:
        if table:
            window.documents.open_file(table)
        window.offer_recoveries()
        if on_start:
            on_start(window)

    def open_requested_file(requested_path: Path) -> None:
        # Cocoa also reports the program and its arguments as files.
        if requested_path.resolve() not in {Path(argument).resolve() for argument in sys.argv}:
            window.documents.open_file(requested_path)

    if isinstance(application := get_application(), Application):
        application.file_open_requested.connect(open_requested_file, Qt.ConnectionType.QueuedConnection)
    QTimer.singleShot(50, window, open_initial_documents)
    QTimer.singleShot(PRELOAD_DELAY_MILLISECONDS, window, lambda: preload_modules(window))
    return application.exec()
