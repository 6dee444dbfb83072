"""A parsed table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from ...arrays import Indices, Mask
from ...progress import Progress, ignore_progress
from ...validation import find_name
from .column_names import generate_column_name
from .column_parser import ColumnParser
from .columns import Column
from .escaping import normalise_label, normalise_name
from .number_formats import is_number
from .options import DEFAULT_OPTIONS, ReadOptions
from .readers.delimiters import Row
from .readers.formats import open_file
from .readers.source import Source


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """The n non-empty data rows of one file, or of one file for each class.

    Attributes:
        sources: The cells of each file.
        options: The options with which they were read.
        lines: The line number (n,) of each row in its file.
        is_overlong: Whether each row (n,) has a value beyond the last column.
        sample: The text of the first rows.
        label_indices: The columns that the files declare as the label. More than one is ambiguous.
        paths: The files as they were given, if the table was read from any.
        decimal_marks: The decimal marks that some cell cannot be read without.
        notes: Sentences on how the files were read.
    """

    sources: tuple[Source, ...]
    options: ReadOptions
    columns: tuple[Column, ...]
    lines: Indices
    is_overlong: Mask
    sample: tuple[Row, ...]
    label_indices: tuple[int, ...] = ()
    paths: tuple[Path, ...] = ()
    decimal_marks: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return ", ".join(source.name for source in self.sources)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def format_line(self, row: int) -> str:
        """Return the line number of the row with index `row` and, if there are several, its file."""
        if len(self.sources) == 1:
            return str(self.lines[row])
        return f"{self.lines[row]} of {self.sources[self.columns[-1].codes[row]].name}"

    def find_column(self, name: str) -> int:
        """Return the index of the column `name`: a name, a number from 1, or a 0/1 feature of the column."""
        prefix = name.strip().partition("=")[0]
        is_feature = prefix in self.names and name.strip() not in self.names
        return find_name(prefix if is_feature else name, self.names, "column")

    def find_columns(self, text: str | Iterable[object]) -> list[int]:
        """Return the indices of the comma-separated columns in `text`, or in each of several texts.

        A name may contain commas.
        """
        if not isinstance(text, str):
            return [index for item in text for index in self.find_columns(str(item))]
        parts, indices = text.split(","), []
        while parts:
            counts = range(min(len(parts), 10), 1, -1)
            count = next((count for count in counts if ",".join(parts[:count]).strip() in self.names), 1)
            indices.append(self.find_column(",".join(parts[:count])))
            del parts[:count]
        return indices


def make_names_unique(names: Iterable[str]) -> list[str]:
    """Append a number in parentheses to each repetition of a name."""
    unique: dict[str, None] = {}
    counts = Counter[str]()
    for name in names:
        candidate = name
        while candidate in unique:
            counts[name] += 1
            candidate = f"{name} ({counts[name] + 1})"
        unique[candidate] = None
    return list(unique)


def read_table(
    path: Path, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = ignore_progress
) -> Table:
    """Read and parse the file `path`."""
    return replace(parse_table(open_file(path, options.sheet), options, progress), paths=(path,))


def _apply_declarations(column: Column, index: int, source: Source) -> Column:
    if column.levels and (labels := source.layout.value_labels.get(index)):
        levels = tuple(normalise_label(labels.get(level, level)) for level in column.levels)
        column = replace(
            column,
            levels=levels,
            is_categorical=set(column.levels) <= {"", *labels},
            declared_levels=frozenset(map(normalise_label, filter(None, labels.values()))),
        )
    return replace(
        column, has_unevaluated_formulas=source.formula_lines.get(index, 0) >= source.layout.first_line
    )


def parse_table(
    source: Source, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = ignore_progress
) -> Table:
    """Parse every cell of `source`."""
    notes, source = source.notes, source.transpose() if options.transpose else source
    layout, parser_options = source.layout, replace(options, decimal=source.decimal or options.decimal)
    expects_commas = (
        source.delimiter == ";"
        or parser_options.decimal == "comma"
        or any("," in cell and is_number(cell) for row in layout.sample for cell in row.cells)
    )
    parsers = [ColumnParser(parser_options, expects_commas) for _ in layout.names]
    line_batches, overlong_batches = [], []
    for batch in source.iterate_batches(progress):
        floats, is_stored = (
            batch.cells.select(pl.all().cast(pl.Float64, strict=False)),
            batch.is_stored_number,
        )
        for index, (cells, values) in enumerate(zip(batch.cells.iter_columns(), floats.iter_columns())):
            parsers[index].add_cells(cells, values, None if is_stored is None else is_stored[:, index])
        line_batches.append(batch.lines)
        overlong_batches.append(batch.is_overlong)
    lines, mark_counts = (
        np.concatenate(line_batches),
        sum((parser.mark_counts for parser in parsers), Counter[str]()),
    )
    headers = list(map(normalise_name, layout.names))
    names = make_names_unique(header or generate_column_name(index) for index, header in enumerate(headers))
    columns = tuple(
        _apply_declarations(parser.build_column(name, bool(header), index, lines, mark_counts), index, source)
        for index, (parser, name, header) in enumerate(zip(parsers, names, headers))
    )
    return Table(
        sources=(source,),
        options=options,
        columns=columns,
        lines=lines,
        is_overlong=np.concatenate(overlong_batches),
        sample=layout.sample,
        label_indices=() if layout.label_index is None else (layout.label_index,),
        decimal_marks=frozenset(+mark_counts),
        notes=notes,
    )
