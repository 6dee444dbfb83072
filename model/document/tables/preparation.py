"""From a table to the rows that `create_fitted_scene` takes: the steps that treat each row on its own."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from ...data.origin import ConditionSplit
from ...data.rows import Rows
from ...data.splits import exclude_lines
from ...errors import InputError
from ...estimation.fitting import find_dropped_columns
from ...estimation.procedure import Procedure
from ...formatting import format_count, format_list, quote_text
from ...io.tables.conditions import parse_condition
from ...io.tables.inference.selection import ColumnOptions, select_rows
from ...io.tables.table import Table
from ..fit import Fit
from .encodings import omit_unseen_levels, take_logarithms
from .held_out import RowSplit, split_rows
from .link import link_table


@dataclass(frozen=True)
class RowOptions:
    """The names of the columns whose `logarithms` are used, and the rows that are held out of the fit."""

    logarithms: Collection[str] = ()
    test_split: RowSplit = None
    excluded_lines: Collection[float] = ()


@dataclass(frozen=True)
class PreparedRows:
    """The arguments of `create_fitted_scene`, with `notes` and `close_calls` as in `TableRows`."""

    rows: Rows
    classes: tuple[str, ...]
    procedure: Procedure
    fit: Fit
    notes: tuple[str, ...] = ()
    close_calls: tuple[InputError, ...] = ()


def _describe_dropped_columns(names: tuple[str, ...], dropped: dict[int, list[int]]) -> list[str]:
    constants = [quote_text(names[index]) for index, sources in dropped.items() if not sources]
    return [
        *([f"Left out as constant: {format_list(constants)}."] if constants else []),
        *(
            f"Left out {quote_text(names[index])}, a linear function of "
            f"{format_list(quote_text(names[source]) for source in sources)}."
            for index, sources in dropped.items()
            if sources
        ),
    ]


def prepare_rows(
    table: Table,
    columns: ColumnOptions,
    options: RowOptions,
    procedure: Procedure,
    *,
    is_linked: bool = False,
) -> PreparedRows:
    """Select the label and features of `table`, encode them, and hold rows out.

    Features that `columns` names are always used. The column of a condition is otherwise no feature.
    With `is_linked`, the rows keep `table` in memory, so that their columns can be changed.
    """
    procedure = replace(procedure, keeps_redundant=procedure.keeps_redundant or columns.features is not None)
    columns = replace(columns, is_stepwise=procedure.is_stepwise)
    if isinstance(options.test_split, ConditionSplit):
        index = parse_condition(options.test_split.condition, table).column
        if index not in (columns.label, *(columns.features or ())):
            columns = replace(columns, excluded={*columns.excluded, index})
    selected = select_rows(table, columns)
    rows, encodings = take_logarithms(
        link_table(selected.rows, table, selected.classes) if is_linked else selected.rows, options.logarithms
    )
    rows = exclude_lines(split_rows(rows, options.test_split, table), options.excluded_lines)
    row_count = len(rows)
    rows, encodings = omit_unseen_levels(rows, selected.encodings | encodings)
    notes = selected.notes
    if len(rows) < row_count:
        notes += (
            f"Left out {format_count(row_count - len(rows), 'held-out row')} with a text value "
            "that the fit lacks.",
        )
    data, fit = rows.get_dataset(rows.columns), Fit(encodings=encodings, read_options=selected.read_options)
    if not (counts := data.count_class_rows()).all():
        state = f"in the test set ({rows.test_split.description})" if rows.test_split else "excluded"
        raise InputError(
            f"Every row of class {quote_text(selected.classes[int(counts.argmin())])} is {state}. "
            "Leave some rows of each class to fit."
        )
    dropped = find_dropped_columns(data, procedure)
    redundant = [
        encoding
        for index in sorted(dropped)
        if not (encoding := fit.get_encoding(rows.columns[index])).levels
    ]
    if not (names := [encoding.column for encoding in redundant]):  # `fit_rows` drops a redundant 0/1 feature
        notes += tuple(_describe_dropped_columns(rows.columns, dropped))
        return PreparedRows(rows, selected.classes, procedure, fit, notes, selected.close_calls)
    # Selecting again brings back the rows that lacked only the value of a redundant column.
    dropped = {
        index: sources
        for index, sources in dropped.items()
        if fit.get_encoding(rows.columns[index]) in redundant
    }
    prepared = prepare_rows(
        table,
        replace(columns, redundant={*columns.redundant, *map(table.names.index, names)}),
        replace(options, logarithms=set(options.logarithms) - set(names)),
        procedure,
        is_linked=is_linked,
    )
    notes = (*prepared.notes, *_describe_dropped_columns(rows.columns, dropped))
    return replace(prepared, fit=replace(prepared.fit, dropped=(*names, *prepared.fit.dropped)), notes=notes)
