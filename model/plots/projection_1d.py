"""Two classes along one direction: their rows and densities, and the threshold of Fisher's rule."""

from collections.abc import Hashable, Iterator
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats
from ..data.dataset import Dataset
from ..document.projected_scene import ProjectedScene, project_scene
from ..document.view import View
from ..estimation.validation.cross_validation import select_actions_in_batches
from ..geometry.direction import compute_fisher_criterion, compute_unit_vector, format_direction
from ..geometry.thresholds import format_thresholds
from ..geometry.viewport import ViewLimits, Viewport
from ..plotting.artists import Artist, Polylines, Text
from ..plotting.curves import trace_curve
from ..plotting.legend import LegendEntry
from ..plotting.plot import Caption, Plot
from ..plotting.text_layout import LINE_HEIGHT
from ..plotting.ticks import Ticks
from ..progress import Progress
from ..rules.families import RULE_TITLES
from .density_1d import Density1DPlot
from .layers.markers import build_crosses
from .layers.rows import build_row_markers, locate_coordinates
from .two_class import check_two_classes

MIN_HISTOGRAM_ROWS = 50
"""A class with fewer rows has no histogram."""
MAX_BIN_COUNT = 40
RANGE_DEVIATIONS = 3.2
MIN_QUALIFIED_EMS = 32
"""In a plot area of fewer font sizes, only the caption says that the error is model-implied."""
MIN_TWO_LINE_EMS = 9
"""In a plot area fewer font sizes high, a second line of text would cover the curves."""


def _project_rows(data: Dataset, vector: tuple[float, ...]) -> Floats:
    return np.asarray(data.values @ np.array(vector))


