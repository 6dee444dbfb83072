"""The labelled rows of a table whose label and feature columns are known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Array, Floats, Mask
from ....data.dataset import Dataset
from ....data.origin import Encoding, Origin
from ....data.rows import Rows, create_rows
from ....errors import InputError, Remedy
from ....formatting import format_count, format_list, quote_text
from ..columns import Column
from ..readers.formats import format_file_name
from ..table import Table
from .categories import encode_category, list_encodings
from .labels import encode_classes
from .missing_values import check_formulas, describe_gaps, describe_skipped_rows, extract_column


@dataclass(frozen=True)
class TableRows:
    """The labelled rows of a table.

    Attributes:
        classes: The class names (K,).
        notes: Sentences on what was inferred and left out.
        encodings: As in `Fit`.
        read_options: As in `Fit`.
        close_calls: The ambiguities that were guessed, each with the alternatives as its remedies.
    """

    rows: Rows
    classes: tuple[str, ...]
    notes: tuple[str, ...]
    encodings: frozendict[str, Encoding]
    read_options: frozendict[str, str]
    close_calls: tuple[InputError, ...] = ()


def extract_features(
    table: Table,
    columns: Sequence[int],
    encodings: Sequence[Encoding],
    expected_ranges: Sequence[tuple[float, float] | None] | None = None,
) -> tuple[Floats, list[str]]:
    """Return the values (n, d) of the features `encodings` before any logarithm, NaN if missing, and notes.

    `columns` (d,) has the column index of each, and `expected_ranges` (d,) are passed to `detect_codes`.
    """
    check_formulas([table.columns[index] for index in dict.fromkeys(columns)])
    values, codes, notes = np.empty((len(columns), len(table.lines))), list[str](), list[str]()
    for position, (index, encoding) in enumerate(zip(columns, encodings)):
        if encoding.level is None:
            values[position], detected = extract_column(
                table, index, expected_ranges[position] if expected_ranges else None
            )
            codes += detected
        else:
            notes += encode_category(table, index, encoding, values[position])
    if codes:
        notes.append(f"Read as a missing-value code, far outside the other values: {format_list(codes)}.")
    return values.T, list(dict.fromkeys(notes))


def _check_labels_are_repeated(column: Column, labels: Array, class_count: int) -> None:
    """Raise InputError if `labels` (n,) name each class only on the first row of its group."""
    if labels[0] >= 0 and np.count_nonzero(labels >= 0) == class_count < len(labels) - 1:
        raise InputError(
            f"The label column {quote_text(column.name)} names each class on one row only, and "
            f"{len(labels) - class_count:,} rows have no label. Repeat each label on every row of its group; "
            "in a spreadsheet, use Fill Down."
        )


def _needs_imputation(label: Column, is_complete: Mask) -> bool:
    """Test whether fewer than half of the rows that have a `label` are complete."""
    if label.levels is not None:
        is_complete = is_complete[
            np.array([text not in label.missing_markers for text in label.levels])[label.codes]
        ]
    return bool(2 * np.count_nonzero(is_complete) < len(is_complete))


def extract_rows(
    table: Table, label: Column, features: Sequence[int], label_case: str | None, missing: str | None
) -> TableRows:
    """Return the usable rows of the columns `features`. The other arguments are as in `ColumnOptions`."""
    check_formulas([label])
    pairs = [(index, encoding) for index in features for encoding in list_encodings(table, index)]
    columns, encodings = [index for index, _ in pairs], [encoding for _, encoding in pairs]
    values, notes = extract_features(table, columns, encodings)
    is_missing = np.isnan(values.T)
    if (is_empty := is_missing.all(axis=1)).any():
        name = quote_text(encodings[int(is_empty.argmax())].column)
        raise InputError(f"Column {name} holds no numbers.", Remedy("Choose numeric features", features=None))
    is_complete = ~is_missing.any(axis=0)
    is_imputed = missing == "impute" or (missing is None and _needs_imputation(label, is_complete))
    is_used = (~is_missing.all(axis=0) if is_imputed else is_complete) & ~table.is_overlong
    gaps = describe_gaps(table, columns, is_missing)
    try:
        classes, level_classes, label_notes = encode_classes(
            label, is_used, label_case, table.options.missing_values
        )
    except InputError as error:
        if (
            is_imputed
            or not gaps
            or label.level_count < 2
            or any(item.is_complete for item in error.remedies)
        ):
            raise
        raise InputError(
            f"{error.cause} {gaps[0]}", Remedy("Fill the gaps", missing="impute"), *error.remedies
        ) from None
    labels = level_classes[label.codes]
    _check_labels_are_repeated(label, labels, len(classes))
    is_used &= labels >= 0
    notes = [*label_notes, *notes, *gaps, *describe_skipped_rows(table, features, is_used)]
    if is_imputed and (count := int(np.count_nonzero(is_used & ~is_complete))):
        reason = "" if missing else "Fewer than half of the rows are complete. "
        notes.append(
            f"{reason}Filled the gaps of {format_count(count, 'row')} with the training mean of their column."
        )
    indices = np.flatnonzero(is_used).astype(np.int32)
    paths = tuple(format_file_name(str(path)) for path in table.paths)
    rows = create_rows(
        Dataset(values if is_used.all() else values.T.take(indices, axis=1).T, labels[indices], len(classes)),
        [encoding.feature_name for encoding in encodings],
        Origin("" if paths else table.name, paths, label.name, len(is_used) - len(indices)),
        table.lines[indices],
    )
    levels, read_options = label.levels or (), table.options.format_options()
    has_case_variants = len({level.casefold() for level in levels}) < len(levels)
    return TableRows(
        replace(rows, table_indices=indices, is_imputed=is_imputed),
        tuple(classes),
        tuple(notes),
        frozendict({item.feature_name: item for item in encodings if item.level is not None}),
        read_options | {"label-case": label_case} if label_case and has_case_variants else read_options,
    )
