"""The role of each column of a table: the label, a feature, the group, the id, or none."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ....errors import InputError, Remedy
from ....estimation.procedure import check_candidate_count
from ....formatting import format_count, format_list, quote_text
from ..column_names import SUBJECT_NAME, find_output_columns, rank_label_name
from ..columns import Column
from ..table import Table, parse_table
from .categories import is_category
from .extraction import TableRows, extract_rows
from .groups import encode_groups, infer_group, infer_id_column, read_ids
from .identifiers import infer_first_column_role, is_evident_identifier, is_row_number, is_subject_number
from .label_inference import has_same_partition, infer_label
from .labels import encode_classes, join_labels
from .missing_values import check_formulas

MAX_TRIAL_CELLS = 1_000_000
"""The largest table that is transposed on trial, to check that remedy."""
NO_GROUP = -1


@dataclass(frozen=True)
class ColumnOptions:
    """The user's choices. Columns are indices, and None is inferred.

    Attributes:
        excluded: Columns that are neither the label nor features.
        label_case: "merge" or "keep", for labels that differ only in letter case.
        allows_close_calls: Whether an ambiguous label or identifier is guessed, with a note, or refused.
        is_stepwise: Whether the features are candidates for stepwise selection, which may be many more.
        redundant: Columns that are no features, which has no bearing on the label.
        extra_labels: Columns whose values are joined to those of `label`.
        group: The column of subjects, or NO_GROUP.
        encodes_categories: Whether text columns are features even if `features` does not name them.
        missing: "skip" or "impute", for incomplete rows.
    """

    label: int | None = None
    features: Sequence[int] | None = None
    excluded: Collection[int] = ()
    label_case: str | None = None
    allows_close_calls: bool = False
    is_stepwise: bool = False
    redundant: Collection[int] = ()
    extra_labels: tuple[int, ...] = ()
    group: int | None = None
    id_column: int | None = None
    encodes_categories: bool = False
    missing: str | None = None

    @property
    def reserved_columns(self) -> set[int]:
        """The columns that have a role besides the first label and the features."""
        return {
            index
            for index in (*self.extra_labels, self.group, self.id_column)
            if index is not None and index >= 0
        }


INFER_ALL = ColumnOptions()


def _find_unused_reason(table: Table, index: int, label: int | None) -> str | None:
    """Return why column `index` is no feature by default, if so."""
    column, label_column = table.columns[index], None if label is None else table.columns[label]
    if index in table.sources[0].layout.non_input_indices:
        return "not among the file's @inputs"
    is_label_code = (
        label_column
        and 3 * column.level_count <= len(table.lines)
        and has_same_partition(column, label_column)
    )
    if not column.is_numeric:
        return "a name for the label" if is_label_code else "text"
    if is_evident_identifier(table, index) or (
        index == 0 and infer_first_column_role(table, label) == "identifier"
    ):
        return "an id or date"
    return "a code for the label" if is_label_code and column.is_integral else None


def infer_features(
    table: Table, label: int | None, excluded: Collection[int] = ()
) -> tuple[list[int], dict[int, str]]:
    """Return the indices of the numeric feature columns, and why each other non-empty column is unused."""
    features, reasons, output_columns = [], {}, find_output_columns(table.names)
    label_column, row_count = None if label is None else table.columns[label], len(table.lines)
    for index, column in enumerate(table.columns):
        if index == label or index in excluded or not column.level_count:
            continue
        if (
            reason := "an earlier classification"
            if index in output_columns
            else _find_unused_reason(table, index, label)
        ):
            reasons[index] = reason
        else:
            features.append(index)
    gap_counts = {index: int(np.count_nonzero(np.isnan(table.columns[index].numbers))) for index in features}
    for doubtful in (
        {
            index: f"empty in {count:,} of {row_count:,} rows"
            for index, count in gap_counts.items()
            if 2 * count > row_count
        },
        {index: "a row number" for index in features if is_row_number(table.columns[index], label_column)},
        {
            index: "a subject number"
            for index in features
            if is_subject_number(table.columns[index], label_column)
        },
    ):
        if remaining := [index for index in features if index not in doubtful]:
            features, reasons = remaining, reasons | doubtful
    return features, reasons


def _infer_labels(table: Table, options: ColumnOptions) -> list[int]:
    """Return the plausible label columns, the likeliest first."""
    if options.label is not None:
        return [options.label]
    unavailable = {*options.excluded, *(options.features or ()), *options.reserved_columns}
    labels = infer_label(table, unavailable)
    column = table.columns[labels[0]]
    is_guessed = not table.label_indices and not rank_label_name(column.name)
    if (
        is_guessed
        and column.is_numeric
        and (column.levels is None or 2 * column.level_count > len(table.lines))
    ):
        others = format_list(quote_text(table.names[index]) for index in sorted(unavailable))
        raise InputError(
            f"No column{f' besides {others}' if others else ''} has a few repeated values, as a label does.",
            Remedy("Choose the label column", label=None),
            Remedy("Give one file for each class"),
        )
    return labels


def _find_close_calls(
    table: Table, options: ColumnOptions, labels: list[int], features: list[int]
) -> list[InputError]:
    errors, names = [], table.names
    if len(labels) > 1:
        errors.append(
            InputError(
                "The label could be any of the columns "
                f"{format_list(quote_text(names[index]) for index in labels)}.",
                *(Remedy(f"Use {quote_text(names[index])}", label=names[index]) for index in labels),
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


def _find_evident_group(table: Table, label: Column, candidates: list[int]) -> int | None:
    with suppress(InputError):  # the extraction of the rows reports a label that cannot be used
        if candidates:
            level_classes = encode_classes(label, ~table.is_overlong, "merge", table.options.missing_values)[
                1
            ]
            return infer_group(table, candidates, level_classes[label.codes])
    return None


def _check_features(table: Table, labels: Sequence[int], features: list[int], texts: list[int]) -> None:
    if not features:
        raise InputError(
            "There is no numeric column to use as a feature beside the label "
            f"{quote_text(table.names[labels[0]])}.",
            *([Remedy("Use the text columns", encode_categories=True)] if texts else []),
            Remedy("Choose at least one", features=None),
            Remedy("Choose another label", label=None),
        )
    if len({*labels, *features}) < len(labels) + len(features):
        names = format_list(table.names[index] for index in features)
        raise InputError(f"A column is used twice among the label and {names}. Use each once.")


def _describe_roles(
    table: Table, options: ColumnOptions, selected: TableRows, unused: dict[int, str]
) -> list[str]:
    source, rows = table.sources[0], selected.rows
    label_origin = "" if options.label is not None or table.label_indices else " (guessed)"
    feature_origin = "" if options.features is not None else " (guessed)"
    notes = [
        f"Label{label_origin}: {rows.origin.label}. Features{feature_origin}: {format_list(rows.columns)}."
    ]
    if len(source.sheets) > 1:
        notes.insert(0, f"Sheet: {source.sheet}. The file has: {format_list(source.sheets)}.")
    if unused:
        notes.append(
            "Not used: "
            f"{format_list(f'{table.names[index]} ({reason})' for index, reason in unused.items())}."
        )
    if references := dict.fromkeys(f"{item.column}={item.levels[0]}" for item in selected.encodings.values()):
        notes.append(f"Text columns became 0/1 features, which are all 0 for {format_list(references)}.")
    percentages = [
        column.name for column in table.columns if column.percent_rows.size and column.name in rows.columns
    ]
    if percentages and table.options.percent is None:
        notes.append(f"12% is read as 0.12 in: {format_list(percentages)}.")
    return notes


def _attach_groups(table: Table, selected: TableRows, group: int, is_inferred: bool) -> TableRows:
    rows, name = selected.rows, table.names[group]
    groups = encode_groups(table.columns[group])[rows.table_indices]
    is_known = groups >= 0
    if 2 * (blank_count := int(np.count_nonzero(~is_known))) >= len(groups):
        raise InputError(
            f"The group column {quote_text(name)} is empty in {blank_count:,} of {len(groups):,} rows.",
            Remedy("Repeat each name on every row of its group"),
            Remedy("Use no groups", group="none"),
        )
    if (count := np.count_nonzero(np.bincount(groups[is_known]))) < 2:
        raise InputError(
            f"The group column {quote_text(name)} has a single value, so nothing could be held out.",
            Remedy("Use no groups", group="none"),
        )
    reason = " (guessed, as its values repeat within the classes)" if is_inferred else ""
    note = (
        f"Groups{reason}: {name}. The validation holds out each of its "
        f"{format_count(int(count), 'value')} whole."
    )
    if blank_count:  # each could belong to a group on the other side of a split
        note += (
            f" Left out {format_count(blank_count, 'row')} without one: line "
            f"{format_list(rows.lines[~is_known].tolist())}."
        )
    origin = replace(rows.origin, group_column=name, skipped_count=rows.origin.skipped_count + blank_count)
    rows = replace(rows, groups=groups, origin=origin).select_rows(is_known)
    return replace(selected, rows=rows, notes=(*selected.notes, note))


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
    candidates = _infer_labels(table, options)
    labels = [candidates[0], *options.extra_labels]
    if options.features is None:
        features, unused = infer_features(
            table, labels[0], {*options.excluded, *options.redundant, *options.reserved_columns}
        )
    else:
        features, unused = [index for index in options.features if index not in options.excluded], {}
    close_calls = _find_close_calls(table, options, candidates, features)
    if close_calls and not options.allows_close_calls:
        raise close_calls[0]
    label, used = join_labels(table, labels), {*labels, *features, *options.redundant}
    others = [index for index in range(len(table.columns)) if index not in used]
    evident_group = _find_evident_group(table, label, others) if options.group in (None, NO_GROUP) else None
    group = evident_group if options.group is None else options.group
    texts = [
        index
        for index, reason in unused.items()
        if reason == "text" and index != evident_group and is_category(table, index)
    ]
    if options.encodes_categories:
        features, texts = sorted([*features, *texts]), []
    _check_features(table, labels, features, texts)
    check_candidate_count(len(features), options.is_stepwise)
    selected = extract_rows(table, label, features, options.label_case, options.missing)
    rows = selected.rows
    if len(rows) == len(selected.classes) and len(table.columns) > 2 * len(table.lines):
        raise InputError(
            f"Every class in column {quote_text(label.name)} has a single row.",
            Remedy("Choose another label column", label=None),
        )
    id_column = infer_id_column(table, others) if options.id_column is None else options.id_column
    origin = replace(
        rows.origin,
        group_column="" if group == NO_GROUP and evident_group is not None else None,
        id_column=None if options.id_column is None else table.names[options.id_column],
    )
    rows = replace(
        rows, origin=origin, ids=None if id_column is None else read_ids(table, id_column)[rows.table_indices]
    )
    unused = {index: reason for index, reason in unused.items() if index != group and index not in features}
    notes = [*table.notes, *_describe_roles(table, options, selected, unused), *selected.notes]
    if texts:
        names = format_list(quote_text(table.names[index]) for index in texts)
        notes.append(f"To use {names} as 0/1 features, tick or name them, or give --encode-categories.")
    if group is None and (
        subjects := [
            index for index in others if SUBJECT_NAME.fullmatch(table.names[index]) and index != id_column
        ]
    ):
        name = quote_text(table.names[subjects[0]])
        notes.append(f"If rows with the same {name} are not independent, make it the group (--group).")
    selected = replace(selected, rows=rows, notes=tuple(notes), close_calls=tuple(close_calls))
    return (
        selected
        if group is None or group == NO_GROUP
        else _attach_groups(table, selected, group, options.group is None)
    )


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
