"""The user's choice of digits. Like the `decimal` context, it applies to all later formatting."""

from contextvars import ContextVar

from ..errors import InputError

DIGIT_COUNTS = range(2, 13)

_digit_count = ContextVar[int | None]("digit_count", default=None)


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


def adjust_digits(default_count: int) -> int:
    """Return the user's choice of digits, or `default_count` if there is none."""
    return get_digit_count() or default_count
