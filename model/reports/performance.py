"""The error integrals: the true error of typed classes, or the model-implied error of fitted ones."""

import math
from collections.abc import Callable, Collection

from ..analysis.pairs import list_pairs
from ..analysis.performance import Performance, find_coinciding_rules
from ..classifier import Classifier
from ..formatting import format_list, format_number
from ..metrics.error_rates import ErrorRate
from ..rules.families import RULE_TITLES
from .blocks import Block, Cell, Math, Paragraph, TableBlock, typeset_probability
from .digits import adjust_digits
from .notation import format_rule_title
from .operating_point import describe_operating_point, make_integral_heading
from .working.discriminants import tabulate_actions

MAX_BRIEF_PAIRS = 66
OPTIONAL_RULES = ("maximum-likelihood", "fisher")
"""A panel lists these only while they are in use."""


def _count_decimals(rate: ErrorRate) -> int:
    """Return the number of decimals that the uncertainty supports."""
    return 4 if rate.is_sampled else max(2, int(-math.log10(max(rate.uncertainty, 1e-15))))


def typeset_error(rate: ErrorRate, decimals: int = 6) -> Math:
    """Return the error with the digits that its uncertainty supports, or an upper bound."""
    if rate.value < rate.uncertainty and not rate.method.startswith("normal cdf"):
        return Math(f"< {format_number(rate.value + rate.uncertainty * (3 if rate.is_sampled else 1), 1)}")
    if 0 < rate.value < 1e-5 and rate.uncertainty < 1e-4 * rate.value:
        supported_digits = int(math.log10(rate.value / max(rate.uncertainty, 1e-15 * rate.value, 5e-324)))
        return Math(format_number(rate.value, min(adjust_digits(4), supported_digits)))
    return typeset_probability(rate.value, decimals, _count_decimals(rate))


def typeset_risk(rate: ErrorRate) -> Math:
    """Return the risk with the digits that its uncertainty supports."""
    digits = 3 if rate.is_sampled else min(adjust_digits(5), _count_decimals(rate))
    return Math(format_number(rate.risk, digits))


def _format_standard_error(rate: ErrorRate, has_costs: bool) -> str:
    risk = f", and {format_number(rate.risk_uncertainty, 2)} for the risk" if has_costs else ""
    state = "" if rate.is_final else ", still refining"
    return f"Estimated from random points. Standard error {format_number(rate.uncertainty, 2)}{risk}{state}."


def _describe_rules(performance: Performance, omitted: Collection[str]) -> list[Block]:
    """Return a row for each distinct rule that is not `omitted`, and the rules that coincide with one."""
    model = performance.model
    columns: dict[str, Callable[[ErrorRate], Cell]] = {
        "Error": lambda rate: typeset_error(rate) if rate.is_final else f"≈ {rate.value:.3f}"
    }
    if model.spec.has_costs:
        columns["Risk"] = typeset_risk
    rows: list[list[Cell]] = [["Rule", *columns]]
    representatives, notes = find_coinciding_rules(model, tuple(omitted)), list[str]()
    titles = {name: format_rule_title(model, name) for name in RULE_TITLES if name in representatives}
    names = [name for name in titles if representatives[name] == name]
    if len(names) == 1:
        return [Paragraph(f"Here these rules are the same: {', '.join(titles.values())}.")]
    for name in names:
        rate = performance.rates.get(name)
        rows.append([titles[name], *(typeset(rate) if rate else "…" for typeset in columns.values())])
        if others := [titles[other] for other in titles if representatives[other] == name != other]:
            notes.append(f"The same as {titles[name]} here: {format_list(others)}.")
    table = TableBlock(rows, names.index(model.rule) + 1, links=tuple(names))
    return [table, Paragraph(" ".join(notes), "muted")] if notes else [table]


def _describe_bounds(performance: Performance, brief: bool) -> list[Block]:
    names = performance.model.names
    rows: list[list[Cell]] = [
        [
            f"{names[first]} | {names[second]}",
            typeset_probability(bounds.bhattacharyya_bound, 5),
            typeset_probability(bounds.chernoff_bound, 5),
        ]
        for (first, second), bounds in zip(
            list_pairs(len(names)), performance.bounds[: MAX_BRIEF_PAIRS if brief else None]
        )
    ]
    if not rows:
        return []
    blocks: list[Block] = [
        make_integral_heading(
            f"Bounds on {'the' if len(names) == 2 else "each pair's"} Bayes error", performance.model
        ),
        TableBlock([["Pair", "Bhattacharyya", "Chernoff"], *rows]),
    ]
    spec = performance.model.spec
    if spec.has_costs or spec.operating_point or spec.reject_cost is not None:
        blocks.append(
            Paragraph("They bound the least possible error, so they ignore the Decision settings.", "muted")
        )
    if len(names) > 2:
        blocks.append(
            Paragraph("Each pair keeps its share of the priors, so a column's sum bounds the total.", "muted")
        )
    if len(rows) < len(performance.bounds):
        blocks.append(Paragraph(f"Shown: the first {len(rows)} pairs. Copy gives all.", "muted"))
    return blocks


def describe_rule_error(model: Classifier, rate: ErrorRate) -> list[Block]:
    """Return the headline for `rate`, which is the integrated error of the rule of `model`."""
    has_costs = model.spec.has_costs
    values: list[str] = [typeset_error(rate)]
    if model.reject_cost is not None:
        values += [", rejects ", typeset_probability(rate.reject_rate)]
    if has_costs:
        values += [", risk ", typeset_risk(rate)]
    criterion = f"{point.title}, " if (point := model.spec.operating_point) else ""
    if model.is_estimate:
        title = Paragraph(("Model-implied error ", *values), "heading")
        basis = "if the fitted Gaussians were exact. It does not estimate the error on new rows"
    else:
        title, basis = Paragraph(("True error ", *values), "verdict"), "with the classes as the truth"
    return [
        title,
        Paragraph(f"{RULE_TITLES[model.rule]} rule, {criterion}{basis}.", "muted"),
        *([Paragraph(_format_standard_error(rate, has_costs), "muted")] if rate.is_sampled else []),
    ]


def describe_comparisons(
    performance: Performance, brief: bool = False, compared_rule: str | None = None
) -> list[Block]:
    """Return the table of rules, the operating point, the confusion matrix and the bounds.

    With `brief`, the table has only those OPTIONAL_RULES that are the classifier's own or `compared_rule`.
    """
    model = performance.model
    omitted = [name for name in OPTIONAL_RULES if brief and name != compared_rule]
    rate, has_costs = performance.rates[model.rule], model.spec.has_costs
    blocks: list[Block] = [
        make_integral_heading("Does a simpler rule do?", model),
        *_describe_rules(performance, omitted),
    ]
    if has_costs and not model.spec.operating_point:
        blocks.append(
            Paragraph("With costs, compare the risks: Bayes may accept more errors to cut it.", "muted")
        )
    if model.spec.operating_point:
        blocks.append(Paragraph("Each rule has its own threshold, set by the same criterion.", "muted"))
    confusion_decimals = min(adjust_digits(4), _count_decimals(rate))
    return [
        *blocks,
        *describe_operating_point(model, rate, _count_decimals(rate)),
        make_integral_heading("Confusion: P(decision | truth)", model),
        tabulate_actions(model, lambda *cell: Math(f"{rate.confusion[cell]:.{confusion_decimals}f}")),
        *_describe_bounds(performance, brief),
    ]
