"""The errors on a scene's test set, and the number of rows that were excluded."""

from ...analysis.results import Results
from ...data.origin import TableSplit
from ...data.rows import EXCLUDED
from ...data.splits import count_shared_groups
from ...document.fitting import is_selection_stale
from ...formatting import format_count
from ..blocks import Block, Paragraph, make_heading
from .rates import describe_headline, describe_rates, tabulate_counts


def describe_test_error(results: Results) -> list[Block]:
    """Return the error on the test set, if there is one, and all that qualifies it."""
    scene = results.scene
    if not (rows := scene.rows) or not (counts := results.test_counts):
        return []
    split, is_modified = rows.test_split, scene.has_training_rows and not scene.is_fitted
    may_be_optimistic = (is_modified or is_selection_stale(scene)) and not isinstance(split, TableSplit)
    shared_count = count_shared_groups(rows)
    blocks = describe_headline(
        results, counts, "test", ", possibly optimistic" if may_be_optimistic or shared_count else ""
    )
    if split:
        skipped_count = split.skipped_count if isinstance(split, TableSplit) else 0
        skipped = f", without its {format_count(skipped_count, 'unusable row')}" if skipped_count else ""
        blocks.append(Paragraph(f"Test set: {split.description}{skipped}."))
    if may_be_optimistic:
        event = "the classes were edited" if is_modified else "the features were selected"
        warning = f"This is a fair test only if these rows were already held out when {event}."
        blocks.append(Paragraph(warning, "warning"))
    if shared_count:
        warning = (
            f"The fit and the test set share {format_count(shared_count, 'group')}, so this is not "
            "the error on new ones."
        )
        blocks.append(Paragraph(warning, "warning"))
    return blocks


def describe_held_out_rows(results: Results, *, is_full: bool = True) -> list[Block]:
    """Return `describe_test_error` and `describe_test_counts`."""
    return [*describe_test_error(results), *describe_test_counts(results, is_full=is_full)]


def describe_test_counts(results: Results, *, is_full: bool = True) -> list[Block]:
    """Return the confusion matrix and the rates of the test set, and a warning about excluded rows.

    The rates of more than two classes need `is_full`.
    """
    scene, blocks = results.scene, list[Block]()
    if not (rows := scene.rows):
        return []
    if counts := results.test_counts:
        blocks += [make_heading("Test confusion"), tabulate_counts(results.model, counts.confusion)]
        if is_full or len(scene.names) == 2:
            blocks += describe_rates(scene, counts, "Test rows", results.test_rocs)
    if excluded_count := int(rows.has_flag(EXCLUDED).sum()):
        text = f"Excluded by hand, and counted in no error: {format_count(excluded_count, 'row')}."
        blocks.append(Paragraph(text, "warning"))
    return blocks
