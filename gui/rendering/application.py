"""Starts Qt on demand, with or without a display."""

import atexit
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
lazy from concurrent.futures import Future

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_LOCK = threading.RLock()


class Application(QApplication):
    """The application of the window."""

    file_open_requested = Signal(Path)
    """macOS passes a file from the Finder or the Dock in an event, and not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_open_requested.emit(Path(event.file()))
            return True
        return super().event(event)


def _needs_offscreen_platform() -> bool:
    """Windows and macOS need no display, and only their native plug-ins supply the system font."""
    if sys.platform == "darwin":  # Cocoa aborts outside the main thread
        return threading.current_thread() is not threading.main_thread()
    return sys.platform != "win32"


def get_application(*, headless: bool = False) -> QApplication:
    """Return the QApplication, creating it on the first call. A `headless` one needs no display."""
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    if headless and _needs_offscreen_platform():
        # The gtk3 theme exits the process if there is no display. A later child process keeps its theme.
        theme = os.environ.pop("QT_QPA_PLATFORMTHEME", None)
        application = QApplication(["quadrica", "-platform", "offscreen"])
        if theme is not None:
            os.environ["QT_QPA_PLATFORMTHEME"] = theme
    else:
        application = Application(["quadrica"])
    application.setOrganizationName("Quadrica")
    application.setApplicationName("Quadrica")
    return application


def _start_application_thread() -> None:
    """Create the application in a thread that keeps it until the process exits.

    Its destructor crashes in any thread but the one that created it, and a caller's thread may end first.
    """
    started, is_exiting = Future[None](), threading.Event()

    def keep_application() -> None:
        try:
            application = get_application(headless=True)
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result(None)
        is_exiting.wait()
        application.shutdown()

    def stop_thread() -> None:
        with _LOCK:
            is_exiting.set()
            thread.join()

    thread = threading.Thread(target=keep_application, name="quadrica-qt", daemon=True)
    thread.start()
    started.result()
    atexit.register(stop_thread)  # it runs before PySide6's own handler, which was registered earlier


@contextmanager
def use_qt() -> Iterator[None]:
    """Start Qt if it is not running, and exclude the exports of other threads. It is also a decorator.

    Qt aborts the process if a font is used without an application. PySide6 builds each type and enum at
    its first use, and can crash if two threads do so together.
    """
    with _LOCK:
        if QApplication.instance() is None:
            if threading.current_thread() is threading.main_thread():
                get_application(headless=True)
            else:
                _start_application_thread()
        yield
