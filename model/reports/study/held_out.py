"""The errors on a scene's test set, and the number of rows that were excluded."""

import numpy as np

from ...analysis.validation import is_selection_stale
from ...arrays import Indices
from ...document.scene import Scene
from ...estimation.row_pool import EXCLUDED, EXTERNAL
from ...estimation.validation.cross_validation import (
    count_confusion,
)
from ...formatting import format_count
from ...progress import Progress, ignore_progress
from ..blocks import Block, Paragraph
from ..working.discriminants import tabulate_actions
from .data_errors import describe_headline, describe_rates


def count_test_confusion(scene: Scene, progress: Progress = ignore_progress) -> Indices | None:
    """Return the confusion counts (K, A) of the scene's classifier on its test rows, if it has any."""
    rows = scene.pool.test_rows if scene.pool else None
    return count_confusion(scene.classifier, rows, progress) if rows else None


def describe_held_out_rows(
    scene: Scene, progress: Progress = ignore_progress, *, is_full: bool = True
) -> list[Block]:
    """Return the test error with its interval and confusion matrix, and a warning about excluded rows.

    The rates of more than two classes need `is_full`.
    """
    if not (pool := scene.pool):
        return []
    blocks: list[Block] = []
    if (confusion := count_test_confusion(scene, progress)) is not None:
        may_be_optimistic = (scene.fitted == "modified" or is_selection_stale(scene)) and not pool.has_flag(
            EXTERNAL
        ).any()
        skipped = f", without its {format_count(pool.test_skipped, 'unusable row')}" * bool(pool.test_skipped)
        blocks += [
            *describe_headline(
                scene, confusion, "test", ", possibly optimistic" if may_be_optimistic else ""
            ),
            Paragraph(f"Test set: {pool.test_origin}{skipped}."),
        ]
        if may_be_optimistic:
            choice = "the classes were edited" if scene.fitted == "modified" else "the features were selected"
            warning = f"This is a fair test only if these rows were already held out when {choice}."
            blocks.append(Paragraph(warning, "warning"))
        blocks.append(tabulate_actions(scene.classifier, lambda *cell: f"{confusion[cell]:,}"))
        blocks += describe_rates(scene, confusion, "Test rows") if is_full or len(scene.names) == 2 else []
    if excluded_count := int(np.count_nonzero(pool.has_flag(EXCLUDED))):
        text = f"Excluded by hand, and counted in no error: {format_count(excluded_count, 'row')}."
        blocks.append(Paragraph(text, "warning"))
    return blocks
