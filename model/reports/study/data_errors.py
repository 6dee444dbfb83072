"""Errors counted on rows of data. For fitted classes, the cross-validated figures always come first."""

import math
from collections.abc import Mapping

import numpy as np

from ...analysis.results import Results
from ...analysis.validation import get_weighting_priors
from ...arrays import Indices
from ...classifier import Classifier
from ...document.fitting import has_proportional_priors, is_selection_stale
from ...document.scene import Scene
from ...estimation.folds import FOLD_COUNT
from ...estimation.validation.cross_validation import Validation, compute_weighted_risk
from ...estimation.validation.empirical_roc import EmpiricalRoc
from ...estimation.validation.rates import Rate, compute_class_rates, compute_error_rate, count_errors
from ...estimation.validation.row_metrics import (
    compute_mcnemar_p_value,
    compute_risk_standard_error,
    find_single_row_features,
)
from ...formatting import format_count, format_list, format_number, quote_text
from ...stats.cases import CASES, Case
from ..blocks import Block, Cell, Paragraph, TableBlock, make_heading, typeset_number
from ..working.discriminants import tabulate_actions
from .methods import describe_choices
from .statistics import SIGNIFICANCE_LEVEL, describe_separating_features, format_p_value

RATE_NAMES = ("Sensitivity", "Specificity", "Precision")


def _format_percentage(fraction: float) -> str:
    return f"{fraction:.1%}" if fraction == 0 or fraction >= 0.001 else f"{100 * fraction:.2g}%"


def describe_counts(model: Classifier, confusion: Indices, title: str = "Confusion") -> list[Block]:
    """Return the counts `confusion` (K, A) as a table, under a heading that starts with `title`."""
    row_count, error_count = int(confusion.sum()), count_errors(confusion)
    share = _format_percentage(error_count / max(row_count, 1))
    return [
        make_heading(f"{title}: {error_count:,} of {row_count:,} rows wrong ({share})"),
        tabulate_actions(model, lambda *cell: f"{confusion[cell]:,}"),
    ]


def _needs_weighted_risk(scene: Scene) -> bool:
    """Test whether costs, or priors other than the class proportions, make the error count misleading."""
    return scene.rule.has_costs or not has_proportional_priors(scene)


def get_validation_name(scene: Scene) -> str:
    """Return the adjective for the held-out figures of a fitted `scene`."""
    return f"{FOLD_COUNT}-fold cross-validated" if scene.fit.automatic else "leave-one-out"


def describe_class_rates(results: Results) -> list[Block]:
    """Return `describe_rates` for the cross-validation, if there is one."""
    scene, validation = results.scene, results.validation
    if validation.held_out is None:
        return []
    return describe_rates(scene, validation.held_out, get_validation_name(scene).capitalize(), validation.roc)


def describe_rates(
    scene: Scene, confusion: Indices, source: str, roc: EmpiricalRoc | None = None
) -> list[Block]:
    """Return the sensitivity, specificity and precision of the positive class, or else of each.

    `source` starts the heading, and says which rows gave the counts `confusion` (K, A).
    """
    priors = get_weighting_priors(scene, confusion)
    rates = [list(vars(item).values()) for item in compute_class_rates(confusion, priors)]
    notes: list[Block] = []
    if priors is not None:
        notes.append(Paragraph("Precision is at the priors, not at the proportions of these rows.", "muted"))
    if len(scene.names) > 2:
        title = f"{source}: each class against the others, in % with 95% intervals"
        rows: list[list[Cell]] = [
            [name, *map(_format_rate, items)] for name, items in zip(scene.names, rates)
        ]
        return [make_heading(title), TableBlock([["Class", *RATE_NAMES], *rows]), *notes]
    rows = [["Measure", "Value", "95% interval"]]
    for name, rate in zip(RATE_NAMES, rates[scene.rule.positive_index]):
        rows.append(
            [
                name,
                *((_format_percentage(rate.value), _format_interval(rate)) if rate else ("undefined", "–")),
            ]
        )
    if roc:
        rows.append(["AUC", f"{roc.auc:.4f}", "{:.3f} to {:.3f}".format(*roc.interval)])
    title = f"{source}, with {quote_text(scene.names[scene.rule.positive_index])} as positive"
    return [make_heading(title), TableBlock(rows), *notes, *_describe_criterion(scene, confusion)]


