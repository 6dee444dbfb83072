"""Features that are computed from a table's column."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ...arrays import Floats
from ...classifier import Classifier
from ...data.origin import Encoding
from ...data.rows import Rows
from ...errors import InputError, Remedy
from ...formatting import format_count, format_list, quote_text
from ..scene import validate_names


def take_logarithms(rows: Rows, columns: Collection[str]) -> tuple[Rows, frozendict[str, Encoding]]:
    """Replace the `columns` of `rows` with their logarithms. Also return the encodings of the new columns."""
    if absent := [quote_text(name) for name in columns if name not in rows.columns]:
        raise InputError(
            f"Only a feature can have a logarithm, and {format_list(absent)} is not one.",
            Remedy(f"Choose among {format_list(rows.columns)}", log=None),
        )
    if not columns:
        return rows, frozendict()
    encodings, values = (
        [Encoding(name, name in columns) for name in rows.columns],
        rows.values.copy(order="F"),
    )
    for encoding, column in zip(encodings, values.T):
        if not encoding.is_logarithm:
            continue
        if (is_invalid := column <= 0).any():
            first, count = int(is_invalid.argmax()), format_count(int(is_invalid.sum()), "row")
            raise InputError(
                f"{quote_text(encoding.column)} has no logarithm in {count} "
                f"with a value of 0 or less, such as {column[first]:g} on line {rows.lines[first]}.",
                Remedy("Use it without the logarithm"),
            )
        np.log(column, out=column)
    names = validate_names([encoding.feature_name for encoding in encodings], "feature")
    logarithms = frozendict({name: item for name, item in zip(names, encodings) if item.is_logarithm})
    return replace(rows, columns=names, values=values), logarithms


def omit_unseen_levels(
    rows: Rows, encodings: Mapping[str, Encoding]
) -> tuple[Rows, frozendict[str, Encoding]]:
    """Encode each category by the values of the rows in the fit alone. Any other value becomes missing."""
    is_fit, result, omitted = rows.get_mask("fit"), dict(encodings), set[str]()
    for column, levels in {item.column: item.levels for item in encodings.values() if item.levels}.items():
        indices = [
            index
            for index, name in enumerate(rows.columns)
            if name in encodings and encodings[name].column == column
        ]
        codes = sum(rows.values[:, index] * number for number, index in enumerate(indices, 1))
        is_seen = [bool((is_fit & (codes == number)).any()) for number in range(len(levels))]
        if all(is_seen) or sum(is_seen) < 2:
            continue
        seen, values = tuple(compress(levels, is_seen)), rows.values.copy(order="F")
        values[np.ix_(~np.isin(codes, np.flatnonzero(is_seen)), indices)] = np.nan
        rows = replace(rows, values=values)
        for name in map(rows.columns.__getitem__, indices):
            if (encoding := result.pop(name)).level in seen[1:]:
                result[name] = replace(encoding, levels=seen)
            else:
                omitted.add(name)
    if omitted:
        rows = rows.select_columns([name for name in rows.columns if name not in omitted])
        is_usable = ~np.isnan(rows.values).any(axis=1) | rows.is_imputed
        origin = replace(rows.origin, skipped_count=rows.origin.skipped_count + int((~is_usable).sum()))
        rows = replace(rows.select_rows(is_usable), origin=origin)
    return rows, frozendict(result)


def approximate_column_model(model: Classifier, encodings: Sequence[Encoding]) -> Classifier:
    """Return the classes in the names and, to first order, the units of the columns, for matching a table."""
    is_logarithm = np.array([encoding.is_logarithm for encoding in encodings])
    if not is_logarithm.any():
        return model
    scales = np.exp(np.clip(model.means * is_logarithm, -100, 100))
    return Classifier(
        np.where(is_logarithm, scales, model.means),
        model.covariances * scales[:, :, None] * scales[:, None, :],
        names=model.names,
        features=[encoding.column for encoding in encodings],
    )


def encode_cells(cells: Floats, encodings: Sequence[Encoding]) -> tuple[Floats, list[str]]:
    """Return the features (n, d) for the column values `cells` (n, d), and notes.

    A value that has no logarithm becomes NaN.
    """
    indices = [index for index, encoding in enumerate(encodings) if encoding.is_logarithm]
    values, notes = cells.copy(order="K") if indices else cells, []
    for index in indices:
        is_invalid = cells[:, index] <= 0
        values[:, index] = np.log(np.where(is_invalid, np.nan, cells[:, index]))
        remark = f"; 0 or less is read as missing in {format_count(int(is_invalid.sum()), 'row')}"
        column = quote_text(encodings[index].column)
        notes.append(f"Took the logarithm of {column}{remark if is_invalid.any() else ''}.")
    return values, notes
