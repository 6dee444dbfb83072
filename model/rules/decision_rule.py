"""The compiled form of a rule, which is all that geometry and metrics see."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Indices, argmax_columns
from ..stats.expansion import iterate_scores
from ..stats.quadratics import Quadratics
from ..stats.scores import GaussianScores
from .loss import find_optimal_actions, screen_actions, select_least_loss

ROUNDING_MARGIN = 1e-8
"""It exceeds both the error of `iterate_scores` and the tolerance within which actions tie."""


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """K scores and the action that they select.

    Attributes:
        scores: One per class, except in the result of `restrict_to_pair`.
        actions: Without `loss`, the action of each score (K,); the largest score selects its action.
            With it, the action of each column (A,). An action is a class index, or K for "reject".
        loss: Nonnegative (K, A), or None. The action with the least Σ loss·exp(score) is selected.
    """

    scores: GaussianScores
    actions: Indices
    loss: Floats | None = None

    @property
    def has_quadric_boundaries(self) -> bool:
        return self.loss is None

    @property
    def is_linear(self) -> bool:
        return self.loss is None and self.scores.covariances.is_shared

    def is_equivalent(self, other: DecisionRule) -> bool:
        """Test whether `other` has the same parameters, and therefore the same error.

        False is inconclusive.
        """
        offsets, other_offsets = (rule.scores.offsets - rule.scores.offsets.max() for rule in (self, other))
        return (
            self.scores.covariances.matrices == other.scores.covariances.matrices
            and np.array_equal(self.scores.means, other.scores.means)
            and np.allclose(offsets, other_offsets, rtol=1e-13, atol=1e-13)
            and np.array_equal(self.actions, other.actions)
            and (
                self.loss is other.loss
                if self.loss is None or other.loss is None
                else np.array_equal(self.loss, other.loss)
            )
        )

    def restrict_to_pair(self, first: int, second: int) -> DecisionRule:
        """Return the rule that may select only the actions `first` and `second`."""
        pair = [first, second]
        if self.loss is not None:
            return DecisionRule(self.scores, np.array(pair), self.loss[:, pair])
        scores = self.scores.select(pair)
        if not np.isfinite(scores.log_weights).any():
            scores = replace(scores, log_weights=np.array([0, -np.inf]))
        return DecisionRule(scores, np.array(pair))

    def select_actions(self, points: Floats) -> Indices:
        """Return the action (n,) for each row of `points` (n, d). The first action wins a tie."""
        actions = np.empty(len(points), np.intp)
        for rows, block_actions, undetermined in self.iterate_screened_actions(points):
            if undetermined.size:
                scores = self.scores.evaluate(points[rows][undetermined].T)
                block_actions[undetermined] = self.actions[select_least_loss(scores, self.loss)]
            actions[rows] = block_actions
        return actions

    def iterate_screened_actions(
        self, points: Floats, margin: float = 0.0
    ) -> Iterator[tuple[slice, Indices, Indices]]:
        """For each block of `points` (n, d), yield its slice, its actions and its undetermined rows.

        A row is undetermined, and its action arbitrary, if rounding or a change of up to `margin` in the
        differences of its scores could alter that action.
        """
        for rows, scores in iterate_scores(self.scores, points):
            indices, undetermined = screen_actions(scores, self.loss, margin + ROUNDING_MARGIN)
            yield rows, self.actions.take(indices), undetermined

    def list_optimal_actions(self, points: Floats) -> list[list[int]]:
        """For each row of `points` (n, d), return the selected action followed by any that tie with it."""
        is_optimal = find_optimal_actions(self.scores.evaluate(points.T), self.loss)
        return [self.actions[column].tolist() for column in is_optimal.T]

    def restrict(self, origin: Floats, basis: Floats, *, absolute: bool = False) -> LocalRule:
        """Return the rule on the subspace x = `origin` + `basis`·u; see `GaussianScores.restrict`."""
        scores = self.scores.restrict(origin, basis, absolute=absolute)
        return LocalRule(scores, self.actions, self.loss).select_scores(
            np.flatnonzero(np.isfinite(self.scores.offsets))
        )


@dataclass(frozen=True, eq=False)
class LocalRule:
    """A `DecisionRule` on a line, plane or subspace. It holds only the scores with a nonzero weight."""

    scores: Quadratics
    actions: Indices
    loss: Floats | None = None

    def select_scores(self, rows: Indices) -> LocalRule:
        """Return the rule that ignores all scores except `rows`."""
        if len(rows) == len(self.scores):
            return self
        if self.loss is None:
            return LocalRule(self.scores.select(rows), self.actions[rows])
        return LocalRule(self.scores.select(rows), self.actions, self.loss[rows])

    def change_basis(self, basis: Floats) -> LocalRule:
        """Return the same rule in coordinates v, where u = `basis`·v."""
        return replace(self, scores=self.scores.change_basis(basis))

    def find_conic_centres(self, half_widths: Floats, max_radius: float = np.inf) -> Floats:
        """In a plane, return the points (n, 2) within ±`half_widths` around which a region can be tiny.

        These are the centres of the pairs' conics, except where a third score is the largest, or where the
        conic is certainly further than `max_radius` from its centre.
        """
        scores = self.scores
        first, second = np.nonzero(np.tri(len(scores), k=-1, dtype=bool))
        xx, xy, _, yy = (scores.square[first] - scores.square[second]).reshape(-1, 4).T
        x, y = (scores.linear[first] - scores.linear[second]).T
        with np.errstate(all="ignore"):
            centres = np.array([xy * y - yy * x, xy * x - xx * y]).T / (2 * (xx * yy - xy * xy))[:, None]
        is_inside = (np.abs(centres) < half_widths).all(axis=1)
        inside: Floats = centres[is_inside]
        if self.loss is not None or not len(inside):
            return inside
        first, second, values = first[is_inside], second[is_inside], scores.evaluate(inside)
        largest, columns = argmax_columns(values), np.arange(len(inside))
        curvatures = (np.abs(xx) + np.abs(xy) + np.abs(yy))[is_inside]
        is_large = np.abs(values[first, columns] - values[second, columns]) > max_radius**2 * curvatures
        return inside.compress(((largest == first) | (largest == second)) & ~is_large, axis=0)