def _describe_criterion(scene: Scene, confusion: Indices) -> list[Block]:
    """Return how far the counts `confusion` (2, 2) meet the criterion that the Gaussians meet exactly."""
    point, totals = scene.rule.operating_point, confusion.sum(axis=1)
    if not point or point.criterion == "threshold" or not totals.all():
        return []
    if point.value is None:
        risks = (confusion * scene.rule.build_loss_matrix(2)).sum(axis=1) / totals
        text = "Minimax equalises the risks of the Gaussians. Counted on these rows, they are {} and {}."
        return [Paragraph(text.format(*(format_number(risk, 3) for risk in risks)))]
    rate = compute_error_rate(confusion, np.eye(2)[1 - scene.rule.positive_index])
    assert rate is not None
    is_met = rate.interval[0] <= point.value <= rate.interval[1]
    text = (
        f"The counted false positive rate is {_format_percentage(rate.value)} ({_format_interval(rate)}), "
        f"which {'agrees with' if is_met else 'misses'} α = {point.value:g}."
    )
    if is_met:
        return [Paragraph(text)]
    return [Paragraph(f"{text} The threshold meets α only if the classes are these Gaussians.", "warning")]


def _format_interval(rate: Rate) -> str:
    return " to ".join(map(_format_percentage, rate.interval))


def _format_rate(rate: Rate | None) -> str:
    if not rate:
        return "undefined"
    return "{:.1f} ({:.1f}–{:.1f})".format(*(100 * value for value in (rate.value, *rate.interval)))


def describe_headline(scene: Scene, confusion: Indices, name: str, caveat: str = "") -> list[Block]:
    """Return the error of the counts `confusion` (K, A) under the priors, with its interval and any risk.

    `name` is the adjective of the error, and `caveat` follows its value.
    """
    model, priors = scene.classifier, get_weighting_priors(scene, confusion)
    rate = compute_error_rate(confusion, priors)
    assert rate is not None
    counts = f"{count_errors(confusion):,} of {format_count(int(confusion.sum()), 'row')}"
    detail = (
        f"{counts}; 95% interval {_format_interval(rate)}."
        if priors is None
        else f"Weighted by the priors; 95% interval {_format_interval(rate)}. Unweighted, {counts} are wrong."
    )
    blocks: list[Block] = [
        Paragraph(f"{name.capitalize()} error {_format_percentage(rate.value)}{caveat}", "verdict"),
        Paragraph(detail),
    ]
    if model.spec.has_costs and confusion.sum(axis=1).all():
        loss = model.spec.build_loss_matrix(len(confusion))
        risk = typeset_number(compute_weighted_risk(confusion, model), 3)
        standard_error = format_number(compute_risk_standard_error(confusion, loss, model.priors), 2)
        start = f"Weighted by the priors, the {name} risk is "
        blocks.append(Paragraph((start, risk, f" (standard error {standard_error}).")))
    return blocks


def _explain_singular_fold(scene: Scene) -> str:
    assert scene.data is not None
    if names := format_list(
        quote_text(name) for name, count in zip(scene.names, scene.data.moments.counts) if count == 1
    ):
        return f"Leaving out the only row of {names} would empty the class. Add rows to it, or remove it."
    indices = find_single_row_features(scene.data)
    if not 0 < len(indices) < len(scene.features):
        return "Leaving out some row makes a covariance singular. Try a simpler case or more rows."
    names = format_list(quote_text(scene.features[index]) for index in indices)
    verb, pronoun = ("varies", "that feature") if len(indices) == 1 else ("each vary", "those features")
    return f"{names} {verb} in one row only, so the fit without that row is singular. Exclude {pronoun}."


def _describe_validation(results: Results) -> list[Block]:
    """Return the cross-validated error and confusion matrix of a fitted scene, then its training error."""
    scene, validation = results.scene, results.validation
    model, confusion, row_count = scene.classifier, validation.held_out, int(validation.training.sum())
    name = get_validation_name(scene)
    priors = get_weighting_priors(scene, validation.training)
    rate = compute_error_rate(validation.training, priors)
    assert rate is not None
    counts = f"{count_errors(validation.training):,} of {row_count:,}"
    training = Paragraph(
        f"Training error {_format_percentage(rate.value)} "
        f"({counts if priors is None else f'weighted by the priors; unweighted, {counts}'}). "
        "It is optimistic, as the same rows made the fit.",
        "muted",
    )
    if confusion is None:
        title = Paragraph(f"No {name} error", "verdict")
        return [
            title,
            Paragraph(_explain_singular_fold(scene), "warning"),
            *describe_separating_features(results),
            *describe_counts(model, validation.training, "Training confusion"),
            training,
        ]
    blocks = [
        *describe_headline(scene, confusion, name, ", optimistic" if is_selection_stale(scene) else ""),
        *describe_choices(scene),
        *describe_separating_features(results),
    ]
    blocks += [tabulate_actions(model, lambda *cell: f"{confusion[cell]:,}"), training]
    return blocks + (describe_class_rates(results) if len(scene.names) == 2 else [])


