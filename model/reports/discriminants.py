"""The classes' parameters and discriminants, and the simpler rules that the Bayes rule reduces to."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..classifier import Classifier
from ..document.scene import Scene
from ..geometry.conics import expand_score
from ..rules.families import RULE_TITLES
from ..stats.cases import Case
from ..stats.scores import GaussianScores
from .blocks import Block, Cell, Math, Paragraph, Table, make_heading, typeset_matrix, typeset_number

MAX_BRIEF_CLASSES = 12
type Column = tuple[str, Callable[[int], Cell]]
"""A heading, and a function from class index to cell."""

_FORMULAS = frozendict(
    {
        "shared-spherical": "gᵢ(x) = −‖x−μᵢ‖²/(2σ²)",
        "shared-diagonal": "gᵢ(x) = −½ (x−μᵢ)ᵀΣ⁻¹(x−μᵢ)",
        "shared-full": "gᵢ(x) = −½ (x−μᵢ)ᵀΣ⁻¹(x−μᵢ)",
        "spherical": "gᵢ(x) = −‖x−μᵢ‖²/(2σᵢ²) − {d} ln σᵢ",
        "full": "gᵢ(x) = −½ (x−μᵢ)ᵀΣᵢ⁻¹(x−μᵢ) − ½ ln|Σᵢ|",
        "diagonal": "gᵢ(x) = −½ (x−μᵢ)ᵀΣᵢ⁻¹(x−μᵢ) − ½ ln|Σᵢ|",
    }
)


def _has_equal_priors(model: Classifier) -> bool:
    return bool(np.ptp(model.priors) < 1e-12)


def get_weight_terms(model: Classifier) -> dict[str, Floats]:
    """Return the terms (K,) of g that do not depend on the density, by their symbols.

    They include the costs or the threshold wherever the largest g then gives the Bayes decision.
    """
    policy, log_priors = model.get_policy("bayes"), model.classes.log_priors
    if model.spec.operating_point:
        threshold = policy.get_threshold(model.spec.positive_index)
        return {"−t": np.where(np.arange(2) == model.spec.positive_index, -threshold, 0.0)}
    if policy.loss is not None or not model.spec.has_costs:
        return {"ln P": log_priors}
    with np.errstate(invalid="ignore"):
        return {"ln P": log_priors, "ln λ": np.where(model.priors > 0, policy.log_weights - log_priors, 0.0)}


def get_weighted_scores(model: Classifier) -> GaussianScores:
    """Return the discriminants g with the terms of `get_weight_terms`."""
    log_weights: Floats = np.sum(list(get_weight_terms(model).values()), axis=0)
    if not np.isfinite(log_weights.max()):  # one class is decided everywhere
        log_weights = model.get_policy("bayes").log_weights
    return replace(model.classes.scores, log_weights=log_weights)


def _describe_weight_terms(model: Classifier) -> tuple[str, list[Block]]:
    """Return the weight terms as the end of a formula, and the definition of any besides the prior."""
    terms = get_weight_terms(model)
    if "−t" in terms:
        positive = model.names[model.spec.positive_index]
        definition = (
            Math("tᵢ"),
            " is the threshold ",
            Math("t"),
            f" for {positive}, and 0 for the other class.",
        )
        return " − tᵢ", [Paragraph(definition, "muted")]
    if "ln λ" in terms:
        definition = (
            Math("λᵢ"),
            " is what misclassifying class ",
            Math("i"),
            " costs, beyond a right decision.",
        )
        return " + ln Pᵢ + ln λᵢ", [Paragraph(definition, "muted")]
    return " + ln Pᵢ", []


def describe_formula(model: Classifier, case: Case) -> list[Block]:
    """Return g as it simplifies under `case`, and the terms that were dropped."""
    feature_count = len(model.features)
    coefficient = {1: "½ ", 2: ""}.get(feature_count, f"({feature_count}/2) ")
    weights, definitions = _describe_weight_terms(model)
    dropped: list[str] = ["Dropped, being the same for every class: ", Math(f"−{coefficient}ln 2π")]
    if case.shared:
        dropped += [" and ", Math("−½ ln|Σ|"), " (which step 4 keeps)"]
    if _has_equal_priors(model) and not model.spec.operating_point:
        dropped += [". With equal priors, ", Math("ln P"), " could go too"]
    formula = Math(_FORMULAS[case.name].format(d=feature_count) + weights)
    return [Paragraph(formula), *definitions, Paragraph((*dropped, "."), "muted")]


def tabulate_classes(model: Classifier, brief: bool, *columns: Column) -> list[Block]:
    """Return a table with a row for each class. With `brief`, it has at most MAX_BRIEF_CLASSES rows."""
    indices = range(len(model.names))[: MAX_BRIEF_CLASSES if brief else None]
    rows: list[list[Cell]] = [
        [model.names[index], *(get_cell(index) for _, get_cell in columns)] for index in indices
    ]
    blocks: list[Block] = [Table([["", *(Math(title) for title, _ in columns)], *rows])]
    if len(indices) < len(model.names):
        blocks.append(Paragraph(f"Shown: the first {len(indices)} classes. Copy gives all.", "muted"))
    return blocks


def tabulate_actions(model: Classifier, get_cell: Callable[[int, int], Cell]) -> Table:
    """Return a table of `get_cell(true class, action)`."""
    actions = range(len(model.action_names))
    rows: list[list[Cell]] = [
        [f"truth is {name}", *(get_cell(truth, action) for action in actions)]
        for truth, name in enumerate(model.names)
    ]
    return Table([["I decide", *model.action_names], *rows])


def describe_parameters(scene: Scene) -> list[Block]:
    """Return the priors, means, covariances and costs."""
    model = scene.classifier
    mean_digits = 12 if np.abs(model.means).max() > 1e4 else 6
    blocks = [
        Paragraph(f"Classes in {scene.case.title}", "verdict"),
        Paragraph(f"Features: {', '.join(scene.features)}."),
        *tabulate_classes(
            model,
            False,
            ("P", lambda index: typeset_number(model.priors[index], 6)),
            ("μ", lambda index: typeset_matrix(model.means[index], digits=mean_digits)),
            ("Σ", lambda index: typeset_matrix(model.classes.covariances[index].matrix, digits=6)),
        ),
    ]
    if scene.fitted in ("yes", "modified"):
        settings = f"divisor {scene.estimator.divisor} and shrinkage {scene.estimator.shrinkage:g}"
        blocks.append(Paragraph(f"Fitted with {settings}{', then modified' * (scene.fitted == 'modified')}."))
    if model.spec.has_costs:
        loss = model.spec.build_loss_matrix(len(model.names))
        blocks += [make_heading("Costs"), tabulate_actions(model, lambda *cell: typeset_number(loss[cell]))]
    return blocks


def describe_discriminants(scene: Scene, brief: bool = False) -> list[Block]:
    """Return each class's W, w and w0, without the terms that the case makes common to all."""
    model, case = scene.classifier, scene.case
    scores, (weights, definitions) = get_weighted_scores(model), _describe_weight_terms(model)
    terms = [
        expand_score(scores, index) for index in range(len(scores))[: MAX_BRIEF_CLASSES if brief else None]
    ]
    common = scores.covariances[0].log_determinant / 2 if case.shared else 0.0
    columns: list[Column] = [
        ("w", lambda index: typeset_matrix(terms[index][1], brief)),
        ("w₀", lambda index: typeset_number(terms[index][2] + common)),
    ]
    if case.shape == "spherical":
        variance = "σ²" if case.shared else "σᵢ²"
        w, constant = f"μᵢ/{variance}", f"−μᵢᵀμᵢ/(2{variance})"
    else:
        inverse = "Σ⁻¹" if case.shared else "Σᵢ⁻¹"
        w, constant = f"{inverse}μᵢ", f"−½ μᵢᵀ{inverse}μᵢ"
    if case.shared:
        formula, parts = "gᵢ(x) = wᵢᵀx + wᵢ₀", [f"wᵢ = {w}", f"wᵢ₀ = {constant}{weights}"]
        dropped = (Math("xᵀWx"), " and ", Math("−½ ln|Σ|"), " are the same for every class, and are dropped.")
        definitions.append(Paragraph(dropped, "muted"))
    else:
        formula, square = (
            "gᵢ(x) = xᵀWᵢx + wᵢᵀx + wᵢ₀",
            "−I/(2σᵢ²)" if case.shape == "spherical" else "−½ Σᵢ⁻¹",
        )
        parts = [f"Wᵢ = {square}", f"wᵢ = {w}", f"wᵢ₀ = {constant} − ½ ln|Σᵢ|{weights}"]
        columns.insert(0, ("W", lambda index: typeset_matrix(terms[index][0], brief)))
    return [
        make_heading(f"Discriminants in {case.title}"),
        Paragraph(Math(formula)),
        Paragraph(tuple(piece for part in parts for piece in (",  ", Math(part)))[1:], "muted"),
        *definitions,
        *tabulate_classes(model, brief, *columns),
    ]


