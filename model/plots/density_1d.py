"""The plots of one feature: weighted densities or posteriors, plain likelihoods, and the likelihood ratio."""

import math
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..formatting import format_list
from ..geometry.thresholds import find_thresholds, format_thresholds
from ..geometry.viewport import ViewLimits, Viewport
from ..plotting.artists import Artist, Polygons, Polylines
from ..plotting.curves import trace_area, trace_curve, trace_rule_line
from ..plotting.plot import Caption
from ..plotting.style import CURVE_COLOUR
from ..plotting.ticks import Ticks
from ..reports.blocks import typeset_exponential
from .feature_space import FeatureSpacePlot
from .layers.boundaries import build_comparison_boundary
from .two_class import check_two_classes, find_score_thresholds

POSTERIOR_RANGE = (-0.12, 1.1)


class Density1DPlot(FeatureSpacePlot):
    """The curves P·p(x) with their errors shaded or, with posterior shading, the posteriors."""

    @property
    def shows_errors(self) -> bool:
        """Whether an area under a curve is a probability of error."""
        return self.view.shade != "posterior"

    @property
    def axis_names(self) -> tuple[str, str]:
        return self.scene.features[0], "prior × density" if self.shows_errors else "posterior"

    def check_applicable(self) -> None:
        if (feature_count := len(self.scene.features)) != 1:
            raise InputError(
                f"This plot needs 1 feature, and the scene has {feature_count}. The scores plot applies "
                "to any number."
            )

    def compute_heights(self, x: Floats) -> Floats:
        """Return the curves (n, K) at the positions `x` (n,)."""
        if not self.shows_errors:
            return self.model.classes.compute_posteriors(x[:, None])
        return np.exp(self.model.classes.compute_discriminants(x[:, None])) / math.sqrt(2 * math.pi)

    @cached_property
    def vertical_range(self) -> tuple[float, float]:
        return self.fitted_limits[2:] if self.shows_errors else POSTERIOR_RANGE

    def get_limits(self, aspect: float) -> ViewLimits:
        return ViewLimits(*self.fitted_limits[:2], *self.vertical_range)

    def build_ticks(self, axis: int, low: float, high: float, min_interval_count: float) -> Ticks:
        ticks = super().build_ticks(axis, low, high, min_interval_count)
        return [tick for tick in ticks if axis == 0 or axis == self.logarithmic_axis or tick[0] >= 0]

    def _locate_on_curves(self, x: Floats) -> Floats:
        """Return `compute_heights`, kept within the plot so that a narrow class can still be dragged."""
        low, high = self.vertical_range
        return np.clip(self.compute_heights(x), low + 0.04 * (high - low), high - 0.036 * (high - low))

    @cached_property
    def mean_positions(self) -> Floats:
        x = self.model.means[:, 0]
        return np.column_stack([x, self._locate_on_curves(x).diagonal()])

    def locate_axis_ends(self, class_index: int, semi_axes: Floats) -> Floats:
        x = self.model.means[class_index, 0] + semi_axes[0, 0] * np.array([1, -1])
        return np.column_stack([x, self._locate_on_curves(x)[:, class_index]])

    def sample_positions(self, viewport: Viewport, extra: list[float]) -> Floats:
        """Return sorted positions that resolve every pixel and every class, and include `extra`."""
        x0, x1 = viewport.limits[:2]
        near_means = self.model.means + np.sqrt(self.projection.covariances)[:, 0] * np.linspace(-5, 5, 101)
        return np.unique(
            np.concatenate([np.linspace(x0, x1, viewport.width + 1), near_means.ravel(), extra]).clip(x0, x1)
        )

    def build_class_artists(self, viewport: Viewport) -> list[Artist]:
        style, (x0, x1) = self.style, viewport.limits[:2]
        thresholds, actions = find_thresholds(self.model.get_rule())
        x = self.sample_positions(viewport, thresholds)
        edges = np.searchsorted(x, np.clip([x0, *thresholds, x1], x0, x1)).tolist()
        shades_errors = self.shows_errors and "regions" in self.view.layers
        intervals = [
            (action, slice(start, stop + 1))
            for action, (start, stop) in zip(actions, pairwise(edges))
            if shades_errors
        ]
        areas: list[Artist] = []
        lines: list[Artist] = [
            Polylines(trace_rule_line(1, 0, viewport), style.muted_colour, 0.7 * style.line_width)
        ]
        for index, (spec, y) in enumerate(zip(self.scene.classes, self.compute_heights(x).T)):
            colour = style.get_line_colour(spec.colour)
            errors = [rows for action, rows in intervals if action not in (index, len(self.scene.classes))]
            polygons = [polygon for rows in errors for polygon in trace_area(x[rows], y[rows], viewport)]
            areas.append(Polygons(polygons, colour, 0.3 if style.is_grey else 0.5))
            lines.append(Polylines(trace_curve(x, y, viewport), colour, 1.7 * style.line_width))
        return areas + lines

    def build_captions(self) -> list[Caption]:
        thresholds = format_thresholds(find_thresholds(self.model.get_rule())[0], self.model.get_rule())
        text = f"Threshold{('s' if len(thresholds) != 1 else '')}: {format_list(thresholds, 16) or 'none'}."
        captions = [*super().build_captions(), Caption(text, "boundaries")]
        return [*captions, Caption("Shaded areas are errors.", "regions")] if self.shows_errors else captions


