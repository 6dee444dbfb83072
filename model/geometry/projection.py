"""Planes through a space of any number of features."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..rules.decision_rule import DecisionRule, LocalRule
from ..stats.gaussians import GaussianClasses
from .incremental import IncrementalTracer
from .regions import Regions
from .viewport import Viewport


@dataclass(frozen=True)
class Slice:
    """The plane of the feature indices `axes` through the point `through`. With one axis, y is ignored."""

    axes: tuple[int, ...]
    through: tuple[float, ...]

    def lift_point(self, point: Floats) -> Floats:
        """Return the full coordinates (d,) of `point` (2,) in the plane."""
        lifted = np.array(self.through, float)
        lifted[list(self.axes)] = point[: len(self.axes)]
        return lifted

    def restrict_rule(self, rule: DecisionRule, viewport: Viewport, *, absolute: bool = False) -> LocalRule:
        """Return `rule` in pixels from the centre of `viewport`; see `GaussianScores.restrict`."""
        basis = np.zeros((len(self.through), 2))
        for column, axis in enumerate(self.axes):
            basis[axis, column] = viewport.step[column]
        return rule.restrict(self.lift_point(np.array(viewport.limits.centre)), basis, absolute=absolute)

    def compute_regions(
        self,
        rule: DecisionRule,
        viewport: Viewport,
        tracer: IncrementalTracer | None = None,
        is_draft: bool = False,
    ) -> Regions:
        """Return the regions of `rule` in the part of the plane that `viewport` shows."""
        return Regions(
            self.restrict_rule(rule, viewport),
            viewport.width,
            viewport.height,
            tracer or IncrementalTracer(),
            is_draft,
        )


def compute_fisher_directions(classes: GaussianClasses) -> Floats:
    """Return the two leading discriminant directions (2, d), scaled to unit pooled variance.

    If the means span fewer than two, the others are the orthogonal directions along which the
    covariances differ most.
    """
    pooled = classes.covariances.pooled
    weights, steps = _get_class_weights(classes), classes.means - classes.means[0]
    deviations = (steps - np.average(steps, axis=0, weights=weights)) @ pooled.whitener.T
    _, singular_values, axes = np.linalg.svd(deviations * np.sqrt(weights)[:, None])
    rank = min(2, int((singular_values > 1e-7 * singular_values[0]).sum()))
    directions, complement = axes[:rank], axes[rank:]
    if rank < 2:
        projector = complement @ pooled.whitener
        differences = [
            projector @ (item.matrix - pooled.matrix) @ projector.T for item in classes.covariances
        ]
        _, vectors = np.linalg.eigh(np.asarray(sum(difference @ difference for difference in differences)))
        directions = np.vstack([directions, vectors[:, ::-1][:, : 2 - rank].T @ complement])
    return np.asarray(orient_axes(directions) @ pooled.whitener)


def orient_axes(axes: Floats) -> Floats:
    """Make the largest entry of each row of `axes` (m, d) positive, so that plots and tables
    agree in sign.
    """
    return np.asarray(axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None])


def _get_class_weights(classes: GaussianClasses) -> Floats:
    return classes.priors if np.count_nonzero(classes.priors) > 1 else np.ones(classes.class_count)


def compute_grand_mean(classes: GaussianClasses) -> Floats:
    """Return the mean (d,) of the mixture, which is the origin of the Fisher plane."""
    steps = classes.means - classes.means[0]
    return np.asarray(classes.means[0] + np.average(steps, axis=0, weights=_get_class_weights(classes)))


def compute_separation_shares(classes: GaussianClasses, directions: Floats) -> Floats:
    """Return the share (m,) of the between-class variance along each of the Fisher `directions` (m, d)."""
    deviations = (classes.means - compute_grand_mean(classes)) * np.sqrt(_get_class_weights(classes))[:, None]
    total = ((deviations @ classes.covariances.pooled.whitener.T) ** 2).sum()
    return np.asarray(((deviations @ directions.T) ** 2).sum(axis=0) / (total or 1))


def compute_loadings(classes: GaussianClasses, directions: Floats) -> Floats:
    """Return the within-class correlation (d, m) of each feature with the Fisher `directions` (m, d)."""
    pooled = classes.covariances.pooled
    return np.asarray(pooled.matrix @ directions.T / pooled.standard_deviations[:, None])
