"""Reading and writing whole files, with errors that users can act on."""

import codecs
import errno
import logging
import ntpath
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

lazy from bs4 import UnicodeDammit

from ..errors import InputError, LimitError
from ..formatting import CONTROL_CHARACTERS
from ..limits import MAX_FILE_BYTES, check_limit

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".data", ".dat", ".arff", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".npy", ".npz", ".mat", ".sav", ".zsav", ".gz", ".zip"),
)
NON_CSV_SUFFIXES = (".xlsx", ".xls", ".ods", ".tsv", ".json", ".arff", ".npy", ".mat", ".sav", ".gz", ".zip")
CLOSE_REMEDY = "Close it in any program that has it open"
"""Windows raises PermissionError for a file that another program, such as Excel, holds open."""
MAX_STEM_BYTES = 200
"""File systems allow 255 bytes in a name, which includes the extension."""

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # decode_text raises an error instead


def read_bytes(path: Path) -> bytes:
    """Return the contents of `path`, which must not exceed MAX_FILE_BYTES."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            check_limit(size, MAX_FILE_BYTES, f"bytes in {path.name}", "Use a smaller file.")
            content = file.read(-1 if size else MAX_FILE_BYTES + 1)  # a pipe or a device reports size 0
    except OSError as error:
        if os.path.isdir(path):  # Windows reports PermissionError for it
            raise InputError(f"Cannot read {path}: it is a directory. Choose a file.") from None
        remedy = (
            f"{CLOSE_REMEDY}, and check that you may read it."
            if isinstance(error, PermissionError)
            else "Check the file's name and directory."
        )
        raise InputError(f"Cannot read {path}: {error.strerror}. {remedy}") from None
    if len(content) > MAX_FILE_BYTES:
        raise LimitError(
            f"{path.name} has more than the limit of {MAX_FILE_BYTES:,} bytes. Use a smaller file."
        )
    return content


def make_portable_stem(text: str) -> str:
    """Return `text` as the stem of a file name that Windows, macOS and Linux all accept."""
    stem = re.sub(r'[<>:"/\\|?*\t\n]', "_", CONTROL_CHARACTERS.sub("_", text))
    stem = stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore").strip(" .")
    return f"_{stem}" if not stem or ntpath.isreserved(stem) else stem


def get_file_signature(path: Path) -> str | None:
    """Return a value that changes whenever `path` is written or replaced, or None if it does not exist."""
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"


def decode_text(content: bytes, name: str) -> str:
    """Decode the `content` of the file `name` from UTF-8, UTF-16 or Windows-1252, without loss."""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    if content and decoded.contains_replacement_characters:
        raise InputError(
            f"{name} is binary, or is text in an encoding other than UTF-8, UTF-16 and Windows-1252. "
            "Save it as UTF-8 text."
        )
    return decoded.unicode_markup or ""


def _restrict_mode(mode: int, group_id: int, source_paths: Iterable[Path]) -> int:
    """Return `mode`, for a file of group `group_id`, without access for those who cannot read a source."""
    for source_path in source_paths:
        try:
            source = source_path.stat()
        except OSError:  # it was moved after it was read, so its readers are unknown
            return mode & stat.S_IRWXU
        if stat.S_ISREG(source.st_mode) and not source.st_mode & stat.S_IROTH:
            is_group_allowed = source.st_mode & stat.S_IRGRP and source.st_gid == group_id
            mode &= stat.S_IRWXU | (stat.S_IRWXG if is_group_allowed else 0)
    return mode


@contextmanager
def open_atomic(path: Path, source_paths: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` once it is completely written.

    Its mode lets nobody read it who cannot read all of `source_paths`, the files whose rows it holds.
    """
    target = Path(os.path.realpath(path))
    temporary_path = target.parent / f".quadrica-{os.urandom(6).hex()}.part"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, "it is not a file that you may overwrite")
        with temporary_path.open("xb") as file:
            status = os.fstat(file.fileno())
            mode = stat.S_IMODE((target.stat() if target.exists() else status).st_mode)
            mode = _restrict_mode(mode, status.st_gid, source_paths)
            if mode != stat.S_IMODE(status.st_mode):
                temporary_path.chmod(mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            temporary_path.replace(target)
        except PermissionError as error:
            raise InputError(
                f"Cannot replace {path}: {error.strerror}. {CLOSE_REMEDY}, or choose another name; "
                "nothing was changed."
            ) from None
    except OSError as error:
        remedy = (
            'Choose a shorter name, without any of < > : " | ? *'
            if error.errno in (errno.EINVAL, errno.ENAMETOOLONG)
            else "Choose another directory or free some space"
        )
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. {remedy}; nothing was changed."
        ) from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()


@contextmanager
def open_atomic_csv(path: Path, source_paths: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """Like `open_atomic`, but check the extension of `path` and write a byte order mark."""
    if path.suffix.lower() in NON_CSV_SUFFIXES:
        raise InputError(f"Rows are written as CSV, so {path.name} would not open. End the name in .csv.")
    with open_atomic(path, source_paths) as file:
        file.write(codecs.BOM_UTF8)  # without it, Excel reads the file in the local code page
        yield file
