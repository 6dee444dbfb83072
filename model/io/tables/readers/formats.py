"""Identifying a file's format from its content, and opening it with that format's reader."""

import os
import re
from pathlib import Path

from ....errors import InputError
from ....formatting import escape_control_characters
from ...files import decode_text, read_bytes
from .arff import is_arff, read_arff
from .delimited import normalise_text, read_delimited
from .source import Source
lazy from . import archives, matrices, spss, workbook

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
WORKBOOK_MEMBERS = frozenset({"xl/workbook.xml", "xl/workbook.bin", "content.xml"})
R_SIGNATURE = re.compile(rb"RD[ABX][23]\n|X\n\0\0\0[\2\3]")
R_SUFFIXES = (".rda", ".rdata", ".rds")
BZIP2_AND_XZ_SIGNATURES = (b"BZh", b"\xfd7zXZ")


def format_file_name(name: str) -> str:
    """Return the file name `name` as printable text that UTF-8 can encode."""
    return escape_control_characters(os.fsencode(name).decode(errors="replace"))


def open_file(path: Path, sheet: str | None = None) -> Source:
    """Return the table in the file `path`. `sheet` is as in `ReadOptions`."""
    return open_content(read_bytes(path), format_file_name(path.name), sheet)


def open_text(text: str, name: str) -> Source:
    """Return the table in the delimited or ARFF `text`, which messages call `name`."""
    text = normalise_text(text, name)
    return read_arff(text, name) if is_arff(text) else read_delimited(text, name)


def open_content(content: bytes, name: str, sheet: str | None = None, *, depth: int = 0) -> Source:
    """Return the table in `content`, the bytes of the file `name`.

    `depth` counts the compressed files around it. Only a gzip file inside a ZIP file is decompressed twice.
    """
    if content.startswith(b"\x1f\x8b") and depth < 2:
        return open_content(archives.decompress_gzip(content, name), name, sheet, depth=2)
    if content.startswith(ZIP_SIGNATURES):
        with archives.open_zip(content, name) as archive:
            members = archive.namelist()
            if WORKBOOK_MEMBERS.intersection(members):
                return workbook.read_workbook(content, archive, name, sheet)
            if len(members) > 1 and all(member.endswith(".npy") for member in members):
                return matrices.read_npz(archive, name, sheet)
            if not depth:
                member, sheet = archives.find_table_member(archive, name, sheet)
                return open_content(archives.read_member(archive, member, name), name, sheet, depth=1)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return workbook.read_workbook(content, None, name, sheet)
    if content.startswith(b"\x93NUMPY"):
        return matrices.read_npy(content, name)
    is_version_4_mat = name.lower().endswith(".mat") and b"\0" in content[:4]  # it has no signature
    if is_version_4_mat or (content.startswith(b"MATLAB") and b"\0" in content[:128]):
        return matrices.read_mat(content, name, sheet)
    if content.startswith((b"$FL2", b"$FL3")):
        return spss.read_spss(content, name)
    if R_SIGNATURE.match(content) or (
        name.lower().endswith(R_SUFFIXES) and content.startswith(BZIP2_AND_XZ_SIGNATURES)
    ):
        raise InputError(
            f"{name} is an R data file, which Quadrica does not read. "
            "Load it in R, and save the table with write.csv."
        )
    return open_text(decode_text(content, name), name)
