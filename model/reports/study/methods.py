"""The methods paragraph: what was done, in words."""

import numpy as np

from ...analysis.validation import has_groups, uses_folds
from ...data.origin import RandomSplit, TableSplit
from ...data.rows import EXCLUDED, EXTERNAL, PAINTED_LINE
from ...data.splits import count_shared_groups
from ...document.fitting import get_rows, has_proportional_priors, is_selection_stale
from ...document.scene import Scene
from ...estimation.estimator import DIVISORS
from ...estimation.folds import FOLD_COUNT, FOLD_SEED
from ...estimation.procedure import list_settings
from ...estimation.stepwise import P_TO_ENTER, P_TO_REMOVE
from ...estimation.tuning import POOLINGS, SHRINKAGES
from ...formatting import format_count, format_list, format_number, quote_text
from ...limits import MAX_FEATURES
from ...rules.families import RULE_TITLES
from ..blocks import Block, Paragraph
from ..notation import format_case_title
from .fit_command import format_costs

EDIT_SENTENCES = frozendict(
    {
        "moved-row": "Some rows were moved by hand, so their values are not those in the file.",
        "removed-class": "At least one class was removed by hand, with its rows.",
        "removed-feature": "A feature was removed later, and any row that lacked it stayed out.",
        "renamed-feature": "Some features were renamed.",
    }
)


def describe_choices(scene: Scene) -> list[Block]:
    """Return what was chosen from the data, and whether the cross-validation can repeat that."""
    if not scene.fit.automatic:
        return []
    total = f" of {len(get_rows(scene).columns):,}" if scene.fit.stepwise else ""
    phrases = {
        "features": f"{len(scene.features)}{total} features",
        "case": format_case_title(scene),
        "pooling": f"pooling {scene.fit.estimator.pooling:g}",
        "shrinkage": f"shrinkage {scene.fit.estimator.shrinkage:g}",
    }
    text = (
        f"Chosen from the data: {format_list(phrases[name] for name in list_settings(scene.fit.automatic))}."
    )
    if is_selection_stale(scene):
        warning = (
            "The rows or features changed after the stepwise selection, so the folds cannot "
            "repeat it, and this error is optimistic. Open the table again to select anew."
        )
        return [Paragraph(text), Paragraph(warning, "warning")]
    return [Paragraph(f"{text} Each fold makes every choice again.")]


def get_method_name(scene: Scene) -> str:
    """Return the usual name of the way in which the classes of `scene` were fitted."""
    case, estimator = scene.case, scene.fit.estimator
    is_shared = case.shared or estimator.pooling == 1
    if case.shape == "spherical":
        return f"spherical {'linear' if is_shared else 'quadratic'} discriminant analysis"
    if case.shape == "diagonal" or estimator.shrinkage == 1:
        return "diagonal linear discriminant analysis" if is_shared else "Gaussian naive Bayes"
    if is_shared:
        return (
            "shrinkage linear discriminant analysis"
            if estimator.shrinkage
            else "linear discriminant analysis (LDA)"
        )
    is_regularised = estimator.pooling or estimator.shrinkage
    return (
        "regularised discriminant analysis (RDA)"
        if is_regularised
        else "quadratic discriminant analysis (QDA)"
    )


def format_study(scene: Scene) -> str:
    """Return one sentence on the method, the label and the size of the study."""
    rows, method = get_rows(scene), get_method_name(scene) if scene.is_fitted else "a modified fit"
    return (
        f"{method[0].upper()}{method[1:]} predicts {quote_text(rows.origin.label)} "
        f"({len(scene.names)} classes) "
        f"from {format_count(len(scene.features), 'feature')}, fitted to "
        f"{format_count(len(rows.fit_indices), 'row')}."
    )


def _list_preparation_sentences(scene: Scene) -> list[str]:
    encodings, sentences = [scene.fit.get_encoding(name) for name in scene.features], []
    if any(encoding.is_logarithm for encoding in encodings):
        sentences.append("ln is the natural logarithm.")
    if references := {
        f"{quote_text(item.levels[0])} for {item.column}": None for item in encodings if item.levels
    }:
        sentences.append(
            "Text columns were coded as 0/1 features, against the reference "
            f"{format_list(references, MAX_FEATURES)}."
        )
    if scene.data and scene.data.gaps is not None:
        count = format_count(scene.data.imputed_row_count, "row")
        sentences.append(
            f"Missing values, in {count}, were replaced by the column's mean over the training rows, "
            "without regard to class and anew in each fold."
        )
    return sentences


