"""From a table to labelled rows: the label column, the feature columns and the usable rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Array
from ....data.dataset import Dataset
from ....data.origin import Origin
from ....data.rows import Rows, create_rows
from ....errors import InputError, Remedy
from ....estimation.procedure import check_candidate_count
from ....formatting import format_list, quote_text
from ..column_names import find_output_columns, rank_label_name
from ..columns import Column
from ..readers.formats import format_file_name
from ..table import Table, parse_table
from .identifiers import infer_first_column_role, is_evident_identifier, is_row_number
from .label_inference import has_same_partition, infer_label
from .labels import encode_classes
from .missing_values import check_formulas, describe_skipped_rows, extract_features

MAX_TRIAL_CELLS = 1_000_000
"""The largest table that is transposed on trial, to check that remedy."""


@dataclass(frozen=True)
class ColumnOptions:
    """The user's choices. Columns are indices, and None is inferred.

    Attributes:
        excluded: Columns that are neither the label nor features.
        redundant: Columns that are no features, which has no bearing on the label.
        label_case: "merge" or "keep", for labels that differ only in letter case.
        allows_close_calls: Whether an ambiguous label or identifier is guessed, with a note, or refused.
        is_stepwise: Whether the features are candidates for stepwise selection, which may be many more.
    """

    label: int | None = None
    features: Sequence[int] | None = None
    excluded: Collection[int] = ()
    label_case: str | None = None
    allows_close_calls: bool = False
    is_stepwise: bool = False
    redundant: Collection[int] = ()


INFER_ALL = ColumnOptions()


@dataclass(frozen=True)
class TableRows:
    """The labelled rows of a table.

    Attributes:
        classes: The class names (K,).
        notes: Sentences on what was inferred and left out.
        read_options: As in `Fit`.
        close_calls: The ambiguities that were guessed, each with the alternatives as its remedies.
    """

    rows: Rows
    classes: tuple[str, ...]
    notes: tuple[str, ...]
    read_options: frozendict[str, str]
    close_calls: tuple[InputError, ...] = ()


def infer_features(
    table: Table, label: int | None, excluded: Collection[int] = ()
) -> tuple[list[int], dict[int, str]]:
    """Return the indices of the feature columns, and the reason why each other non-empty one is unused."""
    features, reasons, output_columns = [], {}, find_output_columns(table.names)
    label_column = None if label is None else table.columns[label]
    for index, column in enumerate(table.columns):
        if index == label or index in excluded or not column.level_count:
            continue
        if index in output_columns:
            reasons[index] = "an earlier classification"
        elif not column.is_numeric:
            reasons[index] = "text"
        elif is_evident_identifier(table, index) or (
            index == 0 and infer_first_column_role(table, label) == "identifier"
        ):
            reasons[index] = "an id or date"
        elif (
            label_column
            and column.is_integral
            and 3 * column.level_count <= len(table.lines)
            and has_same_partition(column, label_column)
        ):
            reasons[index] = "a code for the label"
        else:
            features.append(index)
    row_numbers = [index for index in features if is_row_number(table.columns[index], label_column)]
    if len(row_numbers) < len(features):
        features = [index for index in features if index not in row_numbers]
        reasons |= dict.fromkeys(row_numbers, "a row number")
    return features, reasons


def _check_labels_are_repeated(column: Column, labels: Array, class_count: int) -> None:
    """Raise InputError if `labels` (n,) name each class only on the first row of its group."""
    if labels[0] >= 0 and np.count_nonzero(labels >= 0) == class_count < len(labels) - 1:
        raise InputError(
            f"The label column {quote_text(column.name)} names each class on one row only, and "
            f"{len(labels) - class_count:,} rows have no label. Repeat each label on every row of its group; "
            "in a spreadsheet, use Fill Down."
        )


def _extract_rows(table: Table, label: int, features: list[int], label_case: str | None) -> TableRows:
    column, names = table.columns[label], tuple(table.names[index] for index in features)
    if not features:
        raise InputError(
            f"There is no numeric column to use as a feature beside the label {quote_text(column.name)}.",
            Remedy("Choose at least one", features=None),
            Remedy("Choose another label", label=None),
        )
    if label in features or len(set(features)) < len(features):
        raise InputError(f"A column is used twice among the label and {format_list(names)}. Use each once.")
    check_formulas([column])
    extracted = extract_features(table, features)
    values, is_missing = extracted.values, np.isnan(extracted.values.T)
    if (is_empty := is_missing.all(axis=1)).any():
        name = quote_text(names[int(is_empty.argmax())])
        raise InputError(f"Column {name} holds no numbers.", Remedy("Choose numeric features", features=None))
    is_used = ~is_missing.any(axis=0) & ~table.is_overlong
    classes, level_classes, label_notes = encode_classes(
        column, is_used, label_case, table.options.missing_values
    )
    labels, lines = level_classes[column.codes], table.lines
    _check_labels_are_repeated(column, labels, len(classes))
    is_used &= labels >= 0
    if not is_used.all():
        values, labels, lines = values.T.compress(is_used, axis=1).T, labels[is_used], lines[is_used]
    skipped_count, levels = len(is_used) - len(labels), column.levels or ()
    has_case_variants = len({level.casefold() for level in levels}) < len(levels)
    paths = tuple(format_file_name(str(path)) for path in table.paths)
    origin = Origin("" if paths else table.name, paths, column.name, skipped_count)
    rows = create_rows(Dataset(values, labels, len(classes)), names, origin, lines)
    read_options = table.options.format_options()
    return TableRows(
        replace(rows, table_indices=np.flatnonzero(is_used).astype(np.int32)),
        tuple(classes),
        (*label_notes, *extracted.notes, *describe_skipped_rows(table, features, is_used)),
        read_options | {"label-case": label_case} if label_case and has_case_variants else read_options,
    )


def _find_close_calls(
    table: Table, options: ColumnOptions, labels: list[int], features: list[int]
) -> list[InputError]:
    errors, names = [], table.names
    if len(labels) > 1:
        errors.append(
            InputError(
                "The label could be any of the columns "
                f"{format_list(quote_text(names[index]) for index in labels)}.",
                *(Remedy(f"Use {quote_text(names[index])}", label=names[index]) for index in labels[:4]),
            )
        )
    if (
        options.features is None
        and 0 in features[:-1]
        and infer_first_column_role(table, labels[0]) == "ambiguous"
    ):
        errors.append(
            InputError(
                f"Column {quote_text(names[0])} has distinct integers, which could be ids or measurements.",
                Remedy("Exclude it", exclude=names[0]),
                Remedy("Keep it as a feature", features=",".join(names[index] for index in features)),
            )
        )
    return errors


def _describe_roles(
    table: Table, options: ColumnOptions, table_rows: TableRows, unused: dict[int, str]
) -> list[str]:
    source = table.sources[0]
    label_origin = "" if options.label is not None or table.label_indices else " (guessed)"
    feature_origin = "" if options.features is not None else " (guessed)"
    notes = [
        f"Label{label_origin}: {table_rows.rows.origin.label}. Features{feature_origin}: "
        f"{format_list(table_rows.rows.columns)}."
    ]
    if len(source.sheets) > 1:
        notes.insert(0, f"Sheet: {source.sheet}. The file has: {format_list(source.sheets)}.")
    if unused:
        notes.append(
            "Not used: "
            f"{format_list(f'{table.names[index]} ({reason})' for index, reason in unused.items())}."
        )
    percentages = [
        column.name
        for column in table.columns
        if column.percent_rows.size and column.name in table_rows.rows.columns
    ]
    if percentages and table.options.percent is None:
        notes.append(f"12% is read as 0.12 in: {format_list(percentages)}.")
    return notes


def _select_rows(table: Table, options: ColumnOptions) -> TableRows:
    if options.label in options.excluded:
        raise InputError("The label column is also excluded.", Remedy("Choose another label", label=None))
    if options.label is None or options.features is None:
        columns = [
            column
            for index, column in enumerate(table.columns)
            if column.has_unevaluated_formulas and index not in options.excluded
        ]
        check_formulas(columns, Remedy("Exclude it", exclude=",".join(column.name for column in columns)))
    unavailable = {*options.excluded, *(options.features or ())}
    labels = infer_label(table, unavailable) if options.label is None else [options.label]
    label_column = table.columns[labels[0]]
    is_guessed = options.label is None and not table.label_indices and not rank_label_name(label_column.name)
    if (
        is_guessed
        and label_column.is_numeric
        and (label_column.levels is None or 2 * label_column.level_count > len(table.lines))
    ):
        others = format_list(quote_text(table.names[index]) for index in sorted(unavailable))
        raise InputError(
            f"No column{f' besides {others}' if others else ''} has a few repeated values, as a label does.",
            Remedy("Choose the label column", label=None),
            Remedy("Give one file for each class"),
        )
    if options.features is None:
        features, unused = infer_features(table, labels[0], {*options.excluded, *options.redundant})
    else:
        features, unused = [index for index in options.features if index not in options.excluded], {}
    close_calls = _find_close_calls(table, options, labels, features)
    if close_calls and not options.allows_close_calls:
        raise close_calls[0]
    check_candidate_count(len(features), options.is_stepwise)
    table_rows = _extract_rows(table, labels[0], features, options.label_case)
    if len(table_rows.rows) == len(table_rows.classes) and len(table.columns) > 2 * len(table.lines):
        raise InputError(
            f"Every class in column {quote_text(table.names[labels[0]])} has a single row.",
            Remedy("Choose another label column", label=None),
        )
    notes = (*table.notes, *_describe_roles(table, options, table_rows, unused), *table_rows.notes)
    return replace(table_rows, notes=notes, close_calls=tuple(close_calls))


def _is_transposable(table: Table) -> bool:
    """Test whether `table` is wider than it is long, and its transpose has labelled rows."""
    row_count, width = len(table.lines), len(table.columns)
    if (
        table.options.transpose
        or len(table.sources) > 1
        or not row_count < width <= MAX_TRIAL_CELLS / max(row_count, 1)
    ):
        return False
    try:
        transposed = parse_table(table.sources[0], replace(table.options, transpose=True))
        table_rows = _select_rows(transposed, ColumnOptions(allows_close_calls=True))
    except InputError:
        return False
    return len(table_rows.rows) >= 2 * len(table_rows.classes)


def select_rows(table: Table, options: ColumnOptions = INFER_ALL) -> TableRows:
    """Return the labelled rows of `table`. What `options` leave open is inferred, and the notes say so."""
    try:
        return _select_rows(table, options)
    except InputError as error:
        cause, remedies, source = (
            " ".join([*table.notes, error.cause]),
            list(error.remedies),
            table.sources[0],
        )
        if _is_transposable(table):
            cause += " The table seems to have a row for each feature."
            remedies.insert(0, Remedy("Transpose it", transpose=True))
        if len(source.sheets) > 1 and table.options.sheet is None:
            cause = f"Sheet {quote_text(source.sheet or '')}: {cause}"
            remedies.append(Remedy(f"Choose another of the sheets {format_list(source.sheets)}", sheet=None))
        raise type(error)(cause, *remedies) from None
