"""Typed input that is not part of the scene because it is invalid."""


class InputProblems:
    """It is true while some source, such as an edit buffer, holds invalid values."""

    def __init__(self) -> None:
        self._messages: dict[object, str] = {}
        self._rejected_source: object = None

    def __bool__(self) -> bool:
        return bool(self._messages)

    @property
    def first_message(self) -> str | None:
        """The message of the oldest problem."""
        return next(iter(self._messages.values()), None)

    @property
    def has_invalid_input(self) -> bool:
        """Whether Undo must discard input instead of reverting a valid edit."""
        return bool(self._messages) or self._rejected_source is not None

    def get_message(self, source: object) -> str | None:
        """Return why the values of `source` are invalid, or None."""
        return self._messages.get(source)

    def set_message(self, source: object, message: str | None) -> bool:
        """Set the problem of `source`, or clear it with None. Return whether it changed."""
        if self._messages.get(source) == message:
            return False
        self._messages.pop(source, None)
        if message:
            self._messages[source] = message
        return True

    def set_rejected(self, source: object, is_rejected: bool) -> bool:
        """Record whether the latest input to `source` was rejected. Return whether that changed the state."""
        if not is_rejected and self._rejected_source is not source:
            return False
        self._rejected_source = source if is_rejected else None
        return True

    def clear_rejected_input(self) -> None:
        """Forget the rejected input, because a later edit superseded it."""
        self._rejected_source = None
