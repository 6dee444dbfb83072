"""The results for each pair of classes."""

from dataclasses import dataclass
from itertools import combinations

from ..classifier import Classifier
from ..geometry.conics import Boundary, compute_boundary
from ..metrics.bounds import ErrorBounds, compute_error_bounds
from ..metrics.separation import Separation, compute_separation

type Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class PairResult:
    """The results for the classes `pair`. `boundary` is None if it has no closed form."""

    pair: Pair
    bounds: ErrorBounds
    separation: Separation
    auc: float
    boundary: Boundary | None


def list_pairs(class_count: int) -> list[tuple[int, int]]:
    """Return the index pairs (0, 1), (0, 2), …, (1, 2), …"""
    return list(combinations(range(class_count), 2))


def analyse_pair(model: Classifier, pair: Pair, bounds: ErrorBounds | None = None) -> PairResult:
    """Return the results for the classes `pair`. Their `bounds` are computed unless given."""
    bounds, rule = bounds or compute_error_bounds(model.classes, *pair), model.get_pair_rule()
    boundary = compute_boundary(rule.scores, *pair) if rule.has_quadric_boundaries else None
    return PairResult(
        pair, bounds, compute_separation(model.classes, *pair, bounds), model.roc(pair=pair).auc, boundary
    )
