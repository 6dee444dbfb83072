"""A scan of an xlsx worksheet's XML, for the sizes that must be known before it is loaded."""

import posixpath
from xml.etree import ElementTree
from zipfile import ZipFile

import polars as pl

from ....limits import MAX_SHEET_CHARACTERS, check_limit
from .source import check_cell_count

_PREFIX = r"(?:[A-Za-z0-9]+:)?"
_CELL = rf"<{_PREFIX}c\s[^>]*[^/>]>\s*"
"""The start tag of a cell that is not an empty element."""
_FORMULA = rf"<{_PREFIX}f(?:\s[^>]*)?(?:/>|>[^<]*</{_PREFIX}f>)\s*"
_NO_VALUE = rf"(?:<{_PREFIX}v\s*/>|<{_PREFIX}v></{_PREFIX}v>)?\s*</{_PREFIX}c>"


def _find_sheet_member(archive: ZipFile, sheet: str) -> str:
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    attributes = next(item.attrib for item in workbook.iterfind(".//{*}sheet") if item.get("name") == sheet)
    identifier = next(value for key, value in attributes.items() if key.endswith("}id"))
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(item.attrib["Target"] for item in relationships if item.get("Id") == identifier)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _read_xml(archive: ZipFile, member: str) -> pl.Series:
    """Return `member` as one string, or none if it is absent. Member names are case-insensitive."""
    members = [name for name in archive.namelist() if name.lower() == member.lower()]
    return pl.Series([archive.read(name).decode(errors="replace") for name in members], dtype=pl.String)


def _find_all(xml: pl.Series, pattern: str) -> pl.Series:
    return xml.str.extract_all(pattern).explode(empty_as_null=False)


def _find_last_lines(cells: pl.Series) -> dict[int, int]:
    """Return, by column index, the largest row number among the XML elements `cells`."""
    references = cells.str.extract_groups(
        r"""\sr=["'](?<column>[A-Z]{1,7})(?<line>[0-9]{1,18})"""
    ).struct.unnest()
    last_lines = references.drop_nulls().group_by("column").agg(pl.col("line").cast(pl.Int64).max())
    return {
        sum(26**power * (ord(letter) - 64) for power, letter in enumerate(reversed(letters))) - 1: line
        for letters, line in last_lines.iter_rows()
    }


def scan_worksheet(archive: ZipFile, sheet: str, name: str) -> frozendict[int, int]:
    """Check the limits on `sheet`, and return its `Source.formula_lines`.

    A sheet is loaded as a dense block from A1 to its last value, with a copy of a shared string in each cell.
    """
    xml = _read_xml(archive, _find_sheet_member(archive, sheet))
    cells = _find_all(xml, rf"{_CELL}(?:{_FORMULA})?<{_PREFIX}(?:v|is)[^>/]*>[^<]{{0,20}}")
    if last_lines := _find_last_lines(cells):
        check_cell_count((max(last_lines) + 1) * max(last_lines.values()), name)
    strings = _find_all(
        _read_xml(archive, "xl/sharedStrings.xml"), rf"(?s)<{_PREFIX}si(?:\s*/>|[\s>].*?</{_PREFIX}si>)"
    )
    lengths = strings.str.replace_all("<[^>]*>", "").str.len_chars().cast(pl.Int64)
    indices = cells.str.extract(r"""\st=["']s["'](?s:.*)>\s*([0-9]{1,18})""").drop_nulls().cast(pl.Int64)
    character_count = lengths.gather(indices.filter(indices < len(lengths))).sum()
    check_limit(
        float(character_count), MAX_SHEET_CHARACTERS, f"characters in {name}", "Remove the long texts."
    )
    if not xml.str.contains(rf"<{_PREFIX}f[\s>]").any():
        return frozendict()
    formulas = _find_all(xml, _CELL + _FORMULA + _NO_VALUE)
    return frozendict(_find_last_lines(formulas.filter(~formulas.str.contains('t="str"', literal=True))))
