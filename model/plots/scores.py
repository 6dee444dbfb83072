"""The distribution of the log-likelihood ratio under each of two classes, with the threshold."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..classifier import REJECT_NAME
from ..document.scene import Scene
from ..errors import InputError
from ..formatting import format_number
from ..geometry.viewport import ViewLimits, Viewport
from ..metrics.roc import RocCurve, approximate_quantiles
from ..plotting.artists import Artist, Polygons, Polylines
from ..plotting.curves import build_point_marker, trace_area, trace_curve, trace_rule_line
from ..plotting.legend import LegendEntry, build_legend_entry
from ..plotting.plot import Caption, Plot
from ..rules.spec import OperatingPoint
from ..stats.quadratic_form import QuadraticForm
from .layers.boundaries import build_boundary
from .two_class import check_two_classes, find_score_thresholds, set_operating_point

BIN_COUNT = 96
MAX_MARGIN = 0.75
"""The default limits extend beyond the narrower class and Λ = 0 by at most this many times their span."""
MIN_ERROR_SHARE = 0.2
"""The higher curve is cropped until the errors reach this fraction of the plot's height."""
MIN_VISIBLE_SHARE = 0.02
"""Below this fraction of the plot's height, the caption says that the errors cannot be seen."""
MAX_LOG_ODDS = 12
"""Beyond this a posterior threshold is too near 0 or 1 to type, so a drag sets the false positive rate."""


def _find_support(form: QuadraticForm) -> tuple[float, float]:
    """Return the least and the greatest value of `form`. At most one of them is finite."""
    tolerance = 1e-12 * form.standard_deviation
    is_curved = np.abs(form.squares) > tolerance
    squares, linear = form.squares[is_curved], form.linear[is_curved]
    if (np.abs(form.linear[~is_curved]) > tolerance).any() or squares.min() < 0 < squares.max():
        return -math.inf, math.inf
    extremum = form.constant - float((linear**2 / (4 * squares)).sum())
    return (extremum, math.inf) if squares[0] > 0 else (-math.inf, extremum)


def _compute_robust_peak(x: Floats, y: Floats) -> float:
    """Return the level that the density `y` at `x` exceeds with probability 0.1, to ignore a spike."""
    masses = (y[1:] + y[:-1]) * np.diff(x)
    if not masses.sum() > 0:
        return float(y.max(initial=1e-90))
    return float(np.quantile(np.maximum(y[1:], y[:-1]), 0.9, weights=masses, method="inverted_cdf"))


