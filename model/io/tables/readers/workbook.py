"""Spreadsheet workbooks: xlsx, xlsb, xls and ods."""

import io
from zipfile import ZipFile

import numpy as np
import python_calamine as calamine

from ....arrays import Array
from ....errors import InputError
from ....formatting import quote_text
from ....limits import MAX_WORKBOOK_BYTES
from ..number_formats import is_number
from .archives import check_decompressed_size, translate_errors
from .ods_scan import iterate_merged_ranges
from .source import GridSource, check_cell_count, find_sheet
from .xlsx_scan import scan_worksheet


def _load_values(
    workbook: calamine.CalamineWorkbook, sheet: str, archive: ZipFile | None, name: str
) -> Array:
    """Return the cells (row_count, width) from A1. A cell that is merged downwards fills each of its rows."""
    ods_content = archive.read("content.xml") if archive and "content.xml" in archive.namelist() else b""
    worksheet = workbook.get_sheet_by_name(sheet, load_merged_cells=not ods_content)
    ranges = iterate_merged_ranges(ods_content, sheet) if ods_content else worksheet.merged_cell_ranges
    last_row, last_column = worksheet.end or (-1, -1)
    check_cell_count((last_row + 1) * (last_column + 1), name)
    values = np.array(worksheet.to_python(skip_empty_area=False), object, ndmin=2)
    for (top, left), (bottom, _) in ranges:
        if top <= last_row and left <= last_column:
            values[top : bottom + 1, left] = values[top, left]
    return values


def read_workbook(content: bytes, archive: ZipFile | None, name: str, sheet: str | None) -> GridSource:
    """Return one worksheet.

    Args:
        content: The file.
        archive: The same file, if its format is based on ZIP.
        name: Its name in messages.
        sheet: A name or number; by default the first visible worksheet that has rows of numbers.
    """
    if archive:
        check_decompressed_size(
            sum(member.file_size for member in archive.infolist()), name, MAX_WORKBOOK_BYTES
        )
    with translate_errors(name, "workbook"):
        try:
            workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        except calamine.PasswordError:
            raise InputError(f"{name} is encrypted. Save a copy without a password.") from None
        # Hidden sheets come last, so that a sheet's number is that of its tab.
        metadata = sorted(
            workbook.sheets_metadata, key=lambda item: item.visible != calamine.SheetVisibleEnum.Visible
        )
        sheets = tuple(item.name for item in metadata)
        candidates = [
            item.name
            for item in metadata
            if item.visible == calamine.SheetVisibleEnum.Visible
            and item.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        first_source = None
        for candidate in candidates if sheet is None else [find_sheet(sheet, sheets, name)]:
            formula_lines = frozendict[int, int]()
            if archive and "xl/workbook.xml" in archive.namelist():
                formula_lines = scan_worksheet(archive, candidate, name)
            values = _load_values(workbook, candidate, archive, name)
            source = GridSource(
                name=name, values=values, sheets=sheets, sheet=candidate, formula_lines=formula_lines
            )
            rows = source.get_sample_rows()
            if sum(any(map(is_number, row.cells)) for row in rows) > 1 or (rows and formula_lines):
                return source
            first_source = first_source or (source if rows else None)
    if first_source is None:
        subject = (
            f"Every visible sheet of {name}" if sheet is None else f"Sheet {quote_text(sheet)} of {name}"
        )
        raise InputError(f"{subject} is empty. A table needs a row for each sample.")
    return first_source
