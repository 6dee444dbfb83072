"""The one discriminant g of a rule, which every step of the working defines, evaluates or subtracts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...classifier import Classifier
from ...rules.compiler import build_policy
from ...stats.cases import Case
from ...stats.rounding import remove_rounding_noise, sum_terms
from ...stats.scores import GaussianScores
from ..blocks import SUBSCRIPT_DIGITS, Block, Math, Paragraph, typeset_number
from ..notation import get_covariance_symbol

_WEIGHT_FORMULAS = frozendict({"ln P": " + ln Pᵢ", "ln λ": " + ln λᵢ", "−t": " − tᵢ"})


@dataclass(frozen=True, eq=False)
class Discriminant:
    """gᵢ = −½ (squared distance) − ½ ln|Σᵢ| + weight terms, less each constant that all classes share.

    Attributes:
        scores: g itself.
        weight_terms: The terms (K,) that priors, costs or a threshold add, by their symbols.
        error_costs: λ (K,), if the costs are a term of g.
        is_decisive: Whether the largest g gives the rule's class. Otherwise expected costs do.
    """

    scores: GaussianScores
    weight_terms: dict[str, Floats]
    error_costs: Floats | None
    is_decisive: bool

    @property
    def weight_formula(self) -> str:
        """The weight terms, as the end of a formula."""
        return "".join(_WEIGHT_FORMULAS[symbol] for symbol in self.weight_terms)


def format_subscript(class_index: int) -> str:
    """Return the number of class `class_index`, counted from 1, as a subscript."""
    return str(class_index + 1).translate(SUBSCRIPT_DIGITS)


def compute_threshold(model: Classifier) -> float:
    """Return the threshold t of a two-class rule without a loss matrix, less any residue of its solver."""
    threshold = model.get_policy().get_threshold(model.spec.positive_index)
    return float(remove_rounding_noise(threshold, 1.0))


def _compute_error_costs(model: Classifier, scores: GaussianScores) -> Floats | None:
    """Return λ (K,) if weighting each of `scores` by it gives the class of least expected cost."""
    spec, indices = replace(model.spec, reject_cost=None), np.arange(len(scores))
    costs = spec.build_loss_matrix(len(scores))
    error_costs = costs[indices, indices - 1] - costs.diagonal()
    is_folded = build_policy(model.classes, scores, spec).loss is None
    return (
        error_costs if is_folded and error_costs.min() >= 0 and (error_costs * model.priors).any() else None
    )


def build_discriminant(model: Classifier) -> Discriminant:
    """Return the g of the rule of `model`. A reject option does not change it."""
    spec, scores = model.spec, model.spec.family.build_scores(model.classes)
    terms: dict[str, Floats] = {}
    error_costs, is_decisive = None, True
    if spec.has_threshold:
        terms["−t"] = np.where(np.arange(2) == spec.positive_index, -compute_threshold(model), 0.0)
    elif spec.family.uses_priors:
        terms["ln P"] = model.classes.log_priors
        if spec.costs is not None:
            error_costs = _compute_error_costs(model, scores)
            is_decisive = error_costs is not None
    if error_costs is not None:
        with np.errstate(divide="ignore"):
            terms["ln λ"] = np.log(error_costs)
    scores = replace(
        scores,
        log_weights=sum_terms(np.zeros(len(scores)), *terms.values()),
        has_determinant_term=scores.has_determinant_term and not scores.covariances.is_shared,
    )
    if np.isposinf(scores.log_weights).any():  # t = −∞, so the positive class is decided everywhere
        scores = replace(scores, log_weights=model.get_policy().log_weights)
    return Discriminant(scores, terms, error_costs, is_decisive)


def format_determinant_term(model: Classifier, case: Case, subscript: str = "ᵢ") -> str:
    """Return ½ ln|Σ| as it simplifies under `case`."""
    if case.shape != "spherical" and len(model.features) > 1:
        return f"½ ln|Σ{subscript}|"
    return f"ln σ{subscript}" if len(model.features) == 1 else f"{len(model.features)} ln σ{subscript}"


def define_symbols(model: Classifier, g: Discriminant) -> list[Block]:
    """Return the definitions of the symbols in `g`, other than the classes' parameters."""
    texts: list[tuple[str, ...]] = []
    constraint = model.spec.family.constraint
    if constraint and constraint.shared and not model.classes.covariances.is_shared:
        symbol = Math(get_covariance_symbol(model))
        texts.append(("This rule gives every class the shared ", symbol, ", the average of their own."))
    elif model.rule == "naive-bayes" and len(model.features) > 1:
        texts.append(("This rule drops the off-diagonal entries of each ", Math("Σᵢ"), "."))
    if "−t" in g.weight_terms:
        positive = model.names[model.spec.positive_index]
        threshold = Math(f"t = {typeset_number(compute_threshold(model))}")
        texts.append(
            (Math("tᵢ"), " is the threshold ", threshold, f" for {positive}, and 0 for the other class.")
        )
    if g.error_costs is not None:
        texts.append(
            (Math("λᵢ"), " is what misclassifying class ", Math("i"), " costs, beyond a right decision.")
        )
    if not g.is_decisive:
        texts.append(("These costs are not a term of ", Math("g"), ": the least expected cost decides."))
    return [Paragraph(text, "muted") for text in texts]


