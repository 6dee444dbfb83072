"""The answers for test points."""

from dataclasses import dataclass
from functools import partial

from ..arrays import Floats
from ..classifier import Classifier


@dataclass(frozen=True, eq=False)
class PointResult:
    """The answers for one test point.

    Attributes:
        model: The classifier of the features that are present.
        x: The values (d′,) of those features.
        actions: The selected action, followed by any that tie with it.
        posteriors: (K,).
    """

    model: Classifier
    x: Floats
    actions: list[int]
    posteriors: Floats

    @property
    def is_rejected(self) -> bool:
        return self.actions[0] == len(self.model.names)

    @property
    def action_name(self) -> str:
        return self.model.action_names[self.actions[0]]


def classify_points(model: Classifier, points: Floats) -> list[PointResult]:
    """Return the result for each row of `points` (n, d), in which NaN is a missing feature."""
    results: dict[int, PointResult] = {}
    for rows, marginal, values in model.split_by_missing(points):
        actions, posteriors = marginal.get_rule().list_optimal_actions(values), marginal.predict_proba(values)
        results.update(zip(rows.tolist(), map(partial(PointResult, marginal), values, actions, posteriors)))
    return [results[row] for row in range(len(points))]
