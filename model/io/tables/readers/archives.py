"""Decompression of gzip and ZIP files, within a limit on the decompressed size."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from ....errors import InputError, LimitError, Remedy
from ....formatting import format_list
from ....limits import MAX_DECOMPRESSED_BYTES, check_limit
from ...files import TABLE_SUFFIXES
from .source import find_sheet

_DOCUMENT_NAME = re.compile(r"(readme|licen[cs]e)[^.]*(\.(txt|md|rst|html?|pdf))?")


@contextmanager
def translate_errors(name: str, format_name: str) -> Iterator[None]:
    """Raise InputError if a library fails to parse the file `name`.

    The parsers of binary formats raise many undocumented exception types on damaged input.
    """
    try:
        yield
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # a panic in a Rust extension is not an Exception
        raise InputError(
            f"{name} is not a {format_name} that can be read ({str(error)[:200] or type(error).__name__}). "
            "Get an undamaged copy, or save the table as CSV."
        ) from None


def check_decompressed_size(byte_count: int, name: str, limit: int = MAX_DECOMPRESSED_BYTES) -> None:
    """Raise LimitError if the file `name` decompresses to more than `limit` bytes."""
    check_limit(byte_count, limit, f"decompressed bytes in {name}", "Use a smaller table.")


def decompress_gzip(content: bytes, name: str) -> bytes:
    """Return the decompressed `content` of the gzip file `name`."""
    with translate_errors(name, "gzip file"), gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
        decompressed = file.read(MAX_DECOMPRESSED_BYTES + 1)
    if len(decompressed) > MAX_DECOMPRESSED_BYTES:
        raise LimitError(
            f"{name} decompresses to more than the limit of {MAX_DECOMPRESSED_BYTES:,} bytes. "
            "Use a smaller table."
        )
    return decompressed


def open_zip(content: bytes, name: str) -> zipfile.ZipFile:
    """Open the `content` of the ZIP file `name`, which must not be encrypted."""
    with translate_errors(name, "workbook or ZIP file"):
        archive = zipfile.ZipFile(io.BytesIO(content))
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(f"{name} is encrypted. Extract it with its password, and open the extracted table.")
    return archive


def read_member(archive: zipfile.ZipFile, member: str, name: str) -> bytes:
    """Return the decompressed `member` of the `archive` named `name`."""
    size = archive.getinfo(member).file_size
    check_decompressed_size(size, name)
    with translate_errors(name, "ZIP file"), archive.open(member) as file:
        return file.read(size + 1)


def find_table_member(archive: zipfile.ZipFile, name: str, sheet: str | None) -> tuple[str, str | None]:
    """Return the table in `archive`, and `sheet` unless it was needed to choose among several tables."""
    paths = {
        member: PurePosixPath(member.lower()) for member in archive.namelist() if not member.endswith("/")
    }
    members = [
        member
        for member, path in paths.items()
        if not path.name.startswith(".") and not _DOCUMENT_NAME.fullmatch(path.name)
    ]
    tables = [member for member in members if member.lower().endswith(TABLE_SUFFIXES)] or members
    if not tables:
        raise InputError(f"{name} contains no table. Choose a ZIP file of one table.")
    if len(tables) == 1:
        return tables[0], sheet
    if sheet is None:
        raise InputError(
            f"{name} contains {len(tables):,} tables: {format_list(tables)}.",
            *(Remedy(f"Read {member}", sheet=member) for member in tables[:4]),
        )
    return find_sheet(sheet, tables, name), None
