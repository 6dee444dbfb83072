"""Vectors and matrices as R's console prints them."""

import re

from ...errors import InputError

_COLUMN_HEADING = re.compile(r"\[,[0-9]+\]|(?!(?:e|pi|NA)$)[A-Za-z][\w.]*")
_VECTOR_INDEX = re.compile(r"(?<!\S)\[[0-9]+\](?=\s++[^\s\[])")
_ROW_INDEX = re.compile(r"\[ *+[0-9]++,\]")


def _remove_matrix_headings(lines: list[list[str]]) -> list[list[str]] | None:
    """Return the rows under the heading `lines[0]`. R wraps a wide matrix into blocks of columns."""
    blocks: list[list[list[str]]] = []
    for cells in lines:
        if all(map(_COLUMN_HEADING.fullmatch, cells)):
            blocks.append([cells])
        elif not blocks:
            return None
        elif len(cells) == len(blocks[-1][0]) and not _ROW_INDEX.match(cells[0]):
            blocks[-1].append(cells)
        elif len(cells) == len(blocks[-1][0]) + 1 and re.fullmatch(r"[A-Za-z\[].*|[0-9]+", cells[0]):
            blocks[-1].append(cells[1:])
        else:
            return None
    if len(set(map(len, blocks))) != 1 or len(blocks[0]) == 1:
        return None
    return [[cell for part in parts for cell in part] for parts in list(zip(*blocks))[1:]]


def convert_r_output(text: str) -> str | None:
    """Return the numbers that R printed as `text`, a row to a line and NA as "?"; or None if
    it is not R's.
    """
    # The command may have been copied too, and knitr starts each line of output with ##.
    text = re.sub(r"(?m)^(?:##|#>|>.*)", "", text).strip()
    rows: list[list[str]] | None
    if _VECTOR_INDEX.match(text):
        rows = [_VECTOR_INDEX.sub("", text).split()]
    else:  # a one-line editor turns line breaks into spaces
        lines = _ROW_INDEX.sub("\n[1,] ", text).splitlines() if re.match(r"\[,|[A-Za-z]", text) else []
        rows = _remove_matrix_headings([cells for line in lines if (cells := line.split())])
    if rows is None and text.startswith("[,1]"):
        raise InputError("R's printed matrix is incomplete. Copy all of its headings, rows and columns.")
    if not rows:
        return None
    return "\n".join("\t".join("?" if cell == "NA" else cell for cell in row) for row in rows)
