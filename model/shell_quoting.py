"""Quoting of the commands and options that reports and remedies print, for the shell of this platform."""

import re
import shlex
import sys
from collections.abc import Iterable

IS_WINDOWS = sys.platform == "win32"
_WINDOWS_BARE_WORD = re.compile(r"[\w./\\:+=][\w./\\:+=-]*|--?[a-z][a-z-]*")
"""PowerShell splits a word at a comma, and one that starts with a dash at a full stop or colon."""
_POWERSHELL_SYNTAX = re.compile(r'\$[\w({?^$:]|[`"“”„]')
"""What PowerShell interprets inside double quotes."""


def quote_argument(argument: str) -> str:
    """Return `argument` as one word of a POSIX shell or, on Windows, of both PowerShell and cmd.exe.

    cmd.exe has no single quotes, so an argument that needs them is correct for PowerShell only.
    """
    if not IS_WINDOWS:
        return shlex.quote(argument)
    if _WINDOWS_BARE_WORD.fullmatch(argument):
        return argument
    if _POWERSHELL_SYNTAX.search(argument):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", argument) + "'"
    # The C runtime reads a backslash before the closing quote as an escape.
    return '"' + argument + "\\" * (len(argument) - len(argument.rstrip("\\"))) + '"'


def join_arguments(arguments: Iterable[str]) -> str:
    """Return the command line of `arguments`, each quoted by `quote_argument`."""
    return " ".join(map(quote_argument, arguments))
