"""A scene mapped to the three features of the `space` plot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..classifier import Classifier
from ..data.dataset import Dataset
from ..geometry.three_d.camera import Box
from ..rules.decision_rule import LocalRule
from .jitter import Jitter, build_jitter
from .projection import Projection

BOX_DEVIATIONS = 2.0
"""The box extends this many standard deviations from every mean."""


def _compute_row_range(data: Dataset, axes: tuple[int, ...]) -> Floats:
    return np.array([[data.values[:, axis].min(), data.values[:, axis].max()] for axis in axes]).T


@dataclass(frozen=True, eq=False)
class Subspace:
    """The two features of `projection` and a third.

    Any others are fixed on a slice, or else integrated out.
    """

    projection: Projection

    @cached_property
    def axes(self) -> tuple[int, ...]:
        """The indices of the three features."""
        view = self.projection.view
        third = next(
            axis for axis in (view.third_axis, 0, 1, 2) if axis is not None and axis not in view.axes
        )
        return (*view.axes, third)

    @property
    def has_hidden_features(self) -> bool:
        return len(self.projection.scene.features) > 3

    @property
    def is_marginal(self) -> bool:
        return self.has_hidden_features and not self.projection.is_slice

    @property
    def shown_data(self) -> Dataset | None:
        """The rows to draw. As in `Projection`, a slice has none."""
        return None if self.has_hidden_features and self.projection.is_slice else self.projection.scene.data

    @cached_property
    def jitter(self) -> Jitter:
        data = self.projection.scene.data
        return self.projection.cache.get_or_compute(
            "subspace jitter", (data, self.axes), lambda: build_jitter(data, self.axes)
        )

    @cached_property
    def means(self) -> Floats:
        """The coordinates (K, 3) of the means."""
        return self.projection.model.means[:, self.axes]

    @cached_property
    def points(self) -> Floats:
        """The coordinates (n, 3) of the test points, with NaN for a missing feature."""
        return self.projection.scene.point_array[:, self.axes]

    @cached_property
    def covariances(self) -> Floats:
        """The marginal matrices (K, 3, 3)."""
        cells = np.ix_(self.axes, self.axes)
        return np.array(
            [covariance.matrix[cells] for covariance in self.projection.model.classes.covariances]
        )

    def fit_box(self, zoom: float) -> Box:
        """Return the box around the classes, points and rows, with its sides divided by `zoom`."""
        deviations = np.sqrt(self.covariances.diagonal(axis1=1, axis2=2))
        extents = [self.means - BOX_DEVIATIONS * deviations, self.means + BOX_DEVIATIONS * deviations]
        if data := self.shown_data:
            extents.append(self.projection.cache.call(_compute_row_range, data, self.axes))
        low, high = self.jitter.fit_extents(np.vstack(extents), np.vstack([self.means, self.points]))
        centre, half_widths = (low + high) / 2, 0.53 * (high - low) / zoom
        half_widths = np.maximum(half_widths, 1e-12 * np.abs(centre))
        half_sizes = np.ones(3)
        if self.projection.fit_view().equal_axes and half_widths.max() <= 6 * half_widths.min():
            half_widths = np.maximum(half_widths, 0.5 * half_widths.max())
            half_sizes = half_widths / half_widths.max()
        return Box(
            *(tuple(values.tolist()) for values in (centre - half_widths, centre + half_widths, half_sizes))
        )

    def restrict_rule(self, box: Box) -> LocalRule:
        """Return the decision rule in the world coordinates of `box`."""
        model = self.projection.model
        if self.is_marginal:
            marginal = self.projection.cache.call(Classifier.select_features, model, self.axes)
            return marginal.get_rule().restrict(box.centre, np.diag(box.units))
        origin = np.array(self.projection.slice.through) if self.has_hidden_features else np.zeros(3)
        basis = np.zeros((len(origin), 3))
        origin[list(self.axes)], basis[self.axes, range(3)] = box.centre, box.units
        return model.get_rule().restrict(origin, basis)