def describe_simplifications(scene: Scene) -> list[Block]:
    """Return the simplest case that the matrices satisfy, and the simpler rule that equals the Bayes rule."""
    model = scene.classifier
    case, policy = model.classes.covariances.simplest_case, model.get_policy("bayes")
    form = "linear" if case.shared else "quadratic"
    if not model.get_rule("bayes").has_quadric_boundaries:
        form = "neither linear nor quadratic, because these costs weigh sums of densities"
    reasons = [] if case.shared else ["the covariances differ"]
    if policy.loss is not None:
        reasons.append(
            "the costs do not fold into the priors" if model.reject_cost is None else "it can reject"
        )
    elif not np.allclose(policy.log_weights, policy.log_weights[0], rtol=0, atol=1e-12):
        weighted = ", weighted by the costs," * model.spec.has_costs
        reasons.append(
            "the threshold is not 0" if model.spec.operating_point else f"the priors{weighted} differ"
        )
    if reasons:
        reduction = f"It is not minimum Mahalanobis distance or nearest mean, as {' and '.join(reasons)}."
    elif case.shape == "spherical":
        reduction = (
            "It reduces to nearest mean (minimum Euclidean distance), and so to minimum Mahalanobis distance."
        )
    else:
        reduction = "It reduces to minimum Mahalanobis distance, but not to nearest mean, as Σ is not σ²I."
    blocks: list[Block] = [
        make_heading("What the classifier has become"),
        Paragraph(f"The simplest case that the matrices satisfy is {case.title}. The Bayes rule is {form}."),
        Paragraph(reduction),
    ]
    if model.rule != "bayes":
        title = RULE_TITLES[model.rule]
        blocks.append(Paragraph(f"Decisions and boundaries here follow another rule: {title}.", "warning"))
    return blocks