def describe_cost_terms(model: Classifier, g: Discriminant, indices: Iterable[int]) -> list[Block]:
    """Return how the costs enter `g`, with the numbers of each of the classes `indices`."""
    if g.error_costs is None:
        return []
    blocks: list[Block] = []
    for index in indices:
        i, cost, prior = format_subscript(index), g.error_costs[index], model.priors[index]
        right_cost = model.spec.build_loss_matrix(len(model.names))[index, index]
        difference = ""
        if right_cost:
            sign = "−" if right_cost > 0 else "+"
            difference = f"{typeset_number(cost + right_cost)} {sign} {typeset_number(abs(right_cost))} = "
        weight = (
            f"ln P{i} + ln λ{i} = ln {typeset_number(prior)} + ln {typeset_number(cost)} = "
            f"{typeset_number(g.scores.log_weights[index], 5)}"
        )
        error_cost = Math(f"λ{i} = {difference}{typeset_number(cost)}")
        blocks.append(
            Paragraph((f"Misclassifying {model.names[index]} costs ", error_cost, ", so ", Math(weight)))
        )
    return blocks


def _describe_bayes_formula(subscript: str) -> list[Block]:
    """Return the steps from Bayes' formula to g, for one feature with the deviation σ`subscript`."""
    density = f"p(x|ωᵢ) = 1/(σ{subscript}√(2π))·exp(−(x−μᵢ)²/(2σ{subscript}²))"
    return [
        Paragraph(("Bayes' formula: ", Math("P(ωᵢ|x) = p(x|ωᵢ)·Pᵢ/p(x)"), ", with ", Math(density), ".")),
        Paragraph(("Every class shares ", Math("p(x)"), ", so take the logarithm of the numerator:")),
    ]


def format_discriminant(model: Classifier, case: Case, g: Discriminant) -> Math:
    """Return the definition of `g`, as it simplifies under `case`."""
    family, i = model.spec.family, "" if g.scores.covariances.is_shared else "ᵢ"
    if len(model.features) == 1:
        formula = "−½ (x−μᵢ)²" if family.constraint is None else f"−(x−μᵢ)²/(2σ{i}²)"
    elif family.constraint is None:
        formula = "−½ ‖x−μᵢ‖²"
    elif case.shape == "spherical":
        formula = f"−‖x−μᵢ‖²/(2σ{i}²)"
    else:
        formula = f"−½ (x−μᵢ)ᵀΣ{i}⁻¹(x−μᵢ)"
    if g.scores.has_determinant_term:
        formula += f" − {format_determinant_term(model, case)}"
    return Math(f"gᵢ(x) = {formula}{g.weight_formula}")


def describe_formula(model: Classifier, case: Case, g: Discriminant) -> list[Block]:
    """Return `g` as it simplifies under `case`, and the terms that were dropped."""
    family, is_shared, is_scalar = model.spec.family, g.scores.covariances.is_shared, len(model.features) == 1
    i = "" if is_shared else "ᵢ"
    if family.is_probabilistic:
        coefficient = {1: "½ ", 2: ""}.get(len(model.features), f"({len(model.features)}/2) ")
        remark: list[str] = ["Dropped, being the same for every class: ", Math(f"−{coefficient}ln 2π")]
        if is_shared:
            remark += [" and ", Math("−ln σ" if is_scalar else "−½ ln|Σ|")]
        if "ln P" in g.weight_terms and np.ptp(model.priors) < 1e-12:
            remark += [". With equal priors, ", Math("ln P"), " could go too"]
        if not g.weight_terms:
            remark += [". This rule ignores priors and costs"]
    elif g.weight_terms:
        remark = ["This rule compares distances, not densities"]
    else:
        remark = ["This rule ignores priors and costs, so the largest ", Math("g"), " is the least distance"]
    return [
        *(_describe_bayes_formula(i) if is_scalar and "ln P" in g.weight_terms else []),
        Paragraph(format_discriminant(model, case, g)),
        *define_symbols(model, g),
        Paragraph((*remark, "."), "muted"),
    ]
