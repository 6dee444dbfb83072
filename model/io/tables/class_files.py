"""Joining one file for each class into one table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from ...errors import InputError
from ...formatting import format_list
from ...limits import MAX_CLASSES, check_limit
from ...progress import Progress, ignore_progress
from .column_names import rank_label_name
from .columns import MAX_LEVELS, Column, hash_texts
from .options import DEFAULT_OPTIONS, ReadOptions
from .readers.delimiters import Row
from .readers.formats import format_file_name
from .readers.source import check_cell_count
from .table import Table, make_names_unique, read_table


def _name_classes(paths: Sequence[Path]) -> list[str]:
    """Return the file stems, or the first other part of the paths that distinguishes them all."""
    stems = [Path(re.sub(r"(?i)\.(gz|zip)$", "", path.name)).stem for path in paths]
    directories = [path.absolute().parent.name for path in paths]
    for names in (stems, directories, [path.name for path in paths], [str(path.resolve()) for path in paths]):
        if len(set(names)) == len(paths):
            return list(map(format_file_name, names))
    raise InputError("A file is given twice. Give one file for each class.")


def _align_columns(table: Table, reference: Table) -> list[Column]:
    """Return the columns of `table` in the order of `reference`: by name if both have names."""
    keys, reference_keys = ([name.casefold() for name in item.names] for item in (table, reference))
    if len(set(keys)) == len(keys) and sorted(keys) == sorted(reference_keys):
        return [table.columns[keys.index(key)] for key in reference_keys]
    has_names = all(any(column.is_named for column in item.columns) for item in (table, reference))
    if keys == reference_keys or (len(keys) == len(reference_keys) and not has_names):
        return list(table.columns)
    raise InputError(
        f"{table.name} has the columns {format_list(table.names)}, but {reference.name} has "
        f"{format_list(reference.names)}. Give every class's file the same columns."
    )


def _concatenate_columns(parts: Sequence[Column]) -> Column:
    offsets = np.cumsum([0, *(len(part.numbers) for part in parts)]).tolist()
    levels = {text: None for part in parts for text in part.levels or ()}
    codes = [np.empty(0, np.uint16)]
    if has_levels := len(levels) <= MAX_LEVELS and all(part.levels for part in parts):
        indices = {text: index for index, text in enumerate(levels)}
        codes = [
            np.array([indices[text] for text in part.levels or ()], np.uint16)[part.codes] for part in parts
        ]
    hashes = None
    if (
        not has_levels
        and all(part.levels or part.hashes is not None for part in parts)
        and not parts[0].is_numeric
    ):
        hashes = np.concatenate(
            [
                hash_texts(pl.Series(part.levels))[part.codes] if part.hashes is None else part.hashes
                for part in parts
            ]
        )
    invalid = [(part.first_invalid, offset) for part, offset in zip(parts, offsets)]
    return replace(
        next((part for part in parts if part.is_named), parts[0]),
        numbers=np.concatenate([part.numbers for part in parts]),
        levels=tuple(levels) if has_levels else None,
        codes=np.concatenate(codes),
        hashes=hashes,
        percent_rows=np.concatenate([part.percent_rows + offset for part, offset in zip(parts, offsets)]),
        invalid_count=sum(part.invalid_count for part in parts),
        first_invalid=next(((cell[0] + offset, cell[1]) for cell, offset in invalid if cell), None),
        is_counter=all(part.is_counter for part in parts),
        error=next((part.error for part in parts if part.error), None),
        has_unevaluated_formulas=any(part.has_unevaluated_formulas for part in parts),
    )


def read_tables(
    paths: Sequence[Path], options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = ignore_progress
) -> Table:
    """Read one table, or join one for each class, with a last column that names each row's file."""
    if len(paths) == 1:
        return read_table(paths[0], options, progress)
    check_limit(len(paths), MAX_CLASSES, "files", "Give one file for each class.")
    class_names, tables = _name_classes(paths), list[Table]()
    for path in paths:
        try:
            tables.append(
                read_table(path, options, lambda share: progress((len(tables) + share) / len(paths)))
            )
        except InputError as error:
            name = format_file_name(path.name)
            raise (error if name in error.cause else error.with_context(name)) from None
        check_cell_count(sum(len(table.lines) * len(table.columns) for table in tables), "the files")
    reference = max(tables, key=lambda table: any(column.is_named for column in table.columns))
    groups = list(zip(*(_align_columns(table, reference) for table in tables)))
    codes = np.repeat(np.arange(len(tables), dtype=np.uint8), [len(table.lines) for table in tables])
    file_column = Column(
        name=make_names_unique([*reference.names, "file"])[-1],
        is_named=True,
        numbers=np.full(len(codes), np.nan),
        levels=tuple(class_names),
        codes=codes,
        percent_rows=np.empty(0, np.intp),
    )
    # Files that have their own label column may be parts of one table.
    label_indices = [
        index
        for index, parts in enumerate(groups)
        if (
            rank_label_name(parts[0].name) == 3
            or (rank_label_name(parts[0].name) and not parts[0].is_numeric)
        )
        and all(1 < part.level_count <= MAX_CLASSES for part in parts)
    ]
    order = [tables[0].columns.index(parts[0]) for parts in groups]
    return Table(
        sources=tuple(table.sources[0] for table in tables),
        options=options,
        columns=(*map(_concatenate_columns, groups), file_column),
        lines=np.concatenate([table.lines for table in tables]),
        is_overlong=np.concatenate([table.is_overlong for table in tables]),
        sample=tuple(
            Row(row.line, [*(row.cells[index] for index in order), class_names[0]])
            for row in tables[0].sample
        ),
        label_indices=(len(groups), *label_indices),
        paths=tuple(path for table in tables for path in table.paths),
        notes=tuple(note for table in tables for note in table.notes),
    )
