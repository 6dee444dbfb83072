"""Exceptions for invalid input. Each has a cause and remedies, which every front end formats its own way."""

from collections.abc import Callable
from typing import Any, Self


class Remedy:
    """One correction of an invalid input.

    Args:
        description: An imperative clause without a full stop, such as "Share one covariance".
        settings: The options that apply the correction, such as `case=3`. A value of None names an
            option whose value the user must choose.
    """

    def __init__(self, description: str, **settings: Any) -> None:
        self.description = description
        self.settings = frozendict(settings)

    @property
    def is_complete(self) -> bool:
        """Whether `settings` apply the correction without further input from the user."""
        return bool(self.settings) and None not in self.settings.values()

    def __repr__(self) -> str:
        return f"Remedy({self.description!r}, **{dict(self.settings)})"


class InputError(ValueError):
    """Invalid input.

    Args:
        cause: Complete sentences that name the invalid value. They also give the correction, unless
            `remedies` do.
        remedies: Alternative corrections that correspond to options of a front end.
    """

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        super().__init__(cause, *remedies)
        self.cause, self.remedies = cause, remedies

    def __str__(self) -> str:
        return self.format_message(lambda remedy: remedy.description)

    def format_message(self, format_remedy: Callable[[Remedy], str]) -> str:
        """Return the cause, followed by one sentence that lists the formatted remedies."""
        if not self.remedies:
            return self.cause
        first, *others = map(format_remedy, self.remedies)
        clauses = [first, *(text[0].lower() + text[1:] for text in others)]
        return f"{self.cause} {', or '.join(clauses)}."

    def with_context(self, context: str) -> Self:
        """Return a copy whose cause is prefixed with `context`, such as a file name."""
        return type(self)(f"{context}: {self.cause}", *self.remedies)


class SingularError(InputError):
    """A covariance matrix in effect has no inverse."""


class LimitError(InputError):
    """An input exceeds one of the sizes in `limits`."""
