"""Delimited text, split into cells one chunk at a time."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ....errors import InputError
from ....limits import MAX_CELLS
from ....progress import Progress
from ..escaping import unescape_formulas
from .delimiters import SAMPLE_LINE_COUNT, Row, create_reader, split_rows, split_sample
from .source import Batch, GridSource, Source, check_cell_count

CHUNK_LENGTH = 4_000_000
_TRAILING_COMMA = re.compile(r'("[^"\n]*+")|(?<=[^\s,]),++(?=\s|\Z)|(?<=\s),[ \t]*+$', re.MULTILINE)
"""A quoted cell, or else a comma at the end of a space-separated cell or line."""
_LIBSVM_ROW = re.compile(r"\s*+[-+0-9.,]++(\s++(qid|[0-9]++):[-+0-9.eE]++)++\s*+(#.*)?")


@dataclass(frozen=True, eq=False, kw_only=True)
class TextSource(Source):
    """Cells in `text`, whose lines end in LF. `sample_rows` are its first non-empty rows."""

    text: str
    sample_rows: list[Row]

    def get_sample_rows(self) -> list[Row]:
        return self.sample_rows

    def iterate_batches(self, progress: Progress) -> Iterator[Batch]:
        text, start, line = self.text, 0, self.layout.first_line
        needs_count = len(text) * len(self.layout.names) > MAX_CELLS
        self.check_size(text.count("\n") + (not text.endswith("\n")) - line + 1 if needs_count else 0)
        for _ in range(line - 1):
            start = text.index("\n", start) + 1
        while start < len(text):
            progress(start / len(text))
            stop = text.find("\n", start + CHUNK_LENGTH) + 1 or len(text)
            if text.find('"', start, stop) >= 0 and text.count('"', start, stop) % 2:
                closing = text.find('"', stop, stop + CHUNK_LENGTH)  # a chunk must not end in a quoted cell
                stop = stop if closing < 0 else text.find("\n", closing) + 1 or len(text)
            batch, line = self._split_chunk(text[start:stop], line)
            yield batch
            start = stop

    def transpose(self) -> Source:
        if self.declared_layout:
            raise InputError(f"{self.name} declares its columns. Read it without transposing.")
        check_cell_count(self.text.count(self.delimiter), self.name)
        first_line = self.sample_rows[0].line if self.sample_rows else 1
        rows = list(self._split_leniently(self.text.split("\n", first_line - 1)[-1], first_line))
        column_count = max(map(len, rows))
        check_cell_count(len(rows) * column_count, self.name)
        values = np.full((len(rows), column_count), "", object)
        for index, row in enumerate(rows):
            values[index, : len(row)] = row
        return GridSource(name=self.name, delimiter=self.delimiter, values=values).transpose()

    def _split_chunk(self, chunk: str, line: int) -> tuple[Batch, int]:
        """Return the rows of `chunk`, which starts on `line`, and the line on which the next one starts."""
        column_count, has_quotes = len(self.layout.names), '"' in chunk
        cells = self._read_cells(chunk, line)
        line_counts = np.ones(cells.height, np.intp)
        if has_quotes and chunk.count("\n") + (not chunk.endswith("\n")) > cells.height:
            break_counts = cells.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)))
            line_counts += break_counts.to_series().to_numpy()
        expression = pl.all().fill_null("")
        if (
            has_quotes
            or not chunk.isascii()
            or any(space in chunk for space in set(" \t\v\f") - {self.delimiter})
        ):
            expression = expression.str.strip_chars()
        cells = cells.select(unescape_formulas(expression) if "'" in chunk else expression)
        is_filled = cells.select(pl.any_horizontal(pl.all() != "")).to_series()
        cells = cells.filter(is_filled)
        lines = (line + np.cumsum(line_counts) - line_counts)[is_filled.to_numpy()]
        return Batch(cells[:, :column_count], lines, (cells[:, column_count] != "").to_numpy()), line + int(
            line_counts.sum()
        )

    def _read_cells(self, chunk: str, line: int) -> pl.DataFrame:
        """Return (n, width + 1) cells. The last column is non-empty in a row with too many values."""
        column_count, delimiter = len(self.layout.names), self.delimiter
        try:
            if '"' not in chunk and delimiter == " ":
                return _read_csv(
                    "\n".join("\t".join(row.split()) for row in chunk.split("\n")), "\t", column_count + 1
                )
            if '"' not in chunk or (delimiter != " " and _is_strictly_quoted(chunk, delimiter)):
                return _read_csv(chunk, delimiter, column_count + 1)
        except pl.exceptions.PolarsError:  # a row has still more cells
            pass
        rewritten = io.StringIO()
        csv.writer(rewritten, delimiter="\t", lineterminator="\n").writerows(
            [*row[:column_count], "".join(row[column_count:])] for row in self._split_leniently(chunk, line)
        )
        return _read_csv(rewritten.getvalue(), "\t", column_count + 1)

    def _split_leniently(self, chunk: str, line: int) -> Iterator[list[str]]:
        """Yield the rows of `chunk`, which may have inch marks or spaces around its quotes."""
        reader, line_count = create_reader(chunk.removesuffix("\n").split("\n"), self.delimiter), 0
        try:
            for row in reader:
                if row and row[-1].count("\n") > 1 and chunk.rstrip().endswith(row[-1].rstrip()[-50:]):
                    raise csv.Error
                yield row
                line_count = reader.line_num
        except csv.Error:
            raise InputError(
                f"A quotation mark on line {line + line_count} of {self.name} is never closed. "
                "Close or remove it."
            ) from None


def _read_csv(chunk: str, delimiter: str, column_count: int) -> pl.DataFrame:
    header = delimiter.join(map(str, range(column_count)))
    return pl.read_csv(f"{header}\n{chunk}".encode(), separator=delimiter, infer_schema=False)


def _is_strictly_quoted(chunk: str, delimiter: str) -> bool:
    """Test whether every quotation mark belongs to a cell that is quoted from end to end."""
    not_boundary = f"[^\n{re.escape(delimiter)}]"
    masked = pl.Series([f"\n{chunk}\n"]).str.replace_all(r'("[^"]*")+', "\x00")
    return not masked.str.contains(f'"|{not_boundary}\x00|\x00{not_boundary}').item()


def normalise_text(text: str, name: str) -> str:
    """Return the contents `text` of the file `name` in NFC, with LF line endings."""
    if re.search(r"[\x00-\x06\x0e-\x19]", text[:100_000]):
        raise InputError(f"{name} is a binary file, not a table. Save it as CSV or xlsx.")
    text = text.rstrip("\x1a").lstrip("\ufeff")
    if text.isascii() and "\r" not in text:
        return text
    chunks, start = [], 0
    while start < len(text):  # one call for the whole text would hold the GIL, and so freeze the window
        stop = text.find("\n", start + CHUNK_LENGTH) + 1 or len(text)
        chunks.append(
            unicodedata.normalize("NFC", text[start:stop]).replace("\r\n", "\n").replace("\r", "\n")
        )
        start = stop
    return "".join(chunks)


def _compile_single_quoted_cell(delimiter: str) -> re.Pattern[str]:
    """Return a pattern for a double-quoted cell, or else a single-quoted one, whose content is group 1."""
    inside = r"\S" if delimiter == " " else f"[^\n{re.escape(delimiter)}]"
    return re.compile(rf""""[^"]*+"|(?<!{inside}) ?'((?:[^'\n]|'')*+)'(?!{inside})""")