class ProjectionPlot(Plot):
    """The plot of one feature draws the curves, regions and means of the projected scene."""

    tool = "direction"

    def check_applicable(self) -> None:
        check_two_classes(self.model, "The projection on one direction")
        _ = self._projected

    @cached_property
    def _projected(self) -> ProjectedScene:
        return project_scene(self.scene, self.view.direction)

    @cached_property
    def _curves(self) -> Density1DPlot:
        view = View(layers=self.view.layers - {"data", "points"} | {"ellipses"}, point=None)
        return Density1DPlot(self._projected.scene, view, self.style, self.cache)

    @cached_property
    def visible_layers(self) -> frozenset[str]:
        layers = self.view.layers
        return layers | {"answers"} if layers & {"regions", "boundaries"} else layers

    @property
    def axis_names(self) -> tuple[str, str]:
        return f"wᵀx ({format_direction(self.view.direction)})", "prior × density"

    @cached_property
    def _row_coordinates(self) -> Floats:
        if not (data := self.scene.data):
            return np.empty(0)
        return self.cache.call(_project_rows, data, tuple(self._projected.vector.tolist()))

    @cached_property
    def _point_coordinates(self) -> Floats:
        """Those (n,) of the test points; NaN for a point with a missing feature."""
        return np.asarray(self.scene.point_array @ self._projected.vector)

    def _compute_histograms(self, data: Dataset) -> dict[int, tuple[Floats, Floats]]:
        histograms = {}
        for index, prior in enumerate(self.model.priors):
            values = self._row_coordinates[data.labels == index]
            if len(values) >= MIN_HISTOGRAM_ROWS and np.ptp(values) > 1e-9 * np.abs(values).max():
                bin_count = min(round(2 * len(values) ** (1 / 3)), MAX_BIN_COUNT)  # Rice's rule
                densities, edges = np.histogram(values, bin_count, density=True)
                histograms[index] = edges.repeat(2), np.r_[0, prior * densities.repeat(2), 0]
        return histograms

    @cached_property
    def _histograms(self) -> dict[int, tuple[Floats, Floats]]:
        """By class index, the outline (x, y) of a histogram whose area is the prior."""
        if not (data := self.scene.data):
            return {}
        return self.cache.get_or_compute(
            "histograms", (data, self._projected), lambda: self._compute_histograms(data)
        )

    @cached_property
    def _limits(self) -> ViewLimits:
        model = self._projected.scene.classifier
        means, half_widths = model.means[:, 0], RANGE_DEVIATIONS * np.sqrt(model.covariances[:, 0, 0])
        rows = self._row_coordinates
        extents = np.r_[means - half_widths, means + half_widths, self._point_coordinates]
        extents = np.r_[extents, rows.min(initial=means[0]), rows.max(initial=means[0])]
        low, high = float(np.nanmin(extents)), float(np.nanmax(extents))
        for threshold in self._projected.thresholds:
            if 2 * low - high < threshold < 2 * high - low:
                low, high = min(low, threshold), max(high, threshold)
        padding = max(0.03 * (high - low), 1e-12 * abs(low))
        peak = float(self._curves.compute_heights(means).max())
        bin_peak = max((float(y.max()) for _, y in self._histograms.values()), default=0)
        top = max(1.5 * peak, 1.3 * min(bin_peak, 2 * peak))
        return ViewLimits(low - padding, high + padding, -0.1 * top, top)

    def get_limits(self, aspect: float) -> ViewLimits:
        return self._limits

    def build_ticks(self, axis: int, low: float, high: float, min_interval_count: float) -> Ticks:
        return self._curves.build_ticks(axis, low, high, min_interval_count)

    def locate_rows(self, values: Floats, labels: Array, viewport: Viewport) -> Floats:
        """Return the pixels (n, 2) of the rows with `values` (n, d) and `labels` (n,)."""
        return locate_coordinates((values @ self._projected.vector)[:, None], labels, 2, viewport)

    def locate_fitted_rows(self, data: Dataset, viewport: Viewport) -> Floats:
        """Return the pixels (n, 2) of `data`, which is that of the scene, from its cached coordinates."""
        return locate_coordinates(self._row_coordinates[:, None], data.labels, 2, viewport)

    def _build_rows(self, data: Dataset, viewport: Viewport) -> list[Artist]:
        style, classes = self.style, self.scene.classes
        pixels = self.locate_fitted_rows(data, viewport)
        outlines = [
            Polylines(
                trace_curve(x, y, viewport),
                style.get_line_colour(classes[index].colour),
                0.8 * style.line_width,
                opacity=0.6,
            )
            for index, (x, y) in self._histograms.items()
        ]
        return [*outlines, build_row_markers([(pixels, data.labels)], classes, viewport, style)]

    def _format_criterion(self, vector: Floats) -> str:
        return f"J = {round(compute_fisher_criterion(self.model.classes, vector), 12):.3g}"

    def _build_summary(self, viewport: Viewport) -> list[Artist]:
        """Return J and the error, in the upper corner that is further from the threshold."""
        style, rate = self.style, self._projected.scene.classifier.error()
        is_single_line = viewport.height < MIN_TWO_LINE_EMS * style.font_size
        is_wide = viewport.width > MIN_QUALIFIED_EMS * style.font_size
        is_qualified = self.scene.is_estimate and is_wide and not is_single_line
        error = f"error {100 * rate.value:#.3g}%"
        lines = [self._format_criterion(self._projected.vector)]
        lines.append(f"model-implied {error} along w" if is_qualified else error)
        if self.scene.rule.costs is not None:
            lines[0] += f", risk {rate.risk:.3g}"
        lines = [", ".join(lines)] if is_single_line else lines
        anchor = int(any(value < viewport.limits.centre[0] for value in self._projected.thresholds))
        size, gap = 0.92 * style.font_size, 0.35 * style.font_size
        x = viewport.width - gap if anchor else gap
        # In a narrow plot the text crosses the threshold.
        background = style.background_colour if viewport.width < 14 * style.font_size else None
        return [
            Text(
                line,
                x,
                gap + index * LINE_HEIGHT * size,
                size,
                style.foreground_colour,
                anchor,
                False,
                background,
            )
            for index, line in enumerate(lines)
        ]

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        artists, layers = self._curves.build_artists(viewport), self.visible_layers
        if "data" in layers and (data := self.scene.data):
            key = data, self._projected, viewport, self.style
            artists += self.cache.get_or_compute("rug", key, lambda: self._build_rows(data, viewport))
        if "points" in layers:
            x = self._point_coordinates
            pixels = viewport.to_pixels(np.column_stack([x, np.zeros_like(x)]))
            artists += build_crosses(self.scene, pixels, np.zeros(len(x), bool), self.style, None)
        if "answers" in layers and self.style.has_notes:
            artists += self._build_summary(viewport)
        return artists

    @property
    def labels_classes(self) -> bool:
        return self._curves.labels_classes

    def build_legend(self) -> list[LegendEntry]:
        return self._curves.build_legend()

    def _describe_threshold(self) -> str:
        model, spec = self._projected.scene.classifier, self.scene.rule
        if spec.operating_point:
            criterion = spec.operating_point.title
        else:
            basis = "model-implied " if self.scene.is_estimate else ""
            criterion = f"least {basis}{'error' if spec.costs is None else 'risk'}"
        if spec.reject_cost is not None:
            criterion += ", without rejection,"
        if texts := format_thresholds(self._projected.thresholds, model.get_rule(), 4):
            return f"Threshold {texts[0]}: {criterion} along w."
        name = model.names[model.predict_indices(model.means[:1])[0]]
        return f"No threshold: {name} everywhere gives {criterion} along w."

    def build_captions(self) -> list[Caption]:
        captions = [Caption(self._describe_threshold(), "answers")]
        if self.view.direction != "fisher":
            best = self._format_criterion(compute_unit_vector(self.model.classes, "fisher"))
            captions.append(Caption(f"Fisher's direction has {best}.", "answers"))
        if self.scene.data:
            captions.append(Caption(self.analysis or "Counting the errors…", "answers"))
        return captions

    @property
    def analysis_key(self) -> Hashable:
        data = self.scene.data
        return (self.model, data, self.view.direction, self.scene.fit.state) if data else None

    @property
    def is_analysis_quick(self) -> bool:
        data = self.scene.data
        return not data or len(data) * (len(self.scene.features) + 8) ** 2 < 1_500_000

    def iterate_analysis(self, progress: Progress) -> Iterator[str]:
        """Yield a sentence that compares the errors of the threshold with those of the scene's rule."""
        if not (data := self.scene.data):
            return
        projected_count, full_count = (
            np.count_nonzero(select_actions_in_batches(model.get_rule(), values, progress) == 1 - data.labels)
            for model, values in (
                (self._projected.scene.classifier, self._row_coordinates[:, None]),
                (self.model, data.values),
            )
        )
        subject = "Training errors" if self.scene.has_training_rows else "Errors"
        rule = RULE_TITLES[self.scene.rule.name]
        yield f"{subject}: {projected_count:,} here, {full_count:,} with the rule in use ({rule})."
