"""Features that are the natural logarithm of a table's column."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...classifier import Classifier
from ...formatting import format_count, quote_text
from ...io.tables.inference.selection import Selection
from ..row_edits import compute_logarithm, format_logarithm_name


def take_logarithms(selection: Selection, columns: Collection[str]) -> Selection:
    """Replace the features `columns` of `selection` with their logarithms."""
    if not columns:
        return selection
    data, features, logarithms = selection.data, list(selection.features), {}
    values = data.values.copy(order="F")
    for index, name in enumerate(selection.features):
        if name in columns:
            values[:, index] = compute_logarithm(values[:, index], data.lines, name)
            features[index] = format_logarithm_name(name)
            logarithms[features[index]] = name
    return replace(
        selection,
        data=replace(data, values=values),
        features=tuple(features),
        logarithms=frozendict(logarithms),
    )


def approximate_column_model(model: Classifier, logarithms: Mapping[str, str]) -> Classifier:
    """Return the classes in the names and, to first order, the units of the columns, for matching a table."""
    is_logarithm = np.array([name in logarithms for name in model.features])
    if not is_logarithm.any():
        return model
    scales = np.exp(np.clip(model.means * is_logarithm, -100, 100))
    return Classifier(
        np.where(is_logarithm, scales, model.means),
        model.covariances * scales[:, :, None] * scales[:, None, :],
        names=model.names,
        features=[logarithms.get(name, name) for name in model.features],
    )


def apply_logarithms(
    cells: Floats, model: Classifier, logarithms: Mapping[str, str]
) -> tuple[Floats, list[str]]:
    """Return the features (n, d) for the column values `cells` (n, d), and notes.

    A value that has no logarithm becomes NaN.
    """
    indices = [index for index, name in enumerate(model.features) if name in logarithms]
    values, notes = cells.copy(order="K") if indices else cells, []
    for index in indices:
        is_invalid = cells[:, index] <= 0
        values[:, index] = np.log(np.where(is_invalid, np.nan, cells[:, index]))
        remark = f"; 0 or less is read as missing in {format_count(int(is_invalid.sum()), 'row')}"
        column = quote_text(logarithms[model.features[index]])
        notes.append(f"Took the logarithm of {column}{remark if is_invalid.any() else ''}.")
    return values, notes
