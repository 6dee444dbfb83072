"""Termination signals during a command."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


def _raise_system_exit(signal_number: int, frame: FrameType | None) -> None:
    raise SystemExit(128 + signal_number)


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Raise SystemExit on SIGTERM or SIGHUP, so that temporary files are removed. Windows has no SIGHUP."""
    signals = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handled = [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, _raise_system_exit)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
