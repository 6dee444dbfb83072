"""A scene mapped to the one or two coordinates of a plot. Decisions still use every feature."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Mask, NestedTuples, as_nested_tuples
from ..cache import Cache
from ..classifier import Classifier
from ..data.dataset import Dataset
from ..document.scene import Scene
from ..document.view import View
from ..formatting import format_coordinate, format_list
from ..geometry.projection import Slice, compute_fisher_directions, compute_grand_mean
from ..geometry.viewport import ViewLimits, Viewport
from .jitter import Jitter, build_jitter
lazy from ..document.fitting import get_rows


def _compute_fisher_rows(model: Classifier) -> NestedTuples:
    return as_nested_tuples(compute_fisher_directions(model.classes))


def _project_classifier(model: Classifier, directions: NestedTuples, offset: tuple[float, ...]) -> Classifier:
    return model.project(np.array(directions), offset=offset)


def _project_rows(data: Dataset, directions: NestedTuples, offset: tuple[float, ...]) -> Floats:
    coordinates: Floats = np.array(directions) @ data.values.T
    coordinates -= np.array(offset)[:, None]
    return coordinates.T


@dataclass(frozen=True, eq=False)
class Projection:
    """The coordinates that `view` selects from `scene`. `cache` keeps results between frames."""

    scene: Scene
    view: View
    cache: Cache = field(default_factory=Cache)

    @cached_property
    def model(self) -> Classifier:
        return self.scene.classifier

    @cached_property
    def kind(self) -> str:
        """ "line" for one feature, "plane" for two, and otherwise "slice", "marginal" or "fisher"."""
        return {1: "line", 2: "plane"}.get(len(self.scene.features), self.view.projection)

    @property
    def is_slice(self) -> bool:
        return self.kind == "slice"

    @property
    def is_editable(self) -> bool:
        """Whether the coordinates are features, so that a position in the plot can be assigned to them."""
        return self.kind != "fisher"

    @property
    def drops_features(self) -> bool:
        """Whether the plot shows a different classifier, which sees only the two coordinates."""
        return self.kind in ("marginal", "fisher")

    @property
    def axes(self) -> tuple[int, ...]:
        """The indices of the one or two features shown."""
        return (0,) if self.kind == "line" else self.view.axes

    @cached_property
    def directions(self) -> NestedTuples:
        """The matrix (1 or 2, d) that maps a point to its coordinates."""
        if not self.is_editable:
            return self.cache.call(_compute_fisher_rows, self.model)
        feature_count = len(self.scene.features)
        return tuple((0.0,) * axis + (1.0,) + (0.0,) * (feature_count - axis - 1) for axis in self.axes)

    @cached_property
    def offset(self) -> tuple[float, ...]:
        """What is subtracted from the coordinates, to centre the Fisher plane on the grand mean."""
        if self.is_editable:
            return (0.0,) * len(self.axes)
        return tuple((np.array(self.directions) @ compute_grand_mean(self.model.classes)).tolist())

    def project_classifier(self, model: Classifier) -> Classifier:
        """Return the classifier whose regions represent `model`."""
        return (
            self.cache.memoise(_project_classifier, 4)(model, self.directions, self.offset)
            if self.drops_features
            else model
        )

    @cached_property
    def projected_classifier(self) -> Classifier:
        return self.project_classifier(self.model)

    @cached_property
    def slice(self) -> Slice:
        """The plane of the plot within the space of `projected_classifier`."""
        if self.drops_features:
            return Slice((0, 1), (0.0, 0.0))
        means = self.model.means
        through = self.view.through or (means[0] + (means - means[0]).mean(axis=0)).tolist()
        if self.view.point is not None:
            point = self.scene.points[self.view.point]
            through = [default if value is None else value for value, default in zip(point, through)]
        return Slice(
            self.axes, tuple(0.0 if index in self.axes else value for index, value in enumerate(through))
        )

    def format_slice(self, indices: list[int]) -> str:
        """Return the values that the slice gives to the features `indices`, such as "x3 = 0.8"."""
        scales, through = self.model.classes.covariances[0].standard_deviations, self.slice.through
        values = [
            f"{self.scene.features[index]} = {format_coordinate(through[index], scales[index], 3)}"
            for index in indices[:3]
        ]
        return format_list([*values, *indices[3:]], 3)

    def project_points(self, points: Floats) -> Floats:
        """Map `points` (n, d) to coordinates (n, 2). With one feature, y is 0."""
        projected = (
            points[:, self.axes] if self.is_editable else points @ np.array(self.directions).T - self.offset
        )
        return (
            np.asarray(projected)
            if len(self.axes) == 2
            else np.column_stack([projected, np.zeros(len(points))])
        )

    def project_rows(self, data: Dataset) -> Floats:
        """Map the rows of `data` to coordinates (n, 1 or 2). Features are a view, and not a copy."""
        if not self.is_editable:
            return self.cache.call(_project_rows, data, self.directions, self.offset)
        first, last = self.axes[0], self.axes[-1]
        return data.values[:, first :: last - first or 1][:, : len(self.axes)]

    @cached_property
    def jitter(self) -> Jitter:
        """That of the coordinates. Fisher directions are continuous."""
        return self.cache.call(build_jitter, self.scene.data if self.is_editable else None, self.axes)

    def jitter_rows(self, data: Dataset) -> Floats:
        """Return the coordinates (n, 1 or 2) at which the rows in the fit, `data`, are drawn."""
        if not self.jitter:
            return self.project_rows(data)
        return self.cache.get_or_compute(
            "jittered rows",
            (data, self.axes),
            lambda: self.jitter.offset_rows(self.project_rows(data), get_rows(self.scene).fit_indices),
        )

    def is_off_plane(self, points: Floats) -> Mask:
        """Test which of `points` (n, d) lie outside the plane of a slice."""
        if not self.is_slice:
            return np.zeros(len(points), bool)
        is_equal = (
            np.abs(points - self.slice.through)
            <= 1e-9 * self.model.classes.covariances[0].standard_deviations
        )
        is_equal[:, self.axes] = True
        return np.asarray(~is_equal.all(axis=1))

    @cached_property
    def means(self) -> Floats:
        """The coordinates (K, 2) of the means."""
        return self.project_points(self.model.means)

    @cached_property
    def covariances(self) -> list[Floats]:
        """The marginal matrices of the classes in these coordinates, each (1, 1) or (2, 2)."""
        if not self.is_editable:
            return [covariance.matrix for covariance in self.projected_classifier.classes.covariances]
        cells = np.ix_(self.axes, self.axes)
        return [covariance.matrix[cells] for covariance in self.model.classes.covariances]

    @cached_property
    def points(self) -> Floats:
        """The coordinates (n, 2) of the test points; NaN where they depend on a missing feature."""
        return self.project_points(self.scene.point_array)

    @property
    def shown_data(self) -> Dataset | None:
        """The rows to draw. On a slice they would seem to lie in regions that they are far from."""
        return None if self.is_slice else self.scene.data

    def find_free_position(self) -> Floats:
        """Return a mean (d,) for a new class: in view, and as far as possible from the other means."""
        position, limits = self.model.means.mean(axis=0), self.fit_view().limits
        if self.is_editable and limits:
            viewport, dimension, steps = Viewport(limits, 40, 40), len(self.axes), range(8, 33, 3)
            grid = np.array([viewport.snap_to_grid(viewport.to_data((x, y))) for x in steps for y in steps])
            offsets = ((grid[:, None] - self.means) / limits.spans)[..., :dimension]
            position[list(self.axes)] = grid[(offsets**2).sum(axis=2).min(axis=1).argmax(), :dimension]
        return np.asarray(position)

    def fit_view(self) -> View:
        """Return the view, with limits around the classes, points and data if it has none."""
        view, dimension = self.view, len(self.axes)
        if view.limits is not None and view.equal_axes is not None:
            return view
        half_widths = (3.2 if dimension == 1 else 2.4) * self.standard_deviations
        means = self.means[:, :dimension]
        extents, required = [means - half_widths, means + half_widths], [means, self.points[:, :dimension]]
        if dimension == 1:  # the curves extend beyond the levels of a discrete feature
            required += extents
        if data := self.shown_data:
            extents += [self.project_rows(data).min(axis=0), self.project_rows(data).max(axis=0)]
        low, high = self.jitter.fit_extents(np.vstack(extents), np.vstack(required))
        padding = np.maximum(0.06 * (high - low), 1e-12 * np.abs(low))
        low, high = (low - padding).tolist(), (high + padding).tolist()
        if dimension == 1:
            peak = _compute_peak(self.model)
            limits = view.limits or ViewLimits(low[0], high[0], -0.12 * peak, 1.2 * peak)
            return replace(view, limits=limits, equal_axes=False)
        return replace(
            view,
            limits=view.limits or ViewLimits(low[0], high[0], low[1], high[1]),
            equal_axes=self.choose_equal_axes() if view.equal_axes is None else view.equal_axes,
        )

    @cached_property
    def standard_deviations(self) -> Floats:
        """Those (K, 1 or 2) of the classes along the coordinates."""
        return np.asarray(np.sqrt([matrix.diagonal() for matrix in self.covariances]))

    def choose_equal_axes(self) -> bool:
        """Return the default of `View.equal_axes`: whether the coordinates seem to have one unit."""
        scales = self.standard_deviations.max(axis=0)
        has_common_units = not self.scene.data or not self.scene.is_estimate or not self.is_editable
        return bool(len(scales) == 2 and has_common_units and scales.max() <= 20 * scales.min())

    def get_square_limits(self) -> ViewLimits:
        """Return the limits in a square plot area."""
        view = self.fit_view()
        assert view.limits is not None
        return view.limits.widen_to_aspect(1) if view.equal_axes else view.limits


def _compute_peak(model: Classifier) -> float:
    """Return the largest prior × density of a `model` of one feature."""
    return math.exp(model.classes.scores.offsets.max()) / math.sqrt(2 * math.pi)


def follow_curves(scene: Scene, view: View) -> View:
    """For one feature, return `view` with a vertical range that the curves neither leave nor get lost in."""
    if view.limits is None or len(scene.features) != 1:
        return view
    peak = _compute_peak(scene.classifier)
    top = min(max(view.limits.y1, 1.12 * peak), 2.5 * peak)
    return (
        view if top == view.limits.y1 else replace(view, limits=view.limits._replace(y0=-0.1 * top, y1=top))
    )