def _list_fit_sentences(scene: Scene) -> list[str]:
    data, estimator, automatic = scene.data, scene.fit.estimator, scene.fit.automatic
    assert data is not None
    classes = format_list(
        (f"{count:,} of {quote_text(name)}" for name, count in zip(scene.names, data.moments.counts)), 64
    )
    origin = get_rows(scene).origin
    skipped = (
        f", after leaving out {format_count(origin.skipped_count, 'row')} with a missing or unreadable cell"
        if origin.skipped_count
        else ""
    )
    sentences = [
        f"One Gaussian was fitted to each class of {quote_text(origin.label)}, using "
        f"{format_count(len(data), 'row')} "
        f"of {origin.name or 'data'} ({classes}){skipped}.",
        f"The features were {format_list(scene.features, MAX_FEATURES)}.",
    ]
    if is_selection_stale(scene):
        sentences.append(
            "They started from a stepwise selection, after which the rows or features were changed by hand."
        )
    elif "features" in automatic:
        total = f" from {len(get_rows(scene).columns):,} columns"
        sentences.append(
            f"They were selected{total} stepwise by Wilks' Λ, with p ≤ {P_TO_ENTER} to enter and p > "
            f"{P_TO_REMOVE:.2f} to remove; the first enters whatever its p."
        )
    settings = [f"divisor {DIVISORS[estimator.divisor]}"]
    if estimator.pooling and not scene.case.shared:
        settings.append(f"pooling {estimator.pooling:g} towards the shared matrix")
    if estimator.shrinkage:
        settings.append(f"shrinkage {estimator.shrinkage:g} towards the diagonal")
    sentences += _list_preparation_sentences(scene)
    sentences.append(f"The covariances follow {format_case_title(scene)}, with {' and '.join(settings)}.")
    sentences.append(f"This is {get_method_name(scene)}.")
    grids = {
        "case": "all six",
        "pooling": format_list(f"{value:g}" for value in POOLINGS),
        "shrinkage": format_list(f"{value:g}" for value in SHRINKAGES),
    }
    if tuned := [f"the {name} (among {grids[name]})" for name in list_settings(automatic - {"features"})]:
        sentences.append(f"The least {FOLD_COUNT}-fold cross-validated risk decided {' and '.join(tuned)}.")
    return sentences


def _list_row_sentences(scene: Scene) -> list[str]:
    sentences, rows = [], get_rows(scene)
    if painted_count := int(np.count_nonzero(rows.lines[rows.get_mask("fit")] == PAINTED_LINE)):
        sentences.append(f"Added by hand: {format_count(painted_count, 'row')} of the fit.")
    sentences += [text for edit, text in EDIT_SENTENCES.items() if edit in rows.origin.edits]
    test_name = rows.test_split.description if rows.test_split else "chosen by hand"
    for flags, source in ((EXCLUDED, rows.origin.name or "data"), (EXCLUDED | EXTERNAL, test_name)):
        if lines := rows.lines[rows.flags & (EXCLUDED | EXTERNAL) == flags].tolist():
            count = format_count(len(lines), "row")
            sentences.append(f"Excluded by hand: {count} of {source} (line {format_list(lines, 30)}).")
    if scene.test_data:
        count = format_count(len(scene.test_data), "row")
        sentences.append(f"The test set ({test_name}) had {count}, which the fit did not use.")
        if shared_count := count_shared_groups(rows):
            sentences.append(f"It shares {format_count(shared_count, 'group')} with the fit.")
        elif isinstance(rows.test_split, RandomSplit) and has_groups(scene):
            sentences.append("It was drawn by whole groups.")
    if isinstance(rows.test_split, TableSplit) and rows.test_split.skipped_count:
        count = format_count(rows.test_split.skipped_count, "row")
        sentences.append(
            f"It leaves out {count} with a missing value, an unknown label or a copy in the fit."
        )
    return sentences


def _format_validation_sentence(scene: Scene) -> str:
    if not scene.is_fitted:
        return (
            "The classes were modified by hand after fitting, so errors on the rows are not cross-validated."
        )
    method = "leave-one-group-out cross-validation" if has_groups(scene) else "leave-one-out cross-validation"
    if uses_folds(scene):
        method = f"stratified {FOLD_COUNT}-fold cross-validation (seed {FOLD_SEED})"
    if scene.fit.automatic:
        exception = " except the selection of features" if is_selection_stale(scene) else ""
        method += f", in which each fold repeated every choice made from the data{exception}"
    sentences = [f"With the priors held fixed, errors were estimated by {method}."]
    if has_groups(scene) and scene.data:
        column = quote_text(get_rows(scene).origin.group_column or "group")
        sentences.append(
            f"The {format_count(scene.data.unit_count, 'group')} of rows with the same {column} were never "
            "divided in that validation, and the intervals count groups."
        )
    sentences.append(
        "Intervals are at 95%: Wilson's for rates and Newcombe's for the AUC, which compares two rows only "
        "under a fit that saw neither."
    )
    return " ".join(sentences)


def format_methods(scene: Scene) -> str:
    """Return a paragraph on how the classes were obtained, how the rule decides and how it was validated."""
    model, is_fitted = scene.classifier, scene.data is not None and scene.has_training_rows
    origin = "estimated from rows that are not in this scene" if scene.is_estimate else "specified directly"
    sentences = (
        [*_list_fit_sentences(scene), *_list_row_sentences(scene)]
        if is_fitted
        else [f"The {len(scene.names)} Gaussian classes, in {format_case_title(scene)}, were {origin}."]
    )
    priors = (
        "the class proportions"
        if is_fitted and has_proportional_priors(scene)
        else format_list(map(format_number, model.priors), 64)
    )
    costs = (
        "equal costs for all errors"
        if scene.rule.costs is None
        else f"the costs [{format_costs(scene)}] (a row for each true class)"
    )
    sentences.append(
        f"Decisions used the {RULE_TITLES[scene.rule.name]} rule, with {costs}. The priors were {priors}."
    )
    if scene.rule.operating_point:
        sentences.append(
            f"The operating point was {scene.rule.operating_point.title}, with "
            f"{quote_text(scene.names[scene.rule.positive_index])} positive."
        )
    if scene.rule.reject_cost is not None:
        sentences.append(f"A point could be rejected at the cost {scene.rule.reject_cost:g}.")
    sentences.append(
        _format_validation_sentence(scene) if is_fitted else "Error rates are integrals over these Gaussians."
    )
    return " ".join(sentences)
