"""The learning curve: the true error of each estimated case against the sample size."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from ..document.palette import COLOURS, MARKERS
from ..estimation.simulation.learning_curve import LearningCurve, iterate_learning_curve
from ..geometry.viewport import ViewLimits, Viewport
from ..plotting.artists import Artist, Markers, Polylines
from ..plotting.curves import convert_to_pixels, trace_rule_line
from ..plotting.legend import LegendEntry, build_legend_entry, get_swatch_size
from ..plotting.plot import Caption, Plot
from ..progress import Progress
from ..reports.estimation import format_crossover
from ..stats.cases import CASES, Case
from .layers.boundaries import build_comparison_boundary


class LearningCurvePlot(Plot):
    """It is drawn again after each batch of repeats."""

    logarithmic_axis = 0
    is_answer = True
    keeps_stale_analysis = True

    @property
    def axis_names(self) -> tuple[str, str]:
        return "rows per class", f"mean {'model-implied' if self.scene.is_estimate else 'true'} error"

    @property
    def _curve(self) -> LearningCurve | None:
        curve: LearningCurve | None = self.analysis
        return curve

    @property
    def analysis_key(self) -> Hashable:
        model = self.model
        return (
            model.means.tobytes(),
            model.classes.covariances,
            model.priors.tobytes(),
            self.scene.fit.estimator,
        )

    @property
    def _cases(self) -> list[Case]:
        return [case for case in CASES if self.view.all_cases or case.shape == "full"]

    def iterate_analysis(self, progress: Progress) -> Iterator[LearningCurve]:
        return iterate_learning_curve(self.model, estimator=self.scene.fit.estimator, progress=progress)

    def get_limits(self, aspect: float) -> ViewLimits:
        if not (curve := self._curve):
            return ViewLimits(0.4, 2.4, 0, 0.5)
        means = np.array([curve.means[case.name] for case in self._cases])
        span = max(float(np.nanmax(means, initial=0)) - curve.bayes_error, 1e-4)
        low, high = math.log10(curve.sizes[0]), math.log10(curve.sizes[-1])
        return ViewLimits(
            low - 0.07, high + 0.07, curve.bayes_error - 0.08 * span, curve.bayes_error + 1.08 * span
        )

    def _get_series_style(self, case: Case) -> tuple[Polylines, Markers]:
        """LDA and QDA are prominent, and the constrained cases thin."""
        style, index, is_prominent = (
            self.style,
            (2, 4, 0, 1, 3, 5).index(CASES.index(case)),
            case.shape == "full",
        )
        colour = style.get_line_colour(COLOURS[(0, 2, 3, 1, 4, 9)[index]])
        width, opacity = (2.1 if is_prominent else 1) * style.line_width, 1 if is_prominent else 0.7
        size = (0.6 if is_prominent else 0.45) * style.font_size
        return Polylines([], colour, width, opacity=opacity), Markers(
            np.empty((0, 2)), MARKERS[index], size, colour
        )

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        if not (curve := self._curve):
            return []
        artists: list[Artist] = [
            build_comparison_boundary(trace_rule_line(1, curve.bayes_error, viewport), self.style)
        ]
        for case in sorted(self._cases, key=lambda case: case.shape == "full"):
            is_defined, (line, markers) = ~np.isnan(curve.means[case.name]), self._get_series_style(case)
            pixels = convert_to_pixels(
                np.log10(curve.sizes)[is_defined], curve.means[case.name][is_defined], viewport
            )
            artists += [
                replace(line, lines=([pixels] if len(pixels) else [])),
                replace(markers, points=pixels),
            ]
        return artists

    def build_legend(self) -> list[LegendEntry]:
        entries, aliases = [], {"shared-full": "LDA", "full": "QDA"}
        for case in self._cases:
            line, markers = self._get_series_style(case)
            entry = build_legend_entry(line, aliases.get(case.name, case.formula), self.style)
            marker = replace(markers, points=np.array([get_swatch_size(self.style)]) / 2)
            entries.append(replace(entry, artists=[*entry.artists, marker]))
        return [*entries, build_legend_entry(build_comparison_boundary([], self.style), "Bayes", self.style)]

    def build_captions(self) -> list[Caption]:
        if not (curve := self._curve):
            return [Caption("Drawing samples…")]
        return [Caption(f"Mean of {curve.repeat_count} samples. {format_crossover(curve)}")]
