"""`fit`: a classifier from arrays or a data frame."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, as_finite_array
from ..classifier import Classifier
from ..classifier_inputs import check_class_count, generate_names, validate_priors
from ..data.dataset import Dataset
from ..errors import InputError
from ..formatting import format_count, format_list, quote_text
from ..limits import MAX_CLASSES, check_limit
from ..rules.families import parse_rule_name
from ..rules.spec import RuleSpec, validate_costs
from .fitting import FitResult, Problem, fit_rows
from .procedure import Procedure, check_candidate_count, parse_procedure


def _is_nan(value: object) -> bool:
    return not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT")


def _encode_labels(y: Any, row_count: int) -> tuple[Array, Array]:
    """Return the distinct labels (K,) of `y`, sorted, and the label index (n,) of each row."""
    if isinstance(y, list | tuple) and (len(label_types := set(map(type, y))) > 1 or tuple in label_types):
        y = np.fromiter(y, object, len(y))  # NumPy would turn mixed labels into text
    y = np.asarray(y)
    y = y[:, 0] if y.ndim == 2 and y.shape[1] == 1 else y
    if y.shape != (row_count,):
        raise InputError(
            f"X has {format_count(row_count, 'row')} but y has shape {y.shape}. Give one label per row."
        )
    if y.dtype == object:
        indices_by_label = {label: index for index, label in enumerate(dict.fromkeys(y.tolist()))}
        check_limit(len(indices_by_label), MAX_CLASSES, "different labels")
        labels = np.fromiter(indices_by_label, object, len(indices_by_label))
        codes = np.fromiter(map(indices_by_label.__getitem__, y.tolist()), np.uint8, row_count)
    else:  # one pass per class is much faster than sorting the rows
        codes, first_rows = np.zeros(row_count, np.uint8), list[int]()
        while not codes[first := int(codes.argmin())] and y[first] == y[first]:
            first_rows.append(first)
            if len(first_rows) > MAX_CLASSES:
                check_limit(len(np.unique(y)), MAX_CLASSES, "different labels")
            codes += (y == y[first]) * np.uint8(len(first_rows))
        labels, codes = y[first_rows if codes[first] else [first]], codes - np.uint8(1)
    if any(map(_is_nan, labels)):
        raise InputError("y has a missing label. Drop those rows, or give them a label.")
    order = np.argsort(labels if len(set(map(type, labels))) == 1 else labels.astype(str))
    return labels[order], np.argsort(order).astype(np.uint8)[codes]


def _check_columns(X: Any, names: tuple[str, ...]) -> None:
    """Raise InputError that names the columns of `X` with text or, if there are none, with missing values."""
    try:
        cells = np.asarray(X, dtype=object)
    except ValueError:
        return
    if cells.ndim != 2:
        return
    text_columns, incomplete_columns = [], []
    for name, column in zip(names or generate_names("x", cells.shape[1]), cells.T.tolist()):
        present = [value for value in column if not (value is None or _is_nan(value))]
        try:
            np.array([value for value in present if isinstance(value, str)], float)
        except ValueError:
            text_columns.append(quote_text(name))
        if len(present) < len(column):
            incomplete_columns.append(quote_text(name))
    if text_columns:
        raise InputError(
            f"X has text in {format_count(len(text_columns), 'column')}: {format_list(text_columns)}. "
            "Pass only the numeric columns, or use quadrica.fit_table(frame, label=...), which selects them."
        ) from None
    if incomplete_columns:
        raise InputError(
            f"X has missing values (NaN) in {format_count(len(incomplete_columns), 'column')}: "
            f"{format_list(incomplete_columns)}. Remove those rows from X and y, as frame.dropna() does, or "
            "use quadrica.fit_table(frame, label=...), which omits them."
        ) from None


def fit_arrays(
    X: ArrayLike,
    y: Any,
    procedure: Procedure,
    priors: ArrayLike | None,
    costs: ArrayLike | None,
    rule: str,
    column_names: Iterable[object],
) -> tuple[Classifier, FitResult]:
    """Return the classifier that `fit` describes, and the result that it was built from."""
    columns = tuple(map(str, column_names))
    try:
        values = as_finite_array(X, "X")
    except InputError:
        _check_columns(X, columns)
        raise
    if values.ndim != 2 or not values.size:
        raise InputError("X must have a row for each sample and a column for each feature.")
    check_candidate_count(values.shape[1], procedure.is_stepwise)
    labels, codes = _encode_labels(y, len(values))
    check_class_count(len(labels))
    names = tuple(map(str, labels))
    columns = columns or generate_names("x", values.shape[1])
    data = Dataset(values, codes, len(labels))
    spec = RuleSpec(parse_rule_name(rule), None if costs is None else validate_costs(costs, names))
    problem = Problem(
        names, validate_priors(data.count_class_rows() if priors is None else priors, names), spec
    )
    result = fit_rows(data, columns, procedure, problem)
    return result.build_classifier(labels=labels, columns=columns), result


def fit(
    X: ArrayLike,
    y: Any,
    case: str | int = "full",
    *,
    divisor: str = "n-1",
    pooling: float | str = 0.0,
    shrinkage: float | str = 0.0,
    select: str | None = None,
    priors: ArrayLike | None = None,
    costs: ArrayLike | None = None,
    rule: str = "bayes",
) -> Classifier:
    """Estimate a classifier, whose classes are in the sorted order of their labels.

    Constant and linearly dependent columns are left out, but points may still have all columns of `X`.

    Args:
        X: The rows (n, d). The column names of a data frame become the feature names.
        y: Their labels (n,), which `predict` then returns.
        case: The number or name of a covariance case, or "auto" for the least cross-validated risk.
        divisor: "n-1" or "n".
        pooling: The weight, from 0 (QDA) to 1 (LDA), of the shared covariance, or "auto".
        shrinkage: The weight, from 0 to 1, of the diagonal of the shared covariance, or "auto".
        select: "stepwise" selects features. The classifier then has only those, named in its `features`.
        priors: As in `Classifier`, but by default the class proportions.
        costs: As in `Classifier`.
        rule: As in `Classifier`.
    """
    procedure = parse_procedure(case, divisor, pooling, shrinkage, select)
    return fit_arrays(X, y, procedure, priors, costs, rule, getattr(X, "columns", ()))[0]
