"""Classifying the rows of a table, and scoring them against its labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Indices, Mask
from ...classifier import Classifier
from ...errors import InputError, Remedy
from ...estimation.validation.cross_validation import select_actions_in_batches, tabulate_confusion
from ...estimation.validation.rates import count_errors
from ...formatting import format_count, format_list, quote_text
from ...io.tables.inference.labels import UNKNOWN, match_classes
from ...io.tables.inference.matching import (
    find_label_column,
    get_standard_deviations,
    match_features,
    rescale_percentages,
)
from ...io.tables.inference.missing_values import describe_skipped_rows, extract_features
from ...io.tables.table import Table
from ...progress import Progress, ignore_progress
from ...stats.gaussians import OUTLIER_TYPICALITY
from ..scene import Scene
from .encodings import approximate_column_model, encode_cells

SKIPPED = -1
"""The action index of a row that was not classified."""


@dataclass(frozen=True, eq=False)
class Classification:
    """The result for the n rows of `table`.

    Attributes:
        features: The column index (d,) of each feature of `model`.
        values: (n, d); NaN where missing.
        cells: The same before any logarithm is taken.
        actions: The index (n,) into `model.action_names`, or SKIPPED.
        typicality: (n,); NaN for a skipped row.
        confusion: The counts (K, A) of the classified rows whose label names a class; None without any.
        missing: "skip" or "marginalise", as in `classify_table`.
        incomplete_count: The number of rows that lack some features but not all, and can be marginalised.
    """

    model: Classifier
    table: Table
    features: Sequence[int]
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
    table: Table, label: int, actions: Indices, model: Classifier
) -> tuple[Indices | None, list[str]]:
    """Return the confusion counts (K, A) of `actions` (n,) against column `label`, and notes."""
    column, notes = table.columns[label], []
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


def _read_values(table: Table, features: Sequence[int], model: Classifier) -> tuple[Floats, list[str]]:
    if len(features) != len(model.features) or len(set(features)) < len(features):
        raise InputError(
            f"The scene has {format_count(len(model.features), 'feature')}: {format_list(model.features)}.",
            Remedy("Give a different column for each", features=None),
        )
    margins = 3 * get_standard_deviations(model)
    ranges = zip((model.means - margins).min(axis=0).tolist(), (model.means + margins).max(axis=0).tolist())
    extracted = extract_features(table, features, list(ranges))
    return extracted.values, [
        *extracted.notes,
        *rescale_percentages(table, features, extracted.values, model),
    ]


def classify_table(
    scene: Scene,
    table: Table,
    *,
    features: Sequence[int] | None = None,
    missing: str = "skip",
    progress: Progress = ignore_progress,
) -> Classification:
    """Classify every usable row of `table`, and score the rows if it has labels.

    Args:
        scene: Supplies the classifier, and how its features derive from columns.
        table: The rows.
        features: The column index (d,) of each feature; by default they are matched by name or order.
        missing: "skip" omits a row with a missing feature; "marginalise" classifies it by the others.
        progress: Receives the completed share.
    """
    notes: list[str] = []
    model, label_name = scene.classifier, scene.rows.origin.label if scene.rows else None
    encodings = list(map(scene.fit.get_encoding, scene.features))
    column_model = approximate_column_model(model, encodings)
    if features is None:
        features, notes = match_features(table, column_model, label_name)
    cells, value_notes = _read_values(table, features, column_model)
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
    is_used = is_complete | is_incomplete if missing == "marginalise" else is_complete
    used_rows, completed_count = np.flatnonzero(is_used), 0
    actions, typicality = np.full(len(values), SKIPPED, np.intp), np.full(len(values), np.nan)

    for rows, marginal, points in model.split_by_missing(values if is_used.all() else values[is_used]):

        def report_progress(share: float, start: int = completed_count, count: int = len(rows)) -> None:
            progress((start + share * count) / len(used_rows))

        actions[used_rows[rows]] = select_actions_in_batches(marginal.get_rule(), points, report_progress)
        typicality[used_rows[rows]] = marginal.classes.compute_typicality(points)
        completed_count += len(rows)

    notes += [*value_notes, *logarithm_notes, *describe_skipped_rows(table, features, is_used)]
    incomplete_count, confusion = int(is_incomplete.sum()), None
    if missing == "marginalise" and incomplete_count:
        notes.append(
            f"Classified {format_count(incomplete_count, 'incomplete row')} by the features present."
        )
    if (label := find_label_column(table, model, label_name, features)) is not None:
        confusion, score_notes = _score_actions(table, label, actions, model)
        notes += score_notes
    return Classification(
        model,
        table,
        features,
        values,
        cells,
        actions,
        typicality,
        confusion,
        missing,
        incomplete_count,
        [*table.notes, *notes],
    )
