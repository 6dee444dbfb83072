"""Matching the columns of a table to the features, classes and units of an existing classifier."""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np

from ....arrays import Floats
from ....classifier import Classifier
from ....errors import InputError, Remedy
from ....formatting import format_list, quote_text
from ....stats.gaussians import OUTLIER_TYPICALITY
from ..column_names import find_output_columns, is_generated_name, rank_label_name
from ..columns import Column
from ..table import Table
from .labels import UNKNOWN, join_labels, match_classes
from .selection import infer_features

SAMPLE_SIZE = 500


def get_standard_deviations(model: Classifier) -> Floats:
    """Return the standard deviation (K, d) of each feature in each class."""
    return np.array([covariance.standard_deviations for covariance in model.classes.covariances])


def _measure_known_share(table: Table, index: int, model: Classifier) -> float:
    """Return the share of the labels in column `index` that name a class of `model`."""
    column = table.columns[index]
    if not column.levels:
        return 0
    classes = match_classes(column, model.names, table.options.missing_values)
    counts = np.bincount(column.codes, minlength=len(classes))
    known_count = int(counts[classes >= 0].sum())
    return known_count / max(1, known_count + int(counts[classes == UNKNOWN].sum()))


def find_label_column(
    table: Table, model: Classifier, label_name: str | None, features: Collection[int] = ()
) -> int | None:
    """Return the column named `label_name`, or else the likeliest one that holds class names, if any."""
    scores, ignored = {}, {*features, *find_output_columns(table.names)}
    for index, column in enumerate(table.columns):
        if column.levels is None or index in ignored:
            continue
        has_same_name = column.name.casefold() == (label_name or "").casefold()
        is_generated = is_generated_name(column.name)
        if has_same_name and not is_generated:
            return index
        rank, share = rank_label_name(column.name), _measure_known_share(table, index, model)
        is_labelled = (rank > 1 or index in table.label_indices) and share > 0
        if is_labelled or (share > 0.5 and not column.is_numeric) or (share > 0.9 and (is_generated or rank)):
            scores[index] = (is_labelled, has_same_name, share, index)
    return max(scores, key=scores.__getitem__, default=None)


def get_label_column(
    table: Table, model: Classifier, label_name: str | None, features: Collection[int]
) -> Column | None:
    """Return the column of `find_label_column`, or the join of the columns that `label_name` lists."""
    if label_name and "," in label_name and label_name not in table.names:
        with suppress(InputError):
            return join_labels(table, table.find_columns(label_name))
    index = find_label_column(table, model, label_name, features)
    return None if index is None else table.columns[index]


