"""The merged cells of an OpenDocument sheet, which calamine does not report."""

import io
import re
from collections.abc import Iterator
from xml.etree import ElementTree

_PREFIX = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
type CellRange = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first and of the last cell, from 0."""


def iterate_merged_ranges(content: bytes, sheet: str) -> Iterator[CellRange]:
    """Yield the first column of each cell of `sheet` that spans rows. `content` is that of content.xml."""
    if not re.search(rb"""number-rows-spanned=["'](?!1["'])""", content):
        return
    is_in_sheet, row, column = False, 0, 0
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        match event, element.tag.removeprefix(_PREFIX):
            case "start", "table":
                is_in_sheet, row = element.get(f"{_PREFIX}name") == sheet, 0
            case "end", "table-cell" | "covered-table-cell":
                if is_in_sheet and (span := int(element.get(f"{_PREFIX}number-rows-spanned", 1))) > 1:
                    yield (row, column), (row + span - 1, column)
                column += int(element.get(f"{_PREFIX}number-columns-repeated", 1))
            case "end", "table-row":
                row, column = row + int(element.get(f"{_PREFIX}number-rows-repeated", 1)), 0
                element.clear()
