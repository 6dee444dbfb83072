"""Terminal output: results on standard output, notes and errors on standard error."""

import errno
import io
import os
import sys
from collections.abc import Buffer, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import TextIO

from ..errors import InputError, Remedy
from ..formatting import CONTROL_CHARACTERS, escape_control_characters
from ..shell_quoting import quote_argument
from .terminal_progress import stop_progress, suspend_progress
lazy from ..reports.data.json_values import encode_json

CLOSED_PIPE_ERRORS = (errno.EPIPE, errno.EINVAL)
"""A reader such as head may close the pipe early, which Windows reports as EINVAL."""


class _MonitoredOutput(io.BufferedIOBase):
    """Forwards bytes to `stream` and records a failure, which argparse would ignore and Polars would wrap."""

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream
        self.error: OSError | None = None
        # Unless it is a file, the output may reach the terminal, also through a pipe to a pager.
        self.is_file = stream is not None and stream.seekable() and not stream.isatty()

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self.stream is not None and self.stream.isatty()

    def write(self, data: Buffer, /) -> int:
        if not self.is_file:
            stop_progress()
        try:
            if self.stream is None:
                raise OSError(errno.EBADF, "it is closed")
            byte_count = self.stream.buffer.write(data)
            self.stream.flush()
        except OSError as error:
            self.error = error
            raise
        return byte_count


def _discard_output(stream: TextIO | None) -> None:
    """Redirect a failed `stream` to the null device, so that the flush at exit cannot fail again."""
    if stream is not None:
        with suppress(OSError), open(os.devnull, "wb") as null_device:
            os.dup2(null_device.fileno(), stream.fileno())


@contextmanager
def guard_standard_output() -> Iterator[None]:
    """Write standard output as UTF-8, and raise InputError if a write fails. Other errors propagate."""
    output = _MonitoredOutput(sys.stdout)
    try:
        with redirect_stdout(io.TextIOWrapper(output, "utf-8", "replace", write_through=True)):  # type: ignore[type-var]
            yield
    except Exception, SystemExit:
        if output.error is None:
            raise
    if output.error is not None:
        _discard_output(output.stream)
        if output.error.errno not in CLOSED_PIPE_ERRORS:
            remedy = (
                "Run quadrica in a terminal, or redirect its output to a file."
                if output.error.errno == errno.EBADF
                else "Redirect it to a file on a disk with free space."
            )
            raise InputError(f"Cannot write to standard output: {output.error.strerror}. {remedy}")


def print_result(text: str) -> None:
    """Write `text` to standard output, with control characters escaped."""
    print(escape_control_characters(text), end="")


def format_json(value: object) -> str:
    """Return `value` as one line of JSON, without control characters. NumPy arrays become lists."""
    text = encode_json(value).decode()
    return CONTROL_CHARACTERS.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def print_json(value: object) -> None:
    """Write `format_json(value)` to standard output."""
    print(format_json(value), end="")


def print_notes(*notes: str) -> None:
    """Write each note as a line of standard error, with control characters escaped."""
    if sys.stderr is not None:
        try:
            with suspend_progress():
                for note in notes:
                    print(escape_control_characters(note), file=sys.stderr)
        except OSError:  # a lost note must not abort the command
            _discard_output(sys.stderr)


def print_error(error: InputError) -> None:
    """Write `error` to standard error, with the options that apply each remedy."""
    print_notes(f"quadrica: {error.format_message(_format_remedy)}")


def _format_remedy(remedy: Remedy) -> str:
    options = [
        f"--{name.replace('_', '-')}"
        + ("" if value is None or value is True else f" {quote_argument(str(value))}")
        for name, value in remedy.settings.items()
    ]
    return f"{remedy.description} ({' '.join(options)})" if options else remedy.description
