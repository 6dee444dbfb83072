"""The registry of rule families. A family defines one score per class; see docs/architecture.md."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..stats.cases import FULL, SHAPES, Case, CovarianceSet, apply_case, get_case
from ..stats.covariance import get_identity_covariance
from ..stats.gaussians import GaussianClasses
from ..stats.scores import GaussianScores
from ..validation import parse_keyword


@dataclass(frozen=True)
class RuleFamily:
    """How a rule scores the classes.

    Attributes:
        title: The name shown to users.
        is_probabilistic: True if the scores are log densities, and False if they are distances.
        constraint: The case that is applied to the classes' covariances, or None for the identity matrix.
        uses_priors: Whether priors and costs weight the scores, which makes rejection possible too.
        is_projection: Whether two classes share the plain average of their matrices, and the threshold is
            the one of least risk.
    """

    title: str
    is_probabilistic: bool
    constraint: Case | None
    uses_priors: bool = False
    is_projection: bool = False

    def select_covariances(self, covariances: CovarianceSet) -> CovarianceSet:
        """Return the matrices in the scores, given the classes' `covariances`."""
        if self.constraint is None:
            return covariances.replace_all(get_identity_covariance(len(covariances[0].matrix)))
        if self.is_projection and not covariances.is_shared:
            covariances = CovarianceSet(covariances.matrices, (1.0,) * len(covariances))
        return apply_case(self.constraint, covariances)

    def restrict_case(self, case: Case) -> Case | None:
        """Return the case of the matrices in the scores of classes in `case`, or None for the
        identity matrix.
        """
        if self.constraint is None:
            return None
        shape = min(case.shape, self.constraint.shape, key=SHAPES.index)
        return get_case(case.shared or self.constraint.shared, shape)

    def build_scores(self, classes: GaussianClasses) -> GaussianScores:
        """Return the scores for `classes`, weighted by their priors if the family uses them."""
        covariances = self.select_covariances(classes.covariances)
        if self.uses_priors and covariances is classes.covariances:
            return classes.scores
        log_weights = classes.log_priors if self.uses_priors else np.zeros(classes.class_count)
        return GaussianScores(classes.means, covariances, log_weights, self.is_probabilistic)


RULE_FAMILIES = frozendict(
    {
        "bayes": RuleFamily("Bayes", True, FULL, uses_priors=True),
        "linear": RuleFamily("Linear (LDA)", True, get_case(True, "full"), uses_priors=True),
        "mahalanobis": RuleFamily("Mahalanobis (own Σᵢ)", False, FULL),
        "euclidean": RuleFamily("Euclidean (nearest mean)", False, None),
        "naive-bayes": RuleFamily("Naive Bayes", True, get_case(False, "diagonal"), uses_priors=True),
        "maximum-likelihood": RuleFamily("Maximum likelihood", True, FULL),
        "fisher": RuleFamily("Fisher (best threshold)", False, get_case(True, "full"), is_projection=True),
    }
)
RULE_TITLES = frozendict({name: family.title for name, family in RULE_FAMILIES.items()})


def list_rule_names(class_count: int) -> list[str]:
    """Return the keys of `RULE_FAMILIES` that apply to `class_count` classes."""
    return [name for name, family in RULE_FAMILIES.items() if class_count == 2 or not family.is_projection]


def check_rule_applies(name: str, class_count: int) -> None:
    """Raise InputError if the rule `name` does not apply to `class_count` classes."""
    if name not in list_rule_names(class_count):
        raise InputError(
            f"The {name} rule applies to 2 classes only, not {class_count}. Use the linear rule."
        )


def parse_rule_name(name: str) -> str:
    """Return the key of `RULE_FAMILIES` that `name` spells in any letter case."""
    return parse_keyword(name, RULE_FAMILIES, "rule")
