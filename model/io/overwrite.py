"""The guard against replacing an input, or a file of another kind, with an output."""

import mmap
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ..errors import InputError
from .files import CLOSE_REMEDY, TABLE_SUFFIXES

SCENE_SIGNATURE = re.compile(
    rb'\{"format":\d+,"(title|note|features)":|\{.*"classes":\[\{[^{}]*"(mean|covariance)":', re.DOTALL
)
"""The start of a saved scene, or of a handwritten one, without white space."""
PDF_CREATOR = b"/Creator (" + "\ufeffQuadrica".encode("utf-16-be") + b")"
"""Qt writes this entry directly after the title, at the start of the file."""
PDF_KEYWORDS = b"<pdf:Keywords>Written by Quadrica</pdf:Keywords>"
"""Typst writes this entry near the end of the file."""
RESULT_SIGNATURE = re.compile(
    r'\{"classes":\["[^\n]*\],"features":\[|\{"sizes":\[[0-9,]+\],"bayes_error":'
    r"|% Needs \\usepackage\{amsmath\}\n(?!.*\\documentclass)"
    r"|\ufeff[^\n]+\n(=+|-+)\n(?=.*\n  [^\n]*\S {3,}\S)",
    re.DOTALL,
)
"""The start of a result in each format. Plain text has an underlined heading, and then an aligned table."""
MAX_LINE_BYTES = 2**24


def _has_pdf_keywords(path: Path) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.rfind(PDF_KEYWORDS) >= 0


def check_output_path(
    output_path: Path, input_paths: Iterable[str], kind: str, is_same_kind: Callable[[bytes], bool]
) -> None:
    """Raise InputError unless `output_path` is new, empty, or an earlier output of the same kind.

    Args:
        output_path: The file to be written.
        input_paths: The operands that the command reads.
        kind: The output's name in the message, such as "scene".
        is_same_kind: Tests the lines of an existing file that start within its first 4,096 bytes.
    """
    if not os.path.isfile(output_path):
        return
    if any(os.path.exists(path) and output_path.samefile(path) for path in input_paths):
        raise InputError(
            f"{output_path} is also an input, and would be overwritten. Choose another name for the output."
        )
    try:
        with output_path.open("rb") as file:
            head = file.read(4096) + file.readline(MAX_LINE_BYTES)
    except OSError as error:
        remedy = f"{CLOSE_REMEDY}, or choose" if isinstance(error, PermissionError) else "Choose"
        raise InputError(f"Cannot replace {output_path}: {error.strerror}. {remedy} another name.") from None
    if head and not is_same_kind(head):
        cause = f"is not a {kind}"
    elif head.startswith(b"%PDF") and PDF_CREATOR not in head and not _has_pdf_keywords(output_path):
        cause = "is a PDF file that Quadrica did not write"
    else:
        return
    raise InputError(
        f"{output_path} exists and {cause}, so it was not replaced. "
        "Choose another name for the output, or delete that file first."
    )


def check_distinct_outputs(paths: Mapping[str, Path]) -> None:
    """Raise InputError if two of `paths`, which are keyed by option, could be the same file.

    Windows and macOS ignore letter case in file names, and macOS also ignores Unicode normalisation.
    """
    options: dict[str, str] = {}
    for option, path in paths.items():
        other = options.setdefault(unicodedata.normalize("NFC", os.path.realpath(path)).casefold(), option)
        if other != option:
            raise InputError(f"{other} and {option} name the same file. Give each its own name.")


def is_scene_content(head: bytes) -> bool:
    """Test whether `head`, the start of a file in UTF-8 or UTF-16, is that of a scene."""
    return bool(SCENE_SIGNATURE.match(head.translate(None, b"\0 \t\r\n").lstrip(b"\xef\xbb\xbf\xff\xfe")))


def is_row_results_content(head: bytes) -> bool:
    """Test whether `head` is the start of a file of `fit --rows-output`."""
    return bool(re.match(rb'\xef\xbb\xbfid,line,label,set,decision,"?P\(', head))


def is_figure_content(head: bytes) -> bool:
    """Test whether `head` is the start of a PNG, PDF or SVG file."""
    return bool(re.match(rb"\x89PNG|%PDF|[^\0]*<svg", head))


def is_animation_content(head: bytes) -> bool:
    """Test whether `head` is the start of a GIF or MP4 file."""
    return head.startswith(b"GIF8") or head[4:8] == b"ftyp"


def is_result_content(head: bytes) -> bool:
    """Test whether `head` is the start of a result in plain text, LaTeX or JSON."""
    return bool(RESULT_SIGNATURE.match(head.decode(errors="replace")))


def check_scene_path(path: Path, input_paths: Iterable[str] = ()) -> None:
    """Raise InputError unless a scene may be written to `path`."""
    check_output_path(path, input_paths, "scene", is_scene_content)
    if path.suffix.lower() in TABLE_SUFFIXES:
        raise InputError(f"{path.name} names a table, but the output is a scene. End it in .json.")
