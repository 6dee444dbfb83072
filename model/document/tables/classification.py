"""Classifying the rows of a table, and scoring them against its labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Indices, Mask
from ...classifier import Classifier
from ...data.origin import Encoding
from ...errors import InputError, Remedy
from ...estimation.validation.cross_validation import select_actions_in_batches, tabulate_confusion
from ...estimation.validation.rates import count_errors
from ...formatting import format_count, format_list, quote_text
from ...io.tables.columns import Column
from ...io.tables.inference.extraction import extract_features
from ...io.tables.inference.labels import UNKNOWN, match_classes
from ...io.tables.inference.matching import (
    get_label_column,
    get_standard_deviations,
    match_by_name,
    match_features,
    rescale_percentages,
)
from ...io.tables.inference.missing_values import describe_gaps, describe_skipped_rows
from ...io.tables.table import Table
from ...progress import Progress, ignore_progress
from ...stats.gaussians import OUTLIER_TYPICALITY
from ..scene import Scene
from .encodings import approximate_column_model, encode_cells

MISSING_POLICIES = ("skip", "marginalise", "impute")
SKIPPED = -1
"""The action index of a row that was not classified."""


@dataclass(frozen=True, eq=False)
class Classification:
    """The result for the n rows of `table`.

    Attributes:
        features: The column index (d,) of each feature of `model`.
        is_category: Whether each feature (d,) encodes a text.
        label: The column that the rows were scored against, if any.
        values: (n, d); NaN where missing and not imputed.
        cells: The same before any logarithm is taken.
        actions: The index (n,) into `model.action_names`, or SKIPPED.
        typicality: (n,); NaN for a skipped row.
        confusion: The counts (K, A) of the classified rows whose label names a class; None without any.
        missing: One of MISSING_POLICIES; see `classify_table`.
        incomplete_count: The number of rows that lack some features but not all, and can be marginalised.
    """

    model: Classifier
    table: Table
    features: Sequence[int]
    is_category: Sequence[bool]
    label: Column | None
    values: Floats
    cells: Floats
    actions: Indices
    typicality: Floats
    confusion: Indices | None
    missing: str
    incomplete_count: int
    notes: list[str]

    @property
    def action_counts(self) -> Indices:
        """The number of rows (A,) with each action."""
        return np.bincount(self.actions[self.actions != SKIPPED], minlength=len(self.model.action_names))

    @property
    def skipped_count(self) -> int:
        return int(np.count_nonzero(self.actions == SKIPPED))

    @property
    def classified_count(self) -> int:
        """The number of rows that were not skipped, including rejected ones."""
        return len(self.actions) - self.skipped_count

    @property
    def rejected_count(self) -> int:
        return int(np.count_nonzero(self.actions == len(self.model.names)))

    @property
    def error_count(self) -> int | None:
        return None if self.confusion is None else count_errors(self.confusion)

    @property
    def is_outlier(self) -> Mask:
        """Whether each row (n,) is atypical of every class."""
        return self.typicality < OUTLIER_TYPICALITY


def _score_actions(
    table: Table, column: Column, actions: Indices, model: Classifier
) -> tuple[Indices | None, list[str]]:
    """Return the confusion counts (K, A) of `actions` (n,) against the label `column`, and notes."""
    notes = []
    level_classes = match_classes(column, model.names, table.options.missing_values)
    matches = list(zip(column.levels or (), level_classes.tolist()))
    labels = level_classes[column.codes]
    is_scored = (labels >= 0) & (actions != SKIPPED)
    if is_scored.any():
        notes.append(
            f"Scored against column {quote_text(column.name)}, on "
            f"{format_count(int(is_scored.sum()), 'row')}."
        )
    if renamed := [
        f"{quote_text(text)} as {quote_text(model.names[index])}"
        for text, index in matches
        if index >= 0 and text != model.names[index]
    ]:
        notes.append(f"Read the label {format_list(renamed, 6)}.")
    if unknown_labels := [quote_text(text) for text, index in matches if index == UNKNOWN]:
        notes.append(
            f"Not scored: {format_count(int((labels == UNKNOWN).sum()), 'row')} labelled "
            f"{format_list(unknown_labels)}. "
            f"The scene's classes are {format_list(map(quote_text, model.names))}."
        )
    return tabulate_confusion(
        labels[is_scored], actions[is_scored], model
    ) if is_scored.any() else None, notes


def _match_columns(
    scene: Scene, table: Table, encodings: list[Encoding], given: Sequence[int] | None
) -> tuple[list[int], list[str]]:
    """Return the column index (d,) of each feature, and notes. `given` has one for each of their columns."""
    names, notes = list(dict.fromkeys(encoding.column for encoding in encodings)), list[str]()
    if given is None and any(encoding.levels for encoding in encodings):
        given = match_by_name(table, names)
    elif given is None:
        model = approximate_column_model(scene.classifier, encodings)
        given, notes = match_features(table, model, scene.rows.origin.label if scene.rows else None)
    if len(given) != len(names) or len(set(given)) < len(given):
        raise InputError(
            f"The scene has {format_count(len(names), 'feature')}: {format_list(names)}.",
            Remedy("Give a different column for each", features=None),
        )
    indices = dict(zip(names, given))
    return [indices[encoding.column] for encoding in encodings], notes


def _read_cells(
    table: Table, features: Sequence[int], encodings: list[Encoding], model: Classifier
) -> tuple[Floats, list[str]]:
    margins = 3 * get_standard_deviations(model := approximate_column_model(model, encodings))
    ranges = zip((model.means - margins).min(axis=0).tolist(), (model.means + margins).max(axis=0).tolist())
    cells, notes = extract_features(table, features, encodings, list(ranges))
    return cells, [*notes, *rescale_percentages(table, features, cells, model)]


def _get_fills(scene: Scene) -> Floats:
    """Return the training mean (d,) of each feature or, if that is unknown, the mean of the mixture."""
    model = scene.classifier
    means = (
        scene.data.observed_means if scene.data and scene.has_training_rows else model.priors @ model.means
    )
    return np.array([scene.fit.fills.get(name, mean) for name, mean in zip(scene.features, means)])


def classify_table(
    scene: Scene,
    table: Table,
    *,
    features: Sequence[int] | None = None,
    missing: str | None = None,
    progress: Progress = ignore_progress,
) -> Classification:
    """Classify every usable row of `table`, and score the rows if it has labels.

    Args:
        scene: Supplies the classifier, and how its features derive from columns.
        table: The rows.
        features: The index of each feature's column; by default they are matched by name or order.
        missing: "skip" omits a row with a missing feature, "marginalise" classifies it by the others, and
            "impute" fills in the training mean. By default, rows are imputed if the training rows were.
        progress: Receives the completed share.
    """
    missing = missing or ("impute" if scene.fit.fills else "skip")
    model, label_name = scene.classifier, scene.rows.origin.label if scene.rows else None
    encodings = list(map(scene.fit.get_encoding, scene.features))
    features, notes = _match_columns(scene, table, encodings, features)
    cells, value_notes = _read_cells(table, features, encodings, model)
    values, logarithm_notes = encode_cells(cells, encodings)
    is_missing = np.isnan(values)
    is_complete = ~is_missing.any(axis=1) & ~table.is_overlong
    is_incomplete = ~is_complete & ~is_missing.all(axis=1) & ~table.is_overlong
    if missing == "skip" and (is_empty := is_missing.all(axis=0)).any():
        raise InputError(
            f"Column {quote_text(table.names[features[int(is_empty.argmax())]])} holds no numbers.",
            Remedy("Fill it in"),
            *(
                [Remedy("Classify by the other features", missing="marginalise")]
                if is_incomplete.any()
                else []
            ),
        )
    is_used = is_complete if missing == "skip" else is_complete | is_incomplete
    if missing == "impute":
        values = np.where(is_missing, _get_fills(scene), values)
    used_rows, completed_count = np.flatnonzero(is_used), 0
    actions, typicality = np.full(len(values), SKIPPED, np.intp), np.full(len(values), np.nan)

    for rows, marginal, points in model.split_by_missing(values if is_used.all() else values[is_used]):

        def report_progress(share: float, start: int = completed_count, count: int = len(rows)) -> None:
            progress((start + share * count) / len(used_rows))

        actions[used_rows[rows]] = select_actions_in_batches(marginal.get_rule(), points, report_progress)
        typicality[used_rows[rows]] = marginal.classes.compute_typicality(points)
        completed_count += len(rows)

    notes += [
        *value_notes,
        *logarithm_notes,
        *describe_gaps(table, features, is_missing.T),
        *describe_skipped_rows(table, features, is_used),
    ]
    incomplete_count, confusion = int(is_incomplete.sum()), None
    if missing != "skip" and incomplete_count:
        method = "with the training mean in each gap" if missing == "impute" else "by the features present"
        notes.append(f"Classified {format_count(incomplete_count, 'incomplete row')} {method}.")
    if label := get_label_column(table, model, label_name, features):
        confusion, score_notes = _score_actions(table, label, actions, model)
        notes += score_notes
    return Classification(
        model,
        table,
        features,
        [encoding.level is not None for encoding in encodings],
        label,
        values,
        cells,
        actions,
        typicality,
        confusion,
        missing,
        incomplete_count,
        [*table.notes, *notes],
    )
