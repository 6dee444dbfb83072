"""Progress reporting and cancellation of long computations."""

from collections.abc import Callable

type Progress = Callable[[float], None]
"""Called with the completed fraction. It raises an exception to cancel the computation."""


def ignore_progress(fraction: float) -> None:
    """The default `Progress`: it reports nothing and never cancels."""


def scale_progress(progress: Progress, start: float, stop: float) -> Progress:
    """Return a callback for a subtask that covers the fractions from `start` to `stop` of `progress`."""
    return lambda fraction: progress(start + (stop - start) * fraction)
