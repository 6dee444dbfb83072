"""The measures that follow from confusion counts: the error, the baseline and each class's rates."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...analysis.results import Results
from ...arrays import Indices
from ...classifier import Classifier
from ...document.scene import Scene
from ...estimation.validation.empirical_roc import EmpiricalRoc
from ...estimation.validation.rates import Counts, Rate, count_errors
from ...formatting import format_count, format_number, quote_text
from ..blocks import Block, Cell, Paragraph, TableBlock, make_heading, typeset_number
from ..working.discriminants import tabulate_actions

RATE_NAMES = ("Sensitivity", "Specificity", "Precision", "Negative predictive value")


def format_percentage(fraction: float) -> str:
    """Return `fraction` in %, with one decimal or, if it is small, two significant digits."""
    return f"{fraction:.1%}" if fraction == 0 or fraction >= 0.001 else f"{100 * fraction:.2g}%"


def tabulate_counts(model: Classifier, confusion: Indices) -> TableBlock:
    """Return the counts `confusion` (K, A) as a table."""
    return tabulate_actions(model, lambda *cell: f"{confusion[cell]:,}")


def describe_counts(model: Classifier, confusion: Indices, title: str = "Confusion") -> list[Block]:
    """Return the counts `confusion` (K, A) as a table, under a heading that starts with `title`."""
    row_count, error_count = int(confusion.sum()), count_errors(confusion)
    share = format_percentage(error_count / max(row_count, 1))
    return [
        make_heading(f"{title}: {error_count:,} of {row_count:,} rows wrong ({share})"),
        tabulate_counts(model, confusion),
    ]


def _tabulate_each_class(scene: Scene, counts: Counts, rocs: Mapping[int, EmpiricalRoc]) -> list[Block]:
    rates = [[_format_rate(rate) for rate in vars(item).values()] for item in counts.class_rates]
    areas = [
        "{:.3f} ({:.3f}–{:.3f})".format(roc.auc, *roc.interval) if (roc := rocs.get(index)) else "undefined"
        for index in range(len(rates))
    ]
    first: list[list[Cell]] = [["Class", *RATE_NAMES[:2], "AUC"]]
    first += ([name, *cells[:2], area] for name, cells, area in zip(scene.names, rates, areas))
    second: list[list[Cell]] = [["Class", *RATE_NAMES[2:]]]
    second += ([name, *cells[2:]] for name, cells in zip(scene.names, rates))
    return [TableBlock(first if rocs else [row[:3] for row in first]), TableBlock(second)]


def _tabulate_positive_class(counts: Counts, index: int, roc: EmpiricalRoc | None) -> TableBlock:
    rows: list[list[Cell]] = [["Measure", "Value", "95% interval"]]
    for name, rate in zip(RATE_NAMES, vars(counts.class_rates[index]).values()):
        rows.append(
            [name, format_percentage(rate.value), _format_interval(rate)]
            if rate
            else [name, "undefined", "–"]
        )
    if roc:
        rows.append(["AUC", f"{roc.auc:.4f}", "{:.3f} to {:.3f}".format(*roc.interval)])
    return TableBlock(rows)


def describe_rates(
    scene: Scene, counts: Counts, source: str, rocs: Mapping[int, EmpiricalRoc]
) -> list[Block]:
    """Return the rates and the AUC of the positive class, or else of each, and the overall agreement.

    `source` starts the heading, and says which rows gave the `counts` and the `rocs`.
    """
    kappa = "undefined" if math.isnan(counts.kappa) else f"{counts.kappa:z.3f}".replace("-", "−")
    notes: list[Block] = [
        Paragraph(f"Balanced accuracy {format_percentage(counts.balanced_accuracy)}; Cohen's κ {kappa}.")
    ]
    if counts.priors is not None:
        notes.append(
            Paragraph(
                "Predictive values and κ are at the priors, not at the proportions of these rows.", "muted"
            )
        )
    if counts.confusion[:, len(scene.names) :].any():
        text = (
            "A rejected row is not decided for the class, so it counts against sensitivity but for "
            "specificity."
        )
        notes.append(Paragraph(text, "muted"))
    if len(scene.names) > 2:
        title = f"{source}: each class against the others, with 95% intervals (rates in %)"
        return [make_heading(title), *_tabulate_each_class(scene, counts, rocs), *notes]
    index = scene.rule.positive_index
    title = f"{source}, with {quote_text(scene.names[index])} as positive"
    table = _tabulate_positive_class(counts, index, rocs.get(index))
    return [make_heading(title), table, *notes, *_describe_criterion(scene, counts)]


def _describe_criterion(scene: Scene, counts: Counts) -> list[Block]:
    """Return how far the `counts` of two classes meet the criterion that the Gaussians meet exactly."""
    point, totals = scene.rule.operating_point, counts.totals
    if not point or point.criterion == "threshold" or not totals.all():
        return []
    if point.value is None:
        risks = (counts.confusion * scene.rule.build_loss_matrix(2)).sum(axis=1) / totals
        text = "Minimax equalises the risks of the Gaussians. Counted on these rows, they are {} and {}."
        return [Paragraph(text.format(*(format_number(risk, 3) for risk in risks)))]
    rate = replace(counts, priors=np.eye(2)[1 - scene.rule.positive_index]).error_rate
    is_met = rate.interval[0] <= point.value <= rate.interval[1]
    text = (
        f"The counted false positive rate is {format_percentage(rate.value)} ({_format_interval(rate)}), "
        f"which {'agrees with' if is_met else 'misses'} α = {point.value:g}."
    )
    if is_met:
        return [Paragraph(text)]
    return [Paragraph(f"{text} The threshold meets α only if the classes are these Gaussians.", "warning")]


def _format_interval(rate: Rate) -> str:
    return " to ".join(map(format_percentage, rate.interval))


def _format_rate(rate: Rate | None) -> str:
    if not rate:
        return "undefined"
    return "{:.1f} ({:.1f}–{:.1f})".format(*(100 * value for value in (rate.value, *rate.interval)))


def describe_headline(results: Results, counts: Counts, name: str, caveat: str = "") -> list[Block]:
    """Return the error of `counts` with its interval, any risk, and those of the baseline.

    `name` is the adjective of the error, and `caveat` follows its value.
    """
    model, rate, row_count = results.model, counts.error_rate, int(counts.totals.sum())
    wrong = f"{counts.error_count:,} of {format_count(row_count, 'row')}"
    if counts.unit_count < row_count:
        wrong += f" in {format_count(counts.unit_count, 'group')}"
    detail = (
        f"{wrong}; 95% interval {_format_interval(rate)}."
        if counts.priors is None
        else f"Weighted by the priors; 95% interval {_format_interval(rate)}. Unweighted, {wrong} are wrong."
    )
    baseline = counts.decide_always(results.baseline_action)
    baseline_text = (
        f"Baseline: always deciding {quote_text(model.names[results.baseline_action])} gives "
        f"{format_percentage(baseline.error_rate.value)}"
    )
    blocks: list[Block] = [
        Paragraph(f"{name.capitalize()} error {format_percentage(rate.value)}{caveat}", "verdict")
    ]
    if not (model.spec.has_costs and counts.totals.all()):
        return [*blocks, Paragraph(f"{detail} {baseline_text}.")]
    loss = model.spec.build_loss_matrix(len(model.names))
    risk, standard_error = counts.compute_risk(loss, model.priors)
    start = f"Weighted by the priors, the {name} risk is "
    return [
        *blocks,
        Paragraph(detail),
        Paragraph((start, typeset_number(risk, 3), f" (standard error {format_number(standard_error, 2)}).")),
        Paragraph(
            (
                f"{baseline_text}, and a risk of ",
                typeset_number(baseline.compute_risk(loss, model.priors)[0], 3),
                ".",
            )
        ),
    ]
