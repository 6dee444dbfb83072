"""Errors counted on rows of data. For fitted classes, the cross-validated figures always come first."""

from ...analysis.results import Results
from ...analysis.validation import has_groups, uses_folds
from ...document.fitting import get_rows, is_selection_stale
from ...document.scene import Scene
from ...estimation.folds import FOLD_COUNT
from ...formatting import quote_text
from ..blocks import Block, Paragraph, make_heading
from .methods import describe_choices
from .rates import describe_counts, describe_headline, describe_rates, format_percentage, tabulate_counts
from .statistics import describe_separating_features

MAX_NAMED_ROWS = 8


def get_validation_name(scene: Scene) -> str:
    """Return the adjective for the held-out figures of a fitted `scene`."""
    if uses_folds(scene):
        return f"{'grouped ' if has_groups(scene) else ''}{FOLD_COUNT}-fold cross-validated"
    return "leave-one-group-out" if has_groups(scene) else "leave-one-out"


def describe_class_rates(results: Results) -> list[Block]:
    """Return `describe_rates` for the cross-validation, if there is one."""
    if not (counts := results.held_out_counts):
        return []
    name = get_validation_name(results.scene).capitalize()
    return describe_rates(results.scene, counts, name, results.held_out_rocs)


def _describe_groups(scene: Scene) -> list[Block]:
    if not has_groups(scene):
        return []
    column = quote_text(get_rows(scene).origin.group_column or "group")
    return [Paragraph(f"Rows with the same {column} are held out together, and the intervals count groups.")]


def _describe_singular_rows(results: Results) -> list[Block]:
    """Return the names of the rows that no fit could classify."""
    if not len(indices := results.validation.singular_rows):
        return []
    rows = get_rows(results.scene)
    names = ", ".join(map(rows.format_name, rows.fit_indices[indices[:MAX_NAMED_ROWS]]))
    others = f" and {len(indices) - MAX_NAMED_ROWS:,} more" if len(indices) > MAX_NAMED_ROWS else ""
    subject = "it" if len(indices) == 1 else "them"
    text = f"Counted as wrong, because a class is empty or singular without {subject}: {names}{others}."
    return [Paragraph(text, "warning")]


def _format_training_error(results: Results) -> str:
    """Return the training error, and why it is not the one to quote."""
    counts = results.training_counts
    wrong = f"{counts.error_count:,} of {int(counts.totals.sum()):,}"
    return (
        f"Training error {format_percentage(counts.error_rate.value)} "
        f"({wrong if counts.priors is None else f'weighted by the priors; unweighted, {wrong}'}). "
        "It is optimistic, as the same rows made the fit."
    )


def describe_validated_error(results: Results) -> list[Block]:
    """Return the cross-validated error of a fitted scene, and all that qualifies it."""
    scene, name = results.scene, get_validation_name(results.scene)
    if not (counts := results.held_out_counts):
        unit = "group" if has_groups(scene) else "row"
        text = f"Leaving out any {unit} makes a covariance singular. Try a simpler case or more rows."
        return [
            Paragraph(f"{name.capitalize()} error unavailable", "verdict"),
            Paragraph(text, "warning"),
            *describe_separating_features(results),
        ]
    return [
        *describe_headline(results, counts, name, ", optimistic" if is_selection_stale(scene) else ""),
        *_describe_groups(scene),
        *_describe_singular_rows(results),
        *describe_choices(scene),
        *describe_separating_features(results),
    ]


def describe_confusions(results: Results, *, is_full: bool = True) -> list[Block]:
    """Return the held-out counts of a fitted scene, the rates of two classes, and the training error."""
    counts, blocks = results.held_out_counts, list[Block]()
    if counts:
        blocks.append(tabulate_counts(results.model, counts.confusion))
        blocks += describe_class_rates(results) if len(results.scene.names) == 2 else []
    if is_full or not counts:
        blocks += [
            make_heading("Training confusion"),
            tabulate_counts(results.model, results.validation.training),
        ]
    return [*blocks, Paragraph(_format_training_error(results), "muted")]


def describe_data_errors(results: Results, *, is_full: bool = True) -> list[Block]:
    """Return the errors of the scene's classifier on its rows, cross-validated if it is their estimate."""
    scene = results.scene
    if not scene.data:
        return []
    if scene.is_fitted:
        return [*describe_validated_error(results), *describe_confusions(results, is_full=is_full)]
    model, confusion = results.model, results.validation.training
    if scene.has_sample:
        return describe_counts(model, confusion, "On the data")
    warning = (
        "The classes were modified after fitting, so there is no leave-one-out error. Refit restores it."
    )
    return [*describe_counts(model, confusion, "Training error"), Paragraph(warning, "warning")]
