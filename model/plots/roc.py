"""The exact ROC curve, with the operating point."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..analysis.pairs import list_pairs
from ..analysis.results import Results
from ..analysis.validation import get_validation_key
from ..arrays import Floats
from ..document.palette import COLOURS
from ..document.scene import Scene
from ..estimation.validation.empirical_roc import EmpiricalRoc
from ..estimation.validation.rates import Counts
from ..geometry.viewport import ViewLimits, Viewport
from ..metrics.roc import RocCurve
from ..plotting.artists import Artist, Markers, Polylines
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
    """With two classes, the curves of the rule and of the compared rule.

    More classes have a curve for each pair or, if they are fitted, the held-out one of each against the rest.
    """

    is_answer = True
    tool = "edit"
    hint = "Drag to choose the false positive rate."
    has_grid = True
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
        if self.analysis_key:
            return []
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
        return get_validation_key(self.scene) if self.scene.is_fitted else None

    def iterate_analysis(self, progress: Progress) -> Iterator[tuple[Counts | None, dict[int, EmpiricalRoc]]]:
        results = Results(self.scene, progress)
        yield results.held_out_counts, results.held_out_rocs

    @property
    def _held_out_curves(self) -> list[tuple[str, EmpiricalRoc, tuple[float, float], Polylines]]:
        """The name of each curve, its values, the cross-validated rates of the rule, and its line style."""
        counts, rocs = self.analysis if self.analysis and self.analysis_key else (None, {})
        style, names, curves = self.style, self.scene.names, []
        if not counts or len(counts.totals) != len(names):
            return []
        for index, roc in list(rocs.items())[:MAX_PAIRS]:
            decided, totals = counts.confusion[:, index], counts.totals
            point = (
                (decided.sum() - decided[index]) / (totals.sum() - totals[index]),
                decided[index] / totals[index],
            )
            name, colour, series = names[index], self.scene.classes[index].colour, index
            if len(names) == 2:
                name, colour, series = get_validation_name(self.scene).capitalize(), COLOURS[2], 2
            sample = Polylines(
                [], style.get_line_colour(colour), 1.4 * style.line_width, style.get_series_dashes(series)
            )
            curves.append((name, roc, point, sample))
        return curves

    def get_limits(self, aspect: float) -> ViewLimits:
        return ViewLimits(-0.04, 1.04, -0.04, 1.04)

    def _build_rule_marker(self, rule_index: int, pixels: Floats) -> Markers:
        colour, symbol = (self.style.muted_colour, "diamond") if rule_index else (None, "circle")
        return build_point_marker(pixels, self.style, colour, symbol)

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
        held_out = self._held_out_curves
        for _, roc, _, sample in held_out:
            artists.append(
                replace(
                    sample, lines=trace_curve(roc.false_positive_rates, roc.true_positive_rates, viewport)
                )
            )
        for index, point in reversed(list(enumerate(self._operating_points))):
            artists.append(self._build_rule_marker(index, viewport.to_pixels([point])))
        for *_, point, sample in held_out:
            artists.append(build_point_marker(viewport.to_pixels([point]), style, sample.colour, "square"))
        return artists

    def build_legend(self) -> list[LegendEntry]:
        style, held_out = self.style, self._held_out_curves
        curves = [(name, roc.auc, sample) for name, roc, _, sample in held_out]
        for name, curve, sample in self._curves:
            text = "Model-implied" if held_out and not self.view.compare else name
            curves.append((text, curve.auc, sample))
        if not self._operating_points:  # the caption says what the numbers are
            return [build_legend_entry(sample, f"{name}: {auc:.4f}", style) for name, auc, sample in curves]
        no_points = np.empty((0, 2))
        points = [
            (point, build_point_marker(no_points, style, sample.colour, "square"))
            for *_, point, sample in held_out
        ]
        points += [
            (point, self._build_rule_marker(index, no_points))
            for index, point in enumerate(self._operating_points)
        ]
        prefix, entries = "operating point " if len(curves) == 1 else "", []
        for (name, auc, sample), (point, marker) in zip(curves, points):
            rates = ", ".join(map(typeset_probability, point))
            entries.append(build_legend_entry(sample, f"{name}: AUC {auc:.4f}", style))
            entries.append(build_legend_entry(marker, f"{prefix}({rates})", style))
        return entries

    def build_captions(self) -> list[Caption]:
        if not self._curves:
            omitted = f" Shown: the first {MAX_PAIRS}." if len(self.model.names) > MAX_PAIRS else ""
            return [
                Caption(
                    f"AUC of each class against the rest, {get_validation_name(self.scene)}; ■ marks the "
                    f"rule.{omitted}"
                )
            ]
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
            return [*captions, Caption(f"AUC of each pair, whose second class is positive.{omitted}")]
        if self._curves[0][1].is_diagonal:
            captions.append(Caption("The rule cannot tell the classes apart, so the curve is the diagonal."))
        name = self.scene.names[self.scene.rule.positive_index]
        return [*captions, Caption(f"Positive: {name}.")]

    @property
    def edit_position(self) -> float | None:
        return self._operating_points[0][0] if self._operating_points else None

    def edit_scene(self, scene: Scene, point: Floats) -> tuple[str, Scene]:
        check_two_classes(self.model, "An operating point")
        rate = float(np.clip(round(point[0], 3), 0.001, 0.999))
        return set_operating_point(scene, OperatingPoint("neyman-pearson", rate))
