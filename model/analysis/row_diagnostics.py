"""The decision, posterior and typicality of every row, and orders and filters by them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats, Indices, Mask
from ..data.rows import EXCLUDED, TEST, Rows
from ..document.scene import Scene
from ..progress import Progress, ignore_progress, scale_progress
from ..stats.gaussians import OUTLIER_TYPICALITY
lazy from ..document.fitting import get_rows
lazy from .validation import cross_validate_rows

DOUBTFUL_POSTERIOR = 0.8
"""A row is doubtful if no class has this posterior."""


@dataclass(frozen=True, eq=False)
class RowDiagnostics:
    """Results (n,) for the rows of `rows`.

    Attributes:
        actions: Indices into `action_names`.
        posteriors: Of each row's own label; NaN if no fit could leave the row out.
        class_posteriors: Of every class (n, K), if they were requested.
        is_cross_validated: Whether the action and posterior of each row in the fit come from other rows.
    """

    rows: Rows
    action_names: tuple[str, ...]
    actions: Indices
    posteriors: Floats
    typicality: Floats
    is_doubtful: Mask
    is_cross_validated: bool
    class_posteriors: Floats | None = None

    @cached_property
    def is_wrong(self) -> Mask:
        """A rejection is not an error."""
        return np.asarray((self.actions != self.rows.labels) & (self.actions < self.rows.class_count))

    @cached_property
    def filter_counts(self) -> dict[str, int]:
        return {name: int(np.count_nonzero(select(self))) for name, select in ROW_FILTERS.items()}

    def list_rows(self, filter_name: str, sort_key: str, is_descending: bool = False) -> Indices:
        """Return the indices of the rows that pass one of ROW_FILTERS, in the order of one of SORT_KEYS."""
        rows = np.flatnonzero(ROW_FILTERS[filter_name](self))
        keys = SORT_KEYS[sort_key](self)[rows]
        return rows[np.argsort(-keys.astype(float) if is_descending else keys, kind="stable")]


ROW_FILTERS: frozendict[str, Callable[[RowDiagnostics], Mask]] = frozendict(
    {
        "all": lambda item: np.ones(len(item.rows), bool),
        "wrong": lambda item: item.is_wrong,
        "doubtful": lambda item: item.is_doubtful,
        "outlying": lambda item: item.typicality < OUTLIER_TYPICALITY,
        "excluded": lambda item: item.rows.has_flag(EXCLUDED),
        "test": lambda item: item.rows.has_flag(TEST),
    }
)
SORT_KEYS: frozendict[str, Callable[[RowDiagnostics], Array]] = frozendict(
    {
        "row": lambda item: np.arange(len(item.rows)),
        "label": lambda item: item.rows.labels,
        "decision": lambda item: item.actions.astype(np.uint8),
        "posterior": lambda item: item.posteriors,
        "typicality": lambda item: item.typicality,
        "set": lambda item: np.where(item.rows.has_flag(EXCLUDED), 255, item.rows.flags),
    }
)


def diagnose_rows(
    scene: Scene, progress: Progress = ignore_progress, *, keeps_posteriors: bool = False
) -> RowDiagnostics:
    """Classify every row of `scene`.

    Rows that the classes are fitted to are classified as in its validation.
    """
    rows, model = get_rows(scene), scene.classifier
    values, row_count = (
        rows.get_dataset(scene.features, "all" if rows.flags.any() else "fit").values,
        len(rows),
    )
    class_posteriors = np.empty((row_count, len(scene.names))) if keeps_posteriors else None
    actions, (own, largest, typicality) = np.empty(row_count, np.intp), np.empty((3, row_count))

    def store_posteriors(target: slice | Mask, posteriors: Floats) -> None:
        own[target] = np.take_along_axis(posteriors, rows.labels[target, None], axis=1)[:, 0]
        largest[target] = posteriors.max(axis=1)
        if class_posteriors is not None:
            class_posteriors[target] = posteriors

    batch_size = max(500, 100_000_000 // (len(model.names) * (len(model.features) + 20) ** 2))
    for start in range(0, row_count, batch_size):
        progress(0.4 * start / row_count)
        batch = slice(start, start + batch_size)
        actions[batch] = model.get_rule().select_actions(values[batch])
        typicality[batch] = model.classes.compute_typicality(values[batch])
        store_posteriors(batch, model.classes.compute_posteriors(values[batch]))
    result = cross_validate_rows(scene, scale_progress(progress, 0.4, 1)) if scene.is_fitted else None
    if result:
        actions[rows.flags == 0] = result.actions
        store_posteriors(rows.flags == 0, result.compute_posteriors(model.classes.log_priors))
    is_doubtful = ~(largest >= DOUBTFUL_POSTERIOR)
    return RowDiagnostics(
        rows, model.action_names, actions, own, typicality, is_doubtful, bool(result), class_posteriors
    )
