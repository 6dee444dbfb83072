"""The errors on a scene's test set, and the number of rows that were excluded."""

from ...analysis.results import Results
from ...data.origin import TableSplit
from ...data.rows import EXCLUDED
from ...document.fitting import is_selection_stale
from ...formatting import format_count
from ..blocks import Block, Paragraph
from ..working.discriminants import tabulate_actions
from .data_errors import describe_headline, describe_rates


def describe_held_out_rows(results: Results, *, is_full: bool = True) -> list[Block]:
    """Return the test error with its interval and confusion matrix, and a warning about excluded rows.

    The rates of more than two classes need `is_full`.
    """
    scene, blocks = results.scene, list[Block]()
    if not (rows := scene.rows):
        return []
    if (confusion := results.test_confusion) is not None:
        split, is_modified = rows.test_split, scene.has_training_rows and not scene.is_fitted
        may_be_optimistic = (is_modified or is_selection_stale(scene)) and not isinstance(split, TableSplit)
        blocks += describe_headline(
            scene, confusion, "test", ", possibly optimistic" if may_be_optimistic else ""
        )
        if split:
            skipped_count = split.skipped_count if isinstance(split, TableSplit) else 0
            skipped = f", without its {format_count(skipped_count, 'unusable row')}" if skipped_count else ""
            blocks.append(Paragraph(f"Test set: {split.description}{skipped}."))
        if may_be_optimistic:
            event = "the classes were edited" if is_modified else "the features were selected"
            warning = f"This is a fair test only if these rows were already held out when {event}."
            blocks.append(Paragraph(warning, "warning"))
        blocks.append(tabulate_actions(results.model, lambda *cell: f"{confusion[cell]:,}"))
        blocks += describe_rates(scene, confusion, "Test rows") if is_full or len(scene.names) == 2 else []
    if excluded_count := int(rows.has_flag(EXCLUDED).sum()):
        text = f"Excluded by hand, and counted in no error: {format_count(excluded_count, 'row')}."
        blocks.append(Paragraph(text, "warning"))
    return blocks
