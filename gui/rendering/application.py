"""Starts Qt on demand, with or without a display."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QApplication

_LOCK = threading.RLock()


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
        application = QApplication(["quadrica"])
    application.setOrganizationName("Quadrica")
    application.setApplicationName("Quadrica")
    return application


@contextmanager
def use_qt() -> Iterator[None]:
    """Start Qt if it is not running, and exclude the exports of other threads. It is also a decorator.

    Qt aborts the process if a font is used without an application. PySide6 builds each type and enum at
    its first use, and can crash if two threads do so together.
    """
    with _LOCK:
        if QApplication.instance() is None:
            get_application(headless=True)
        yield
