"""The options of `quadrica fit` for logarithms, the test set and the rows that are saved."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..api.options import convert_matrix
from ..document.fitting import replace_data
from ..document.remaining_data import describe_remaining_data
from ..document.row_edits import format_saved_rows, mark_test_rows, split_rows
from ..document.scene import Scene
from ..document.tables.encodings import take_logarithms
from ..document.tables.held_out import attach_test_table
from ..errors import InputError, Remedy
from ..estimation.row_pool import EXCLUDED, RowPool, create_pool
from ..formatting import format_list, quote_text
from ..io.tables.class_files import read_tables
from ..io.tables.conditions import parse_condition
from ..io.tables.inference.selection import Selection, SelectionOptions, select_rows
from ..io.tables.options import ReadOptions
from ..io.tables.table import Table
from .output import print_notes

ROW_OPTIONS = ("exclude_rows", "test", "test_where", "test_fraction")


def _exclude_lines(pool: RowPool, text: str) -> RowPool:
    """Return `pool` with the rows excluded whose line numbers `text` lists."""
    lines = convert_matrix(text, "exclude-rows").ravel()
    if len(absent := lines[~np.isin(lines, pool.rows.lines)]):
        raise InputError(
            f"--exclude-rows: no usable row is on line {format_list(f'{line:.12g}' for line in absent)}. "
            f"Give line numbers of the file, from {pool.rows.lines.min()} to {pool.rows.lines.max()}."
        )
    is_excluded = np.isin(pool.rows.lines, lines)
    if is_excluded.sum() > len(set(lines)):
        raise InputError("--exclude-rows is ambiguous with several tables. Delete the rows from their files.")
    return replace(pool, flags=pool.flags | is_excluded * np.uint8(EXCLUDED))


def select_training_rows(table: Table, options: SelectionOptions, arguments: Namespace) -> Selection:
    """As `select_rows`, with `--log`, `--exclude-rows`, `--test-fraction` and `--test-where` applied."""
    condition = None if arguments.test_where is None else parse_condition(arguments.test_where, table)
    if condition and condition.column not in (options.label, *(options.features or ())):
        options = replace(options, excluded={*options.excluded, condition.column})
    selection = select_rows(table, options)
    columns = [table.names[index] for names in arguments.log for index in table.find_columns(names)]
    if absent := [quote_text(name) for name in columns if name not in selection.features]:
        raise InputError(
            f"Only a feature can have a logarithm, and {format_list(absent)} is not one.",
            Remedy(f"Choose among {format_list(selection.features)}", log=None),
        )
    selection = take_logarithms(selection, columns)
    if condition:
        is_test = condition.match_rows(table)[selection.is_used]
        pool = mark_test_rows(create_pool(selection.data), is_test, condition.describe(table))
    elif arguments.test_fraction is not None:
        pool = split_rows(create_pool(selection.data), arguments.test_fraction, arguments.seed)
    elif arguments.exclude_rows is not None:
        pool = create_pool(selection.data)
    else:
        return selection
    if arguments.exclude_rows is not None:
        pool = _exclude_lines(pool, arguments.exclude_rows)
    if not (counts := pool.fit_rows.count_class_rows()).all():
        state = f"in the test set ({pool.test_origin})" if pool.test_rows else "excluded"
        raise InputError(
            f"Every row of class {quote_text(selection.classes[int(counts.argmin())])} is {state}. "
            "Leave some rows of each class to fit."
        )
    return replace(selection, data=pool.fit_rows, pool=pool)


def attach_test_file(scene: Scene, test_path: Path | None, options: ReadOptions) -> Scene:
    """Make the table `test_path`, if there is one, the test set of `scene`."""
    if test_path is not None:
        scene, notes = attach_test_table(scene, read_tables([test_path], options))
        print_notes(*notes)
    return scene


def select_saved_rows(scene: Scene, omits_rows: bool) -> Scene:
    """Return `scene` with or without its rows, and note on standard error what it holds."""
    if omits_rows or not scene.all_rows:
        print_notes(*describe_remaining_data(scene))
        return replace_data(scene, None)
    print_notes(f"The scene holds {format_saved_rows(scene)}. --no-data leaves them out.")
    return scene
