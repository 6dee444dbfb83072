"""The progress line of a slow command, on standard error if that is a terminal."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TextIO

from ..progress import Progress, ignore_progress

DELAY_SECONDS = 2.0
REFRESH_SECONDS = 0.2


class _ProgressLine:
    """Shows the elapsed time, and the fraction of the step that is reporting one.

    It is drawn by a timer thread, so that work which never calls its `Progress` is covered too.
    """

    def __init__(self, stream: TextIO, title: str) -> None:
        self._stream, self._title, self._start_time = stream, title, time.monotonic()
        self._fraction, self._report_time, self._width = 0.0, self._start_time, 0
        self.lock, self.stop_event = threading.Lock(), threading.Event()

    def set_fraction(self, fraction: float) -> None:
        self._fraction, self._report_time = fraction, time.monotonic()

    def _write_text(self, text: str) -> None:
        with suppress(OSError):  # a lost terminal must not abort the command
            self._stream.write(f"\r{text:<{self._width}}\r")
            self._stream.flush()
        self._width = len(text)

    def erase(self) -> None:
        """Blank the line. The caller holds `lock`."""
        if self._width:
            self._write_text("")

    def refresh_until_stopped(self) -> None:
        timeout = DELAY_SECONDS
        while not self.stop_event.wait(timeout):
            now, timeout = time.monotonic(), REFRESH_SECONDS
            text = f"{self._title}: {now - self._start_time:.0f} s"
            if self._fraction and now - self._report_time < DELAY_SECONDS:
                text += f", {self._fraction:.0%} of this step"
            with self.lock:
                if not self.stop_event.is_set():
                    self._write_text(text)


_line = ContextVar[_ProgressLine | None]("progress_line", default=None)


@contextmanager
def show_progress(title: str) -> Iterator[Progress]:
    """Yield a `Progress` that is shown after DELAY_SECONDS, and erased on exit."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield ignore_progress
        return
    line = _ProgressLine(sys.stderr, title)
    thread = threading.Thread(target=line.refresh_until_stopped, daemon=True)
    with _line.set(line):
        thread.start()
        try:
            yield line.set_fraction
        finally:
            stop_progress()
            thread.join()


@contextmanager
def suspend_progress() -> Iterator[None]:
    """Erase any progress line, and keep it away while the caller writes whole lines."""
    if (line := _line.get()) is None:
        yield
        return
    with line.lock:
        line.erase()
        yield


def stop_progress() -> None:
    """Erase any progress line for the rest of the command."""
    if line := _line.get():
        line.stop_event.set()
        with line.lock:
            line.erase()
