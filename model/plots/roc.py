"""The exact ROC curve, with the operating point."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..analysis.pairs import list_pairs
from ..analysis.validation import cross_validate_scene, get_validation_key
from ..arrays import Floats
from ..document.palette import COLOURS
from ..document.scene import Scene
from ..estimation.validation.cross_validation import Validation
from ..estimation.validation.empirical_roc import EmpiricalRoc
from ..geometry.viewport import ViewLimits, Viewport
from ..metrics.roc import RocCurve
from ..plotting.artists import Artist, Polylines
from ..plotting.curves import build_point_marker, trace_curve
from ..plotting.legend import LegendEntry, build_legend_entry
from ..plotting.plot import Caption, Plot
from ..plotting.style import CURVE_COLOUR
from ..progress import Progress
from ..reports.blocks import typeset_probability
from ..reports.study.data_errors import get_validation_name
from ..rules.families import RULE_TITLES
from ..rules.spec import OperatingPoint
from .layers.boundaries import build_comparison_boundary
from .two_class import check_two_classes, set_operating_point

MAX_PAIRS = 10


class RocPlot(Plot):
    """With two classes, the curves of the rule and of the compared rule. With more, a curve for each pair."""

    is_answer = True
    tool = "edit"
    hint = "Drag to choose the false positive rate."
    max_aspect = 1.4
    keeps_stale_analysis = True
    axis_names = ("false positive rate", "true positive rate")

    @cached_property
    def _rule_names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.model.rule, self.view.compare))))

    @cached_property
    def _curves(self) -> list[tuple[str, RocCurve, Polylines]]:
        """The name of each curve, its values, and its line style."""
        model, style, width = self.model, self.style, 2 * self.style.line_width
        if len(model.names) == 2:
            samples = (
                Polylines([], style.get_line_colour(CURVE_COLOUR), width),
                build_comparison_boundary([], style),
            )
            return [
                (RULE_TITLES[name], model.roc(name), sample)
                for name, sample in zip(self._rule_names, samples)
            ]
        return [
            (
                f"{model.names[pair[0]]} | {model.names[pair[1]]}",
                model.roc(pair=pair),
                Polylines(
                    [],
                    style.get_line_colour(COLOURS[(index + 3) % MAX_PAIRS]),
                    width,
                    style.get_series_dashes(index),
                ),
            )
            for index, pair in enumerate(list_pairs(len(model.names))[:MAX_PAIRS])
        ]

    @cached_property
    def _operating_points(self) -> list[tuple[float, float]]:
        """The false and the true positive rate of each rule."""
        if len(self.model.names) != 2:
            return []
        positive = self.scene.rule.positive_index
        columns = [self.model.error(name).confusion[:, positive].tolist() for name in self._rule_names]
        return [(column[1 - positive], column[positive]) for column in columns]

    @property
    def analysis_key(self) -> Hashable:
        is_fitted_pair = self.scene.is_fitted and len(self.scene.names) == 2
        return get_validation_key(self.scene) if is_fitted_pair else None

    def iterate_analysis(self, progress: Progress) -> Iterator[Validation | None]:
        yield cross_validate_scene(self.scene, progress)

    @property
    def _held_out_curve(self) -> EmpiricalRoc | None:
        validation: Validation | None = self.analysis
        return validation.roc if validation and self.analysis_key else None

    @property
    def _held_out_point(self) -> tuple[float, float]:
        """The cross-validated false and true positive rates. Requires `_held_out_curve`."""
        confusion, positive = self.analysis.held_out, self.scene.rule.positive_index
        rates = (confusion[:, positive] / confusion.sum(axis=1)).tolist()
        return rates[1 - positive], rates[positive]

    @property
    def _held_out_line(self) -> Polylines:
        style = self.style
        return Polylines(
            [], style.get_line_colour(COLOURS[2]), 1.4 * style.line_width, style.get_series_dashes(2)
        )

    def get_limits(self, aspect: float) -> ViewLimits:
        return ViewLimits(-0.04, 1.04, -0.04, 1.04)

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        style = self.style
        diagonal = [viewport.to_pixels([(0, 0), (1, 1)])]
        artists: list[Artist] = [Polylines(diagonal, style.muted_colour, 0.8 * style.line_width, (0.1, 4.0))]
        for _, curve, sample in reversed(self._curves):
            artists.append(
                replace(
                    sample, lines=trace_curve(curve.false_positive_rates, curve.true_positive_rates, viewport)
                )
            )
        if held_out := self._held_out_curve:
            lines = trace_curve(held_out.false_positive_rates, held_out.true_positive_rates, viewport)
            artists.append(replace(self._held_out_line, lines=lines))
        for index, point in reversed(list(enumerate(self._operating_points))):
            colour, symbol = (style.muted_colour, "diamond") if index else (None, "circle")
            artists.append(build_point_marker(viewport.to_pixels([point]), style, colour, symbol))
        if held_out:
            pixels = viewport.to_pixels([self._held_out_point])
            artists.append(build_point_marker(pixels, style, self._held_out_line.colour, "square"))
        return artists

    def build_legend(self) -> list[LegendEntry]:
        entries = [(name, curve.auc, sample) for name, curve, sample in self._curves]
        if held_out := self._held_out_curve:
            entries = [(f"{name}, model-implied", auc, sample) for name, auc, sample in entries]
            entries.insert(
                0, (get_validation_name(self.scene).capitalize(), held_out.auc, self._held_out_line)
            )
        return [
            build_legend_entry(sample, f"{name}: AUC {auc:.4f}", self.style) for name, auc, sample in entries
        ]

    def build_captions(self) -> list[Caption]:
        captions = (
            [Caption("Model-implied: as if the fitted Gaussians were exact.")]
            if self.scene.is_estimate
            else []
        )
        if not self._operating_points:
            pair_count = len(list_pairs(len(self.model.names)))
            omitted = (
                f" Shown: the first {MAX_PAIRS} of {pair_count:,} pairs." if pair_count > MAX_PAIRS else ""
            )
            return [*captions, Caption(f"The second class of each pair is positive.{omitted}")]
        if self._curves[0][1].is_diagonal:
            captions.append(Caption("The rule cannot tell the classes apart, so the curve is the diagonal."))
        rates = ", ".join(map(typeset_probability, self._operating_points[0]))
        points = f"({rates})" + (", model-implied" if self.scene.is_estimate else "")
        if self._held_out_curve:
            held_out_rates = ", ".join(map(typeset_probability, self._held_out_point))
            points = f"■ ({held_out_rates}), {get_validation_name(self.scene)}; ● {points}"
        name = self.scene.names[self.scene.rule.positive_index]
        return [*captions, Caption(f"Positive: {name}. The rule operates at {points}.")]

    @property
    def edit_position(self) -> float | None:
        return self._operating_points[0][0] if self._operating_points else None

    def edit_scene(self, scene: Scene, point: Floats) -> tuple[str, Scene]:
        check_two_classes(self.model, "An operating point")
        rate = float(np.clip(round(point[0], 3), 0.001, 0.999))
        return set_operating_point(scene, OperatingPoint("neyman-pearson", rate))
