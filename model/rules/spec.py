"""What the user asks of a rule, as an immutable value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, NestedTuples, as_finite_array, as_nested_tuples
from ..errors import InputError
from ..limits import MAX_MAGNITUDE
from ..named_inputs import order_by_class
from ..validation import check_keywords, find_name
from .families import RULE_FAMILIES, RuleFamily, check_rule_applies

type Criterion = Literal["neyman-pearson", "minimax", "threshold"]


@dataclass(frozen=True)
class OperatingPoint:
    """A criterion that sets the threshold of a two-class rule in place of least expected cost.

    Attributes:
        criterion: "neyman-pearson" fixes the false positive rate at `value`, "threshold" decides the
            positive class where its posterior exceeds `value`, and "minimax" equalises the conditional risks.
        value: In (0, 1), or None for "minimax".
    """

    criterion: Criterion
    value: float | None = None

    def __post_init__(self) -> None:
        check_keywords([self.criterion], get_args(Criterion.__value__), "criterion")
        if self.criterion == "minimax":
            if self.value is not None:
                raise InputError("The minimax criterion takes no value. Remove it.")
        elif self.value is None or not 0 < self.value < 1:
            noun = "posterior threshold" if self.criterion == "threshold" else "false positive rate α (alpha)"
            value = "missing" if self.value is None else f"{self.value:g}"
            raise InputError(f"The {noun} is {value}, but it must lie strictly between 0 and 1.")

    @property
    def title(self) -> str:
        """The criterion and its value, as a phrase."""
        if self.value is None:
            return "minimax"
        prefix = "posterior above" if self.criterion == "threshold" else "Neyman–Pearson at α ="
        return f"{prefix} {self.value:g}"


def build_operating_point(
    alpha: float | None, minimax: bool, threshold: float | None
) -> OperatingPoint | None:
    """Return the operating point that one of the three arguments selects, or None if none is given."""
    if (alpha is not None) + bool(minimax) + (threshold is not None) > 1:
        raise InputError("alpha, minimax and threshold are alternatives. Give only one of them.")
    if alpha is not None:
        return OperatingPoint("neyman-pearson", float(as_finite_array(alpha, "alpha")))
    if threshold is not None:
        return OperatingPoint("threshold", float(as_finite_array(threshold, "The threshold")))
    return OperatingPoint("minimax") if minimax else None


@dataclass(frozen=True)
class RuleSpec:
    """The specification of a decision rule, independent of the classes' parameters.

    Attributes:
        name: A key of `RULE_FAMILIES`.
        costs: costs[i][j] is the cost of deciding j when the truth is i; None means 1 for every error.
        reject_cost: The cost of the additional action "reject", whose index is K; None disables it.
        operating_point: None means least expected cost.
        positive_index: With two classes, the index of the positive class.
    """

    name: str = "bayes"
    costs: NestedTuples | None = None
    reject_cost: float | None = None
    operating_point: OperatingPoint | None = None
    positive_index: int = 1

    @property
    def family(self) -> RuleFamily:
        return RULE_FAMILIES[self.name]

    @property
    def has_costs(self) -> bool:
        """Whether risk differs from error."""
        return self.costs is not None or self.reject_cost is not None

    @property
    def has_threshold(self) -> bool:
        """Whether a threshold is solved for, in place of weights from the priors and costs."""
        return self.operating_point is not None or self.family.is_projection

    def with_family(self, name: str) -> RuleSpec:
        """Return this specification for the family `name`, without a reject option that it cannot use."""
        reject_cost = self.reject_cost if RULE_FAMILIES[name].uses_priors else None
        return replace(self, name=name, reject_cost=reject_cost)

    def with_costs(self, costs: NestedTuples | None) -> RuleSpec:
        """Return this specification with `costs`. A table of 0–1 costs is stored as None."""
        return replace(self, costs=None if costs == as_nested_tuples(1 - np.eye(len(costs or ()))) else costs)

    def with_positive_class(self, name: str, class_names: Sequence[str]) -> RuleSpec:
        """Return this specification with the class `name` as the positive one of two."""
        if len(class_names) != 2:
            raise InputError(f"A positive class applies to 2 classes only, not {len(class_names)}. Omit it.")
        return replace(self, positive_index=find_name(name, class_names, "class"))

    def build_loss_matrix(self, class_count: int) -> Floats:
        """Return the cost (K, A) of each action under each class. A is K, or K + 1 with a reject option."""
        costs = 1 - np.eye(class_count) if self.costs is None else np.array(self.costs)
        if self.reject_cost is None:
            return costs
        return np.column_stack([costs, np.full(class_count, self.reject_cost)])

    def check_applicable(self, class_count: int) -> None:
        """Raise InputError if the parts of the specification conflict, or do not suit
        `class_count` classes.
        """
        point, reject_cost = self.operating_point, self.reject_cost
        check_keywords([self.name], RULE_FAMILIES, "rule")
        check_rule_applies(self.name, class_count)
        if self.costs is not None:
            validate_costs(self.costs, ("",) * class_count)
        if self.positive_index != 1 and (self.positive_index != 0 or class_count != 2):
            raise InputError(
                f"The positive class must be one of 2 classes, and there are {class_count}. Omit it."
            )
        if point and class_count != 2:
            raise InputError(
                f"The {point.criterion} criterion applies to 2 classes only, not {class_count}. "
                "Use the Bayes criterion, or keep two classes."
            )
        if reject_cost is None:
            return
        if math.isnan(reject_cost) or not 0 <= reject_cost <= MAX_MAGNITUDE:
            raise InputError(f"The reject cost is {reject_cost:g}. Use a finite number, 0 or more.")
        if point:
            raise InputError(
                f"A reject cost does not combine with the {point.criterion} criterion. Remove one of the two."
            )
        if not self.family.uses_priors:
            raise InputError(
                f"A reject cost needs posteriors, which the {self.name} rule does not use. "
                "Use the bayes, linear or naive-bayes rule, or remove the reject cost."
            )


def validate_costs(costs: ArrayLike, class_names: Sequence[str]) -> NestedTuples:
    """Convert `costs` to a K×K table in the order of `class_names`."""
    count, subject = len(class_names), "The table of costs"
    table = as_finite_array(order_by_class(costs, class_names, subject), subject)
    if table.shape != (count, count):
        shape = "×".join(map(str, table.shape)) if table.ndim > 1 else "not a matrix"
        raise InputError(
            f"{subject} is {shape}, but {count} classes need {count}×{count}: "
            "a row for each truth and a column for each decision."
        )
    return as_nested_tuples(table)