def describe_data_errors(results: Results) -> list[Block]:
    """Return the errors of the scene's classifier on its rows, by leave-one-out if it is their estimate."""
    scene = results.scene
    if not scene.data:
        return []
    if scene.is_fitted:
        return _describe_validation(results)
    model, confusion = results.model, results.validation.training
    if scene.has_sample:
        return describe_counts(model, confusion, "On the data")
    warning = (
        "The classes were modified after fitting, so there is no leave-one-out error. Refit restores it."
    )
    return [*describe_counts(model, confusion, "Training error"), Paragraph(warning, "warning")]


def describe_case_comparison(scene: Scene, validations: Mapping[Case, Validation | None]) -> list[Block]:
    """Return the errors of each case computed so far, and which case has the least leave-one-out risk."""
    model, shows_risk = scene.classifier, _needs_weighted_risk(scene)
    risks = {
        case: compute_weighted_risk(validation.leave_one_out, model)
        for case, validation in validations.items()
        if validation and validation.leave_one_out is not None
    }
    quantity = "Risk" if model.spec.has_costs else "Weighted"
    rows: list[list[Cell]] = [["Case", "Leave-one-out", *([quantity] if shows_risk else []), "Training"]]
    for case in CASES:
        cells: list[Cell] = ["…", "…", "…"] if case not in validations else ["n/a", "n/a", "singular"]
        if validation := validations.get(case):
            cells[2] = f"{count_errors(validation.training):,}"
            if validation.leave_one_out is not None:
                cells[:2] = f"{count_errors(validation.leave_one_out):,}", typeset_number(risks[case], 3)
        rows.append([f"{case.number or '–'}  {case.formula}", *cells[:: 1 if shows_risk else 2]])
    blocks: list[Block] = [
        make_heading("Which case? Errors after a fresh fit"),
        TableBlock(rows, CASES.index(scene.case) + 1, links=CASES),
    ]
    if risks and len(validations) == len(CASES):
        best = [case.title for case in CASES if math.isclose(risks.get(case, math.inf), min(risks.values()))]
        verdict = f"favours {best[0]}" if len(best) == 1 else f"ties between {format_list(best)}"
        subject = "Leave-one-out" + (
            f" {'risk' if model.spec.has_costs else 'error'}, weighted by the priors," if shows_risk else ""
        )
        verdict = "cannot tell the cases apart" if len(best) == len(CASES) else verdict
        caveat = " A case with n/a is not compared, and may be better." if len(risks) < len(CASES) else ""
        blocks.append(Paragraph(f"{subject} {verdict}.{caveat}"))
        blocks += _describe_chance_differences(validations, min(risks, key=risks.__getitem__))
    return blocks


def _describe_chance_differences(validations: Mapping[Case, Validation | None], best: Case) -> list[Block]:
    """Return which cases McNemar's test cannot tell from `best`."""
    results = {
        case: item.is_correct for case in CASES if (item := validations[case]) and item.is_correct is not None
    }
    p_values = {
        case: compute_mcnemar_p_value(results[best], result)
        for case, result in results.items()
        if case != best
    }
    similar = [
        f"{case.title}, {format_p_value(value)}"
        for case, value in p_values.items()
        if value > SIGNIFICANCE_LEVEL
    ]
    if not p_values:
        return []
    if not similar:
        return [
            Paragraph(
                "Its error count differs from every other case's by more than chance (McNemar's test, p "
                f"≤ {SIGNIFICANCE_LEVEL}).",
                "muted",
            )
        ]
    others = "any other case" if len(similar) == len(CASES) - 1 else "; ".join(similar)
    return [
        Paragraph(
            f"By McNemar's test, the error count of {best.title} differs by no more than chance from that "
            f"of {others}.",
            "muted",
        )
    ]
