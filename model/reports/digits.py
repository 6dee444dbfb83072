"""The user's choice of digits. Like the `decimal` context, it applies to all later formatting."""

from contextlib import AbstractContextManager
from contextvars import ContextVar

from ..errors import InputError

DIGIT_COUNTS = range(2, 13)

_digit_count = ContextVar[int | None]("digit_count", default=None)
_min_digit_count = ContextVar("min_digit_count", default=0)


def get_digit_count() -> int | None:
    """Return the digits of every number in the current context, or None if each has its default."""
    return _digit_count.get()


def set_digit_count(count: int | None) -> None:
    """Set the result of `get_digit_count` to None or one of DIGIT_COUNTS."""
    if count is not None and count not in DIGIT_COUNTS:
        raise InputError(
            f"{count} digits cannot be shown. Choose from {DIGIT_COUNTS[0]} to {DIGIT_COUNTS[-1]}."
        )
    _digit_count.set(count)


def require_digits(count: int) -> AbstractContextManager[object]:
    """Return a context in which no default is below `count` digits."""
    return _min_digit_count.set(count)


def adjust_digits(default_count: int) -> int:
    """Return the user's choice of digits or, if there is none, `default_count` or the required count."""
    return get_digit_count() or max(default_count, _min_digit_count.get())
