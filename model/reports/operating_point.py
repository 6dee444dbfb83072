"""The operating point of a two-class rule."""

from ..classifier import Classifier
from ..metrics.error_rates import ErrorRate
from .blocks import (
    Block,
    Cell,
    Math,
    TableBlock,
    make_heading,
    typeset_exponential,
    typeset_number,
    typeset_probability,
)
from .working.discriminant_terms import compute_threshold


def make_integral_heading(text: str, model: Classifier) -> Block:
    """Return the heading of figures that are integrals over the classes of `model`."""
    return make_heading(f"{text} (model-implied)" if model.is_estimate else text)


def describe_operating_point(model: Classifier, rate: ErrorRate, max_decimals: int) -> list[Block]:
    """Return the threshold, the AUC, and the two rates of `rate` to `max_decimals`, for two classes."""
    if len(model.names) != 2:
        return []
    spec, positive, policy = model.spec, model.spec.positive_index, model.get_policy()
    rows: list[list[Cell]] = [["Positive class", model.names[positive]]]
    if policy.loss is None:
        threshold = compute_threshold(model)
        if spec.family.is_probabilistic:
            rows.append(["Likelihood-ratio threshold", typeset_exponential(threshold, 6)])
        subject = "Its logarithm " if spec.family.is_probabilistic else "Score-difference threshold "
        rows.append([(subject, Math("t")), typeset_number(threshold, 6)])
    rows += [
        ["False positive rate", typeset_probability(rate.confusion[1 - positive, positive], 6, max_decimals)],
        ["True positive rate", typeset_probability(rate.confusion[positive, positive], 6, max_decimals)],
        ["AUC", typeset_probability(model.roc().auc, 6, 8)],
    ]
    criterion = (
        spec.operating_point.title
        if spec.operating_point
        else "least expected cost"
        if spec.family.uses_priors or spec.has_threshold
        else "equal density"
        if spec.family.is_probabilistic
        else "equal distance"
    )
    if spec.operating_point and spec.operating_point.criterion == "minimax" and model.rule == "bayes":
        rows.append(
            [
                f"Least favourable P({model.names[positive]})",
                typeset_number(model.compute_equivalent_prior(), 6),
            ]
        )
    return [make_integral_heading(f"Operating point: {criterion}", model), TableBlock(rows)]
