"""The registry of rule families. A family defines one score per class; see docs/architecture.md."""

from dataclasses import dataclass

import numpy as np

from ..stats.cases import FULL, Case, CovarianceSet, apply_case, get_case
from ..stats.covariance import get_identity_covariance
from ..stats.gaussians import GaussianClasses
from ..stats.scores import GaussianScores
from ..validation import parse_keyword


@dataclass(frozen=True)
class RuleFamily:
    """How a rule scores the classes.

    Attributes:
        title: The name shown to users.
        is_probabilistic: True if the scores are log densities, which priors and costs then weight.
            False if they are distances, which ignore both.
        constraint: The case that is applied to the classes' covariances, or None for the identity matrix.
    """

    title: str
    is_probabilistic: bool
    constraint: Case | None

    def select_covariances(self, covariances: CovarianceSet) -> CovarianceSet:
        """Return the matrices in the scores, given the classes' `covariances`."""
        if self.constraint is None:
            return covariances.replace_all(get_identity_covariance(len(covariances[0].matrix)))
        return apply_case(self.constraint, covariances)

    def restrict_case(self, case: Case) -> Case | None:
        """Return the case of the matrices in the scores of classes in `case`, or None for the
        identity matrix.
        """
        if self.constraint is None:
            return None
        shape = min(case.shape, self.constraint.shape, key=("spherical", "diagonal", "full").index)
        return get_case(case.shared or self.constraint.shared, shape)

    def build_scores(self, classes: GaussianClasses) -> GaussianScores:
        """Return the scores for `classes`, weighted by their priors if the family is probabilistic."""
        covariances = self.select_covariances(classes.covariances)
        if self.is_probabilistic and covariances is classes.covariances:
            return classes.scores
        log_weights = classes.log_priors if self.is_probabilistic else np.zeros(classes.class_count)
        return GaussianScores(classes.means, covariances, log_weights, self.is_probabilistic)


RULE_FAMILIES = frozendict(
    bayes=RuleFamily("Bayes", True, FULL),
    linear=RuleFamily("Linear (shared Σ)", True, get_case(True, "full")),
    mahalanobis=RuleFamily("Mahalanobis (own Σᵢ)", False, FULL),
    euclidean=RuleFamily("Euclidean (nearest mean)", False, None),
)
RULE_TITLES = frozendict({name: family.title for name, family in RULE_FAMILIES.items()})


def parse_rule_name(name: str) -> str:
    """Return the key of `RULE_FAMILIES` that `name` spells in any letter case."""
    return parse_keyword(name, RULE_FAMILIES, "rule")