def _is_typical(table: Table, features: list[int], model: Classifier) -> bool:
    """Test whether a substantial share of the rows are not outliers, with the columns `features`."""
    step = max(1, len(table.lines) // SAMPLE_SIZE)
    values = np.array([table.columns[index].numbers[::step] for index in features]).T
    values = values[~np.isnan(values).any(axis=1)]
    return bool(len(values) and np.mean(model.typicality(values) >= OUTLIER_TYPICALITY) >= 0.5)


def _match_without_names(table: Table, model: Classifier, label_name: str | None) -> list[int] | None:
    """Match by order among the numeric columns, or by the column numbers of the training table."""
    width, feature_count = len(table.columns) - len(find_output_columns(table.names)), len(model.features)
    label = None if width == feature_count else find_label_column(table, model, label_name)
    by_order = list(range(width)) if width == feature_count else infer_features(table, label)[0]
    candidates = [by_order] if len(by_order) == feature_count else []
    if all(map(is_generated_name, model.features)):
        by_number = [int(name.split()[1]) - 1 for name in model.features]
        if by_number not in candidates and min(by_number) >= 0 and max(by_number) < width:
            if label is not None and table.names[label] == label_name and not candidates:
                return by_number
            if _is_typical(table, by_number, model):
                candidates = [by_number, *(item for item in candidates if _is_typical(table, item, model))]
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    numbers = [",".join(str(index + 1) for index in candidate) for candidate in candidates]
    raise InputError(
        f"The scene's features have no names, and could be columns {numbers[0]} or columns {numbers[1]} "
        f"of {table.name}.",
        *(Remedy(f"Use columns {item}", features=item) for item in numbers),
    )


def _find_named_columns(table: Table, names: Sequence[str]) -> dict[str, int]:
    indices, keys = {}, {column.casefold() for column in table.names}
    for name in names:
        if name.casefold() in keys:
            with suppress(InputError):
                indices[name] = table.find_column(name)
    return indices


def _explain_mismatch(table: Table, names: Sequence[str], indices: dict[str, int]) -> InputError:
    absent = [name for name in names if name not in indices]
    problem = (
        f"{table.name} has no column {format_list(map(quote_text, absent))}."
        if absent
        else f"The columns of {table.name} do not match the scene's {len(names)} unnamed features."
    )
    return InputError(
        f"{problem} Its columns are: {format_list(table.names, 40)}.",
        Remedy("Add or rename columns to match the scene's features"),
        Remedy("Give the column of each feature, in order", features=None),
    )


def match_by_name(table: Table, names: Sequence[str]) -> list[int]:
    """Return the index of each of the columns `names`."""
    if len(indices := _find_named_columns(table, names)) < len(names):
        raise _explain_mismatch(table, names, indices)
    return list(indices.values())


def match_features(table: Table, model: Classifier, label_name: str | None) -> tuple[list[int], list[str]]:
    """Return the column index of each feature of `model` (d,), and notes.

    A generated name such as "column 2" is no evidence. `label_name` is the training table's label column.
    """
    indices = _find_named_columns(table, model.features)
    lacks_names = all(map(is_generated_name, model.features))
    if len(indices) == len(model.features) and not lacks_names:
        return list(indices.values()), []
    lacks_names |= all(is_generated_name(column.name) for column in table.columns[: len(model.features)])
    if lacks_names and (features := _match_without_names(table, model, label_name)):
        columns = format_list(index + 1 for index in features)
        return features, [
            f"There are no names to match, so the features were read in order from columns {columns}."
        ]
    raise _explain_mismatch(table, model.features, indices)


def _compute_log_density(values: Floats, means: Floats, deviations: Floats) -> Floats:
    """Return the largest log density (n,) of `values` (n,) among K normal distributions, up to a constant."""
    scores = np.clip((values[:, None] - means) / deviations, -1e100, 1e100)
    return np.asarray((-(scores**2) / 2 - np.log(deviations)).max(axis=1))


def rescale_percentages(
    table: Table, features: Sequence[int], values: Floats, model: Classifier
) -> list[str]:
    """Convert per cent cells in `values` (n, d), in place, to the unit of `model`, and return notes.

    The cells were read as fractions, but a scene may have been typed or fitted with 12 for 12%.
    """
    notes = []
    for position, index in enumerate(features):
        rows, name = table.columns[index].percent_rows, quote_text(table.names[index])
        fractions = values[rows, position]
        fractions = fractions[np.abs(fractions) > 0]
        if table.options.percent or not fractions.size:
            continue
        fractions = fractions[:: max(1, len(fractions) // SAMPLE_SIZE)]
        parameters = model.means[:, position], get_standard_deviations(model)[:, position]
        log_ratio = np.median(
            _compute_log_density(100 * fractions, *parameters) - _compute_log_density(fractions, *parameters)
        )
        if log_ratio > 2:
            values[rows, position] = np.round(100 * values[rows, position], 12)
            notes.append(f"In {name}, 12% is read as 12, which is the scale of the scene's classes.")
        elif log_ratio + math.log(100) > 0:  # the likelihood ratio, with the Jacobian of the scaling
            raise InputError(
                f"Column {name} is in per cent, and the scene's classes do not show which scale they use.",
                Remedy("Read 12% as 12", percent="number"),
                Remedy("Read 12% as 0.12", percent="fraction"),
            )
        else:
            notes.append(f"In {name}, 12% is read as 0.12.")
    return notes
