"""The estimator of one stratum of the sampled confusion matrix. `proposals` defines the terms.

The indicator of a rival's nonnegative excess is a control variate: its expectation is an exact two-class
integral, so only the overlap between rivals remains to be sampled.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
lazy from scipy.special import ndtri

from ..arrays import Floats, Indices
from ..rules.decision_rule import DecisionRule
from ..rules.loss import select_least_loss
from ..stats.gaussians import GaussianClasses
from .proposals import Proposal, SamplingPlan

REPLICATE_COUNT = 32
"""Independent random shifts of the point set, whose spread gives the standard error."""
LATTICE_GENERATOR = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53]) % 1
"""Of a Kronecker sequence. Further coordinates are pseudorandom, which is faster and about as accurate."""


class Stratum:
    """A running estimate of the probability of each action other than the default, from one proposal.

    A point is shared equally among the strata of the rivals whose excess is nonnegative there.

    Attributes:
        class_index: The true class.
        bound: An upper bound on the stratum's probability, and on the weight of a point in it.
        point_count: The number of points in each replicate so far.
        replicates: The estimates (REPLICATE_COUNT, A) so far.
    """

    def __init__(
        self,
        classes: GaussianClasses,
        rule: DecisionRule,
        plan: SamplingPlan,
        proposal: Proposal,
        action_count: int,
        generator: np.random.Generator,
    ) -> None:
        self.class_index, self.bound, self.point_count = plan.class_index, proposal.bound, 0
        self._rule, self._rate = rule, proposal.rate
        self._plan = replace(plan, proposals=[])  # releases their d×d factors
        self._action_count, self._generator = action_count, generator
        rivals = list(plan.probabilities)
        self._rival_index = None if proposal.rival is None else rivals.index(proposal.rival)
        controls = rivals if proposal.rival is None else [proposal.rival]
        self._control_means = np.array([plan.probabilities[rival] for rival in controls])
        # The first lattice coordinate is the most uniform, so it gets the direction that matters most.
        rotation = np.linalg.qr((proposal.factor.T @ proposal.direction)[:, None], mode="complete")[0]
        cholesky_factor = classes.covariances[self.class_index].cholesky_factor
        self._mean = classes.means[self.class_index] + cholesky_factor @ proposal.mean
        self._factor = cholesky_factor @ proposal.factor @ rotation
        self._shifts = generator.random((min(len(rotation), len(LATTICE_GENERATOR)), REPLICATE_COUNT))
        self._sums = np.zeros((REPLICATE_COUNT, action_count + len(controls)))
        self._products = np.zeros((len(controls), action_count + len(controls)))
        self.replicates = np.zeros((REPLICATE_COUNT, action_count))

    def add_points(self, count: int, check_cancelled: Callable[[], None]) -> None:
        """Extend each replicate by `count` points."""
        local = self._rule.restrict(self._mean, self._factor)  # not stored, as it has K·d² entries
        is_curved = local.scores.square.any(axis=(1, 2))
        squares, batch_size = local.scores.square[is_curved], max(2, 6_000 // sum(local.scores.linear.shape))
        for start in range(0, count, batch_size):
            check_cancelled()
            normal = self._draw_normal(batch_count := min(batch_size, count - start))
            scores = local.scores.linear @ normal + local.scores.constant[:, None]
            scores[is_curved] += np.einsum("kdn,dn->kn", squares @ normal, normal)
            values = self._weight_indicators(scores, local.actions[select_least_loss(scores, local.loss)])
            self._sums += values.reshape(REPLICATE_COUNT, batch_count, -1).sum(axis=1)
            self._products += values[:, self._action_count :].T @ values
            self.point_count += batch_count
        self.replicates = self._estimate_replicates()

    def _estimate_replicates(self) -> Floats:
        """Return the estimates (REPLICATE_COUNT, A), corrected by regression on the control variates."""
        means, action_count = self._sums / self.point_count, self._action_count
        estimates, controls = means[:, :action_count], means[:, action_count:]
        covariances = self._products / (REPLICATE_COUNT * self.point_count)
        covariances -= np.outer(controls.mean(axis=0), means.mean(axis=0))
        slopes = np.linalg.lstsq(covariances[:, action_count:], covariances[:, :action_count], rcond=1e-9)[0]
        return np.asarray(estimates - (controls - self._control_means) @ slopes)

    def _draw_normal(self, count: int) -> Floats:
        """Return the next `count` standard normal points of each replicate, (d, REPLICATE_COUNT·`count`)."""
        indices, dimension = np.arange(self.point_count, self.point_count + count), len(self._shifts)
        lattice = LATTICE_GENERATOR[:dimension, None, None] * indices + self._shifts[..., None]
        # The tent transform makes the integrand periodic, as a lattice rule requires.
        uniform = np.abs(2 * (lattice - np.floor(lattice)) - 1).reshape(dimension, -1)
        normal = np.empty((len(self._mean), REPLICATE_COUNT * count))
        ndtri(uniform.clip(1e-16, 1 - 1e-16), out=normal[:dimension])
        self._generator.standard_normal(out=normal[dimension:])
        return normal

    def _weight_indicators(self, scores: Floats, actions: Indices) -> Floats:
        """Return weighted indicators (n, A + C) of `actions` (n,) and the controls, for `scores` (K, n)."""
        plan = self._plan
        excesses = scores[list(plan.probabilities)] - scores[plan.reference] + plan.margin
        is_close = excesses >= 0
        if self._rival_index is None:
            controls, weights = is_close, 1.0
        else:
            exponents = self._rate * np.maximum(excesses[self._rival_index], 0) if self._rate else 0.0
            controls = self.bound * np.exp(-exponents) * is_close[[self._rival_index]]
            weights = controls[0] / np.maximum(is_close.sum(axis=0), 1)
        values = np.zeros((len(actions), self._action_count + len(controls)))
        values[np.arange(len(actions)), actions] = weights * (actions != plan.default_action)
        values[:, self._action_count :] = controls.T
        return values