class ScoresPlot(Plot):
    """Each density is the exact probability of a narrow bin, divided by its width."""

    is_answer = True
    tool = "edit"
    hint = "Drag to move the threshold."

    def check_applicable(self) -> None:
        check_two_classes(self.model, "The distribution of the scores")
        if self._curve.is_diagonal:
            raise InputError(
                "The rule cannot tell the two classes apart, so its score is a constant. Move a mean."
            )

    @property
    def axis_names(self) -> tuple[str, str]:
        is_ratio = self.model.spec.family.is_probabilistic
        return "log-likelihood ratio Λ" if is_ratio else "score difference Λ", "density"

    @cached_property
    def _curve(self) -> RocCurve:
        return self.model.roc()

    @cached_property
    def _score_ranges(self) -> list[tuple[float, float]]:
        """The interval that holds nearly all scores of the negative class, and that of the positive class."""
        quantiles = map(approximate_quantiles, (self._curve.negative, self._curve.positive))
        return [
            (values[4] - 0.12 * (values[-5] - values[4]), values[-5] + 0.12 * (values[-5] - values[4]))
            for values in quantiles
        ]

    @cached_property
    def _default_range(self) -> tuple[float, float]:
        """The limits of Λ. They crop a class so wide that it would hide the other, but not a threshold."""
        narrow = min(self._score_ranges, key=lambda interval: interval[1] - interval[0])
        start, stop = min(narrow[0], 0), max(narrow[1], 0)
        margin, full_span = MAX_MARGIN * (stop - start), float(np.ptp(self._score_ranges))
        low = max(float(np.min(self._score_ranges)), start - margin)
        high = min(float(np.max(self._score_ranges)), stop + margin)
        minimum, maximum = _find_support(self._curve.negative)
        padding = 0.05 * (min(high, maximum) - max(low, minimum))
        low, high = max(low, minimum - padding), min(high, maximum + padding)
        for threshold in find_score_thresholds(self.model)[0]:
            if low - 2 * full_span < threshold < low:
                low = threshold - 0.05 * (high - threshold)
            elif high < threshold < high + 2 * full_span:
                high = threshold + 0.05 * (threshold - low)
        return low, high

    @cached_property
    def _densities(self) -> list[tuple[Floats, Floats]]:
        """The curves of the negative and the positive class. They drop to 0 at an extremum of the score."""
        minimum, maximum = _find_support(self._curve.negative)
        ranges = np.clip(self._score_ranges, minimum, maximum)
        low, high = ranges.min(), ranges.max()
        densities = []
        for form, (start, stop) in zip((self._curve.negative, self._curve.positive), ranges):
            outer = np.linspace(low, high, BIN_COUNT // 2)
            margin = (stop - start) / BIN_COUNT / 2
            edges = np.union1d(
                np.linspace(start, stop, BIN_COUNT + 1),
                outer[(outer < start - margin) | (outer > stop + margin)],
            )
            first, last = np.clip(self._default_range, start, stop)
            if 0 < last - first < 0.8 * (stop - start):  # a cropped class needs its bins where it is visible
                is_outside = (edges < first - margin) | (edges > last + margin)
                edges = np.union1d(np.linspace(first, last, BIN_COUNT + 1), edges[is_outside])
            masses = np.maximum(-np.diff(form.compute_survival(edges)), 0)
            x, y = (edges[1:] + edges[:-1]) / 2, masses / np.diff(edges)
            if low == minimum:
                x, y = np.r_[low, low, x], np.r_[0, y[:1], y]
            if high == maximum:
                x, y = np.r_[x, high, high], np.r_[y, y[-1:], 0]
            densities.append((x, y))
        return densities

    def _trace_errors(self, low: float, high: float) -> list[tuple[int, Floats, Floats]]:
        """Return the class index and the curve of each area of error between the scores `low` and `high`."""
        positive, (thresholds, actions) = self.scene.rule.positive_index, find_score_thresholds(self.model)
        edges, areas = np.clip([low, *thresholds, high], low, high).tolist(), []
        for index, (x, y) in zip((1 - positive, positive), self._densities):
            for action, start, stop in zip(actions, edges, edges[1:]):
                if action == 1 - index and start < stop:
                    is_inside = (x > start) & (x < stop)
                    first, last = np.interp([start, stop], x, y, left=0, right=0)
                    areas.append((index, np.r_[start, x[is_inside], stop], np.r_[first, y[is_inside], last]))
        return areas

    @cached_property
    def _error_height(self) -> float:
        return max((float(y.max()) for *_, y in self._trace_errors(*self._default_range)), default=0.0)

    def get_limits(self, aspect: float) -> ViewLimits:
        peaks = sorted(float(y.max(initial=1e-90)) for _, y in self._densities)
        robust_peak = min(_compute_robust_peak(x, y) for x, y in self._densities)
        # A spike must not flatten the other class, nor the errors.
        top = min(peaks[1], 8 * robust_peak)
        cropped_top = max(self._error_height / MIN_ERROR_SHARE, 1.5 * peaks[0])
        if self._error_height > 1.1 * MIN_VISIBLE_SHARE * cropped_top:
            top = min(top, cropped_top)
        low, high = self._default_range
        return ViewLimits(low, max(high, low + 1e-9 * abs(low)), 0, 1.1 * top)

    def _get_line_style(self, class_index: int) -> Polylines:
        colour = self.style.get_line_colour(self.scene.classes[class_index].colour)
        return Polylines([], colour, 1.7 * self.style.line_width, self.style.get_series_dashes(class_index))

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        style, positive, (low, high, _, top) = self.style, self.scene.rule.positive_index, viewport.limits
        thresholds = find_score_thresholds(self.model)[0]
        artists: list[Artist] = [
            Polygons(trace_area(x, y, viewport), self._get_line_style(index).colour, 0.35)
            for index, x, y in self._trace_errors(low, high)
        ]
        for index, (x, y) in zip((1 - positive, positive), self._densities):
            artists.append(replace(self._get_line_style(index), lines=trace_curve(x, y, viewport)))
        lines = [line for value in thresholds for line in trace_rule_line(0, value, viewport)]
        handles = viewport.to_pixels(
            np.reshape([(value, 0.94 * top) for value in np.clip(thresholds, low, high)], (-1, 2))
        )
        return [*artists, build_boundary(lines, style), build_point_marker(handles, style)]

    def build_legend(self) -> list[LegendEntry]:
        return [
            build_legend_entry(self._get_line_style(index), f"truth is {name}", self.style)
            for index, name in enumerate(self.scene.names)
        ]

    def build_captions(self) -> list[Caption]:
        thresholds, actions = find_score_thresholds(self.model)
        names = self.model.action_names
        clauses = [
            f"{names[action].replace(REJECT_NAME, 'nothing')} above {format_number(value)}"
            for value, action in zip(thresholds, actions[1:])
        ]
        is_visible = self._error_height > MIN_VISIBLE_SHARE * self.get_limits(1).y1
        remark = "Shaded areas are errors." if is_visible else "The errors are too small to see."
        decision = f"Decide {', and '.join(clauses) or f'{names[actions[0]]} everywhere'}. {remark}"
        return [
            *(
                [Caption("Model-implied: as if the fitted Gaussians were exact.")]
                if self.scene.is_estimate
                else []
            ),
            Caption(decision),
        ]

    @property
    def edit_position(self) -> float:
        return next(filter(math.isfinite, find_score_thresholds(self.model)[0]), 0.0)

    def edit_scene(self, scene: Scene, point: Floats) -> tuple[str, Scene]:
        positive, log_priors = scene.rule.positive_index, self.model.classes.log_priors
        log_odds = (
            float(point[0] + log_priors[positive] - log_priors[1 - positive])
            if self.model.priors.all()
            else math.inf
        )
        if abs(log_odds) < MAX_LOG_ODDS:
            digits = 3 + int(abs(log_odds) / math.log(10))
            return set_operating_point(
                scene, OperatingPoint("threshold", round(1 / (1 + math.exp(-log_odds)), digits))
            )
        rate = self._curve.compute_rates(float(point[0]))[0]
        return set_operating_point(
            scene, OperatingPoint("neyman-pearson", min(max(float(f"{rate:.3g}"), 1e-300), 0.999))
        )
