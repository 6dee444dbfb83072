"""The option `-o` of the commands that otherwise print text, LaTeX or JSON.

A redirection is no substitute on Windows, where PowerShell decodes the output in the console's code page.
"""

import codecs
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..formatting import escape_control_characters
from ..io.files import TABLE_SUFFIXES, open_atomic
from ..io.overwrite import check_output_path, is_result_content
from .output import print_result

FORMAT_NAMES = frozendict(text="plain text", latex="LaTeX", json="JSON")
SUFFIXES = frozendict(text=".txt", latex=".tex", json=".json")
OTHER_SUFFIXES = frozenset({".html", ".htm", ".pdf", ".png", ".svg", ".docx", *TABLE_SUFFIXES}) - {".txt"}


def select_result_format(arguments: Namespace, formats: tuple[str, ...]) -> str:
    """Return the one of `formats` that a flag or the extension of `-o` names, by default "text".

    Raises InputError if `-o` has the extension of another format, or must not be replaced.
    """
    path: Path | None = arguments.output
    flagged = next((name for name in formats if getattr(arguments, name, False)), None)
    if path is None:
        return flagged or "text"
    suffix = path.suffix.lower()
    implied = next((name for name in ("latex", "json") if SUFFIXES[name] == suffix), None)
    result_format = flagged or (implied if implied in formats else None) or "text"
    if suffix in OTHER_SUFFIXES or implied not in (None, result_format):
        has_option = suffix in (".html", ".pdf") and hasattr(arguments, suffix[1:])
        raise InputError(
            f"-o writes {FORMAT_NAMES[result_format]} here, so {path.name} would not open. "
            f"End the name in {SUFFIXES[result_format]}"
            + (f", or use --{suffix[1:]} instead of -o." if has_option else ".")
        )
    check_output_path(path, [arguments.scene], "report that Quadrica wrote", is_result_content)
    return result_format


def write_result(text: str, result_format: str, path: Path | None, source_paths: Iterable[Path] = ()) -> None:
    """Write `text` to `path` as UTF-8, or print it if `path` is None. `source_paths` restrict its mode."""
    if path is None:
        print_result(text)
        return
    with open_atomic(path, source_paths) as file:
        if result_format == "text":  # without it, Windows PowerShell and Word assume the local code page
            file.write(codecs.BOM_UTF8)
        file.write(escape_control_characters(text).encode())