class LikelihoodPlot(Density1DPlot):
    """The class-conditional densities p(x|ω), without the priors."""

    shows_errors = False

    @property
    def axis_names(self) -> tuple[str, str]:
        return self.scene.features[0], "p(x|ω)"

    def compute_log_likelihoods(self, x: Floats) -> Floats:
        """Return ln p(x|ω) (n, K) at the positions `x` (n,)."""
        classes = self.model.classes
        return (
            classes.compute_squared_distances(x[:, None])
            + classes.covariances.log_determinants
            + math.log(2 * math.pi)
        ) / -2

    def compute_heights(self, x: Floats) -> Floats:
        return np.exp(self.compute_log_likelihoods(x))

    @cached_property
    def vertical_range(self) -> tuple[float, float]:
        peak = float(self.compute_heights(self.model.means[:, 0]).max())
        return -0.12 * peak, 1.2 * peak


class LikelihoodRatioPlot(LikelihoodPlot):
    """The likelihood ratio of the positive to the negative class on a logarithmic axis, with
    its threshold.
    """

    logarithmic_axis = 1

    @property
    def axis_names(self) -> tuple[str, str]:
        names, positive = self.scene.names, self.scene.rule.positive_index
        return self.scene.features[0], f"p(x|{names[positive]}) / p(x|{names[1 - positive]})"

    def check_applicable(self) -> None:
        super().check_applicable()
        check_two_classes(self.model, "A likelihood ratio")

    def compute_heights(self, x: Floats) -> Floats:
        log_likelihoods, positive = self.compute_log_likelihoods(x), self.scene.rule.positive_index
        ratio = (log_likelihoods[:, positive] - log_likelihoods[:, 1 - positive]) / math.log(10)
        return np.column_stack([ratio, ratio])

    @cached_property
    def _thresholds(self) -> list[float]:
        return [
            value / math.log(10)
            for value in find_score_thresholds(self.model, "bayes")[0]
            if math.isfinite(value)
        ]

    @cached_property
    def vertical_range(self) -> tuple[float, float]:
        values = [0.0, *self._thresholds, *self.compute_heights(self.model.means[:, 0])[:, 0].tolist()]
        padding = max(1.5, 0.3 * (max(values) - min(values)))
        return min(values) - padding, max(values) + padding

    def build_class_artists(self, viewport: Viewport) -> list[Artist]:
        x, style = self.sample_positions(viewport, []), self.style
        levels = [
            line
            for value in self._thresholds
            if "answers" in self.visible_layers
            for line in trace_rule_line(1, value, viewport)
        ]
        curve = trace_curve(x, self.compute_heights(x)[:, 0], viewport)
        return [
            build_comparison_boundary(levels, style),
            Polylines(curve, style.get_line_colour(CURVE_COLOUR), 1.7 * style.line_width),
        ]

    def build_captions(self) -> list[Caption]:
        levels = format_list(typeset_exponential(value * math.log(10)) for value in self._thresholds)
        captions = super().build_captions()
        return (
            [Caption(f"Dashed: the Bayes rule compares the ratio with {levels}.", "answers"), *captions]
            if levels
            else captions
        )
