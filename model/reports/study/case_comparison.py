"""The table that compares the errors of the six cases."""

import math
from collections.abc import Mapping

from ...analysis.validation import compute_confusion_risk, has_groups
from ...document.fitting import has_proportional_priors
from ...document.scene import Scene
from ...estimation.validation.cross_validation import Validation
from ...estimation.validation.rates import count_errors
from ...estimation.validation.row_metrics import compute_mcnemar_p_value
from ...formatting import format_list
from ...stats.cases import CASES, Case, get_case
from ..blocks import Block, Cell, Paragraph, TableBlock, make_heading, typeset_number
from ..notation import format_case_label, format_case_title
from .data_errors import get_validation_name
from .statistics import SIGNIFICANCE_LEVEL, format_p_value

MIN_TESTED_ROWS = 20
"""With fewer rows, McNemar's test has almost no power."""


def describe_case_comparison(scene: Scene, validations: Mapping[Case, Validation | None]) -> list[Block]:
    """Return the errors of each case computed so far, and which case has the least held-out risk."""
    model, name = scene.classifier, get_validation_name(scene).capitalize()
    shows_risk = scene.rule.has_costs or not has_proportional_priors(scene)
    cases = [case for case in CASES if len(scene.features) > 1 or case.shape == "full"]
    validations = {case: validations[case] for case in cases if case in validations}
    risks = {
        case: compute_confusion_risk(scene, validation.held_out)
        for case, validation in validations.items()
        if validation and validation.held_out is not None
    }
    quantity = "Risk" if model.spec.has_costs else "Weighted"
    rows: list[list[Cell]] = [
        [
            "Case",
            name if name == "Leave-one-out" else "Held out",
            *([quantity] if shows_risk else []),
            "Training",
        ]
    ]
    for case in cases:
        cells: list[Cell] = ["…", "…", "…"] if case not in validations else ["n/a", "n/a", "singular"]
        if validation := validations.get(case):
            cells[2] = f"{count_errors(validation.training):,}"
            if validation.held_out is not None:
                cells[:2] = f"{count_errors(validation.held_out):,}", typeset_number(risks[case], 3)
        rows.append([format_case_label(scene, case), *cells[:: 1 if shows_risk else 2]])
    own_case = scene.case if scene.case in cases else get_case(scene.case.shared, "full")
    blocks: list[Block] = [
        make_heading("Which case? Errors after a fresh fit"),
        TableBlock(rows, cases.index(own_case) + 1, links=tuple(cases)),
    ]
    if risks and len(validations) == len(cases):
        least_risk = min(risks.values())
        best = [format_case_title(scene, case) for case in risks if math.isclose(risks[case], least_risk)]
        verdict = f"favours {best[0]}" if len(best) == 1 else f"ties between {format_list(best)}"
        subject = name + (
            f" {'risk' if model.spec.has_costs else 'error'}, weighted by the priors," if shows_risk else ""
        )
        verdict = "cannot tell the cases apart" if len(best) == len(cases) else verdict
        caveat = " A case with n/a is not compared, and may be better." if len(risks) < len(cases) else ""
        blocks.append(Paragraph(f"{subject} {verdict}.{caveat}"))
        if not has_groups(scene) and len(scene.data or ()) >= MIN_TESTED_ROWS:
            blocks += _describe_chance_differences(scene, validations, min(risks, key=risks.__getitem__))
    return blocks


def _describe_chance_differences(
    scene: Scene, validations: Mapping[Case, Validation | None], best: Case
) -> list[Block]:
    """Return which cases McNemar's test, which needs independent rows, cannot tell from `best`."""
    results = {
        case: item.is_correct for case, item in validations.items() if item and item.is_correct is not None
    }
    p_values = {
        case: compute_mcnemar_p_value(results[best], result)
        for case, result in results.items()
        if case != best
    }
    similar = [
        f"{format_case_title(scene, case)}, {format_p_value(value)}"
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
    others = "any other case" if len(similar) == len(validations) - 1 else "; ".join(similar)
    return [
        Paragraph(
            f"By McNemar's test, the error count of {format_case_title(scene, best)} differs by no more than "
            f"chance from that of {others}.",
            "muted",
        )
    ]
