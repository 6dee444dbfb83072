"""The χ² plot: each class's sorted squared Mahalanobis distances against their Gaussian quantiles."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from ..analysis.distances import DistanceQuantiles
from ..analysis.results import Results
from ..errors import InputError
from ..geometry.viewport import ViewLimits, Viewport
from ..plotting.artists import Artist, Markers
from ..plotting.curves import convert_to_pixels
from ..plotting.legend import LegendEntry, build_legend_entry
from ..plotting.plot import Caption, Plot
from ..progress import Progress
from ..reports.study.statistics import format_distance_verdict
from .layers.boundaries import build_comparison_boundary


class ChiSquaredPlot(Plot):
    """The rows of a Gaussian class lie along the diagonal."""

    @property
    def axis_names(self) -> tuple[str, str]:
        return f"χ² quantile, {len(self.scene.features)} df", "squared distance"

    @property
    def _quantiles(self) -> list[DistanceQuantiles]:
        results: Results | None = self.analysis
        return results.distance_quantiles if results else []

    def check_applicable(self) -> None:
        if not self.scene.data:
            raise InputError("A χ² plot needs rows. Fit a table or draw a sample first.")

    @property
    def analysis_key(self) -> Hashable:
        return self.model, self.scene.data

    def iterate_analysis(self, progress: Progress) -> Iterator[Results]:
        results = Results(self.scene, progress)
        _ = results.distance_quantiles, results.discrete_features
        yield results

    def get_limits(self, aspect: float) -> ViewLimits:
        right = max((float(item.expected.max()) for item in self._quantiles), default=10.0)
        top = max([right, *(float(item.observed.max()) for item in self._quantiles)])
        return ViewLimits(-0.03 * right, 1.05 * right, -0.03 * top, 1.05 * top)

    def _get_marker(self, class_index: int) -> Markers:
        spec, style = self.scene.classes[class_index], self.style
        return Markers(
            np.empty((0, 2)),
            spec.marker,
            0.5 * style.font_size,
            style.get_line_colour(spec.colour),
            opacity=0.75,
        )

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        end = viewport.limits[1]
        return [
            build_comparison_boundary([viewport.to_pixels([(0, 0), (end, end)])], self.style),
            *(
                replace(
                    self._get_marker(item.class_index),
                    points=convert_to_pixels(item.expected, item.observed, viewport),
                )
                for item in self._quantiles
            ),
        ]

    def build_legend(self) -> list[LegendEntry]:
        entries = [
            build_legend_entry(self._get_marker(index), name, self.style)
            for index, name in enumerate(self.scene.names)
        ]
        return [
            *entries,
            build_legend_entry(build_comparison_boundary([], self.style), "Gaussian", self.style),
        ]

    def build_captions(self) -> list[Caption]:
        return [
            Caption(format_distance_verdict(self.analysis) if self._quantiles else "Measuring the distances…")
        ]