def _convert_single_quotes(match: re.Match[str]) -> str:
    return match[0] if match[1] is None else '"' + match[1].replace("''", "'").replace('"', '""') + '"'


def _get_sample_lines(text: str) -> list[str]:
    return text[:1_000_000].split("\n", SAMPLE_LINE_COUNT)[:SAMPLE_LINE_COUNT]


def read_delimited(text: str, name: str) -> TextSource:
    """Return the source of the normalised `text`, with its delimiter detected."""
    # A Markdown code fence becomes an empty line, which keeps the line numbers.
    if "`" in text and "```" in text:  # the search for one character is many times faster
        text = re.sub(r"(?m)^ {0,3}```++\w*+[ \t]*+$", "", text)
    lines = _get_sample_lines(text)
    if not any(line.strip() for line in lines):
        raise InputError(f"{name} is empty. It needs a row for each sample.")
    if 2 * sum(_LIBSVM_ROW.fullmatch(line) is not None for line in lines) > sum(map(bool, lines)):
        raise InputError(
            f"{name} is in the LIBSVM (SVMlight) format of index:value pairs, which Quadrica does not read. "
            "Convert it to CSV, for example with scikit-learn's load_svmlight_file."
        )
    delimiter, rows = split_sample(lines)
    if delimiter == " " and any(cell.endswith(",") for row in rows for cell in row.cells):
        text = _TRAILING_COMMA.sub(r"\1", text)
        rows = split_rows(_get_sample_lines(text), delimiter)
    quoted_cell = _compile_single_quoted_cell(delimiter)
    if 2 * sum(any(quoted_cell.findall(line)) for line in lines if "'" in line) > len(rows):
        text = quoted_cell.sub(_convert_single_quotes, text)
        rows = split_rows(_get_sample_lines(text), delimiter)
    elif lines and lines[0].startswith("'") and (header_cells := quoted_cell.findall(lines[0])):
        text = quoted_cell.sub(_convert_single_quotes, text, len(header_cells))
        rows = split_rows(_get_sample_lines(text), delimiter)
    return TextSource(name=name, delimiter=delimiter, text=text, sample_rows=rows)
