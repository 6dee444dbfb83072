"""The base of the plots whose axes are features: regions, boundaries, means, test points and rows."""

from abc import abstractmethod
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats, Indices
from ..classifier import Classifier
from ..data.levels import Levels
from ..errors import InputError
from ..estimation.simulation.sampled_moments import draw_estimated_classifiers
from ..formatting import format_count, format_number
from ..geometry.incremental import IncrementalTracer
from ..geometry.projection import Slice
from ..geometry.regions import Regions
from ..geometry.viewport import ViewLimits, Viewport
from ..plotting.artists import Artist, Label
from ..plotting.legend import LegendEntry, build_legend_entry
from ..plotting.plot import Caption, Plot
from ..plotting.projection import Projection
from ..plotting.style import REJECT_COLOUR
from ..progress import Progress
from ..reports.estimation import format_estimate_error
from ..rules.decision_rule import DecisionRule
from ..rules.families import RULE_TITLES
from ..rules.spec import RuleSpec
from .layers.boundaries import (
    build_boundary,
    build_comparison_boundary,
    build_disagreement_hatch,
    build_estimated_boundary,
    build_fan_boundaries,
    build_pinned_boundary,
    remove_edge_stubs,
)
from .layers.fills import build_absent_class_label, build_component_labels, build_flat_fills, build_hatches
from .layers.legend_entries import build_action_entries, build_boundary_entries
from .layers.markers import MAX_LABELLED_MEANS, build_means, build_test_points
lazy from ..document.fitting import get_rows
lazy from ..document.sampling import estimate_from_sample, get_sample_settings
lazy from ..estimation.validation.cross_validation import select_actions_in_batches
lazy from .layers.rows import (
    MAX_MARKERS,
    MAX_PROMINENT_RINGS,
    build_jitter_captions,
    build_ring_markers,
    build_rings,
    build_rows,
    find_nearest_row,
)

FAN_PIXELS = 300
"""The boundaries of the fan are traced on at most this many rows."""
MAX_LABEL_LENGTH, MAX_LABELS_AMONG_ROWS = 13, 4
"""An export with a longer class name, or with rows of more classes, names the classes in its legend."""


@dataclass(frozen=True, eq=False)
class PlotAnnotations:
    """The slow parts of a feature-space plot.

    Attributes:
        misclassified_rows: The indices of the rows that the full classifier gets wrong.
        marginal_errors: A phrase that compares the errors of a marginal with those of the full classifier.
        estimate_error: A sentence on the error of the classifier estimated from the sample.
    """

    misclassified_rows: Indices | None = None
    marginal_errors: str = ""
    estimate_error: str = ""


class FeatureSpacePlot(Plot):
    """Subclasses add the classes' ellipses or curves."""

    tool = "classes"

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.scene, self.view, self.cache)

    @cached_property
    def visible_layers(self) -> frozenset[str]:
        """The view's layers, with "answers" if the decisions are shown. The rings need those and the rows."""
        layers = self.view.layers
        if not layers & {"regions", "boundaries"}:
            return layers - {"rings"}
        return (layers if "data" in layers else layers - {"rings"}) | {"answers"}

    @cached_property
    def labels_classes(self) -> bool:
        names = self.scene.names
        max_count = MAX_LABELLED_MEANS
        if self.projection.shown_data:  # in grey, a displaced name would be read as that of a region
            max_count = 0 if self.style.is_grey else MAX_LABELS_AMONG_ROWS
        if not self.style.is_export or len(names) > max_count or max(map(len, names)) > MAX_LABEL_LENGTH:
            return False
        low, high = np.reshape(self.get_limits(1), (2, 2)).T
        return bool(((low <= self.mean_positions) & (self.mean_positions <= high)).all())

    @property
    def axis_levels(self) -> tuple[Levels, Levels]:
        levels = (*self.projection.jitter.levels, ())
        return levels[0], levels[1]

    @cached_property
    def action_colours(self) -> tuple[str, ...]:
        return (*(spec.colour for spec in self.scene.classes), REJECT_COLOUR)

    @cached_property
    def fitted_limits(self) -> ViewLimits:
        """The view's limits, or by default limits around the classes."""
        limits = self.projection.fit_view().limits
        assert limits is not None
        return limits

    @cached_property
    def mean_positions(self) -> Floats:
        """The data coordinates (K, 2) of the means' markers."""
        return self.projection.means

    @abstractmethod
    def locate_axis_ends(self, class_index: int, semi_axes: Floats) -> Floats:
        """Return the data coordinates (2·m, 2) of the handles that reshape a class with
        `semi_axes` (m, 2).
        """

    @abstractmethod
    def build_class_artists(self, viewport: Viewport) -> list[Artist]:
        """Return the ellipse layer."""

    def build_point_artists(self, viewport: Viewport) -> list[Artist]:
        """Return the layer of the test points."""
        return build_test_points(self.projection, viewport, self.style)

    def compute_regions(self, viewport: Viewport, rule: DecisionRule | None = None) -> Regions:
        """Return the regions of a projected `rule`, by default the scene's."""
        main_rule = self.projection.projected_classifier.get_rule()
        tracer = self.cache.call(IncrementalTracer) if rule in (None, main_rule) else None
        compute = self.cache.memoise(Slice.compute_regions, 6)
        return compute(self.projection.slice, rule or main_rule, viewport, tracer, self.is_draft)

    def trace_pair_boundary(self, pair: tuple[int, int], viewport: Viewport) -> list[Floats]:
        """Return the whole boundary of the classes `pair`, including its hidden parts."""
        rule = self.cache.call(
            DecisionRule.restrict_to_pair, self.projection.projected_classifier.get_pair_rule(), *pair
        )
        return self.compute_regions(viewport, rule).boundaries

    def build_fills(self, regions: Regions, viewport: Viewport) -> list[Artist]:
        """Return the colour of the region layer."""
        return build_flat_fills(regions, self.action_colours, self.style)

    def _build_region_layer(self, viewport: Viewport) -> list[Artist]:
        regions = self.compute_regions(viewport)
        return self.cache.get_or_compute(
            "fills",
            (regions, self.view.shade, self.action_colours, self.style),
            lambda: (
                self.build_fills(regions, viewport)
                + (build_hatches(regions, self.style) if self.style.is_grey else [])
            ),
        )

    def _trace_boundaries(self, model: Classifier, viewport: Viewport) -> list[Floats]:
        return self.compute_regions(viewport, self.projection.project_classifier(model).get_rule()).boundaries

    def _build_fan(self, viewport: Viewport) -> list[Artist]:
        scale = max(1.0, viewport.height / FAN_PIXELS)
        coarse = Viewport(
            viewport.limits, max(1, round(viewport.width / scale)), round(viewport.height / scale)
        )
        artists: list[Artist] = []
        for model in self.scene.cache.call(
            draw_estimated_classifiers, self.model, *get_sample_settings(self.scene)
        ):
            projected = (
                model.project(np.array(self.projection.directions), offset=self.projection.offset)
                if self.projection.drops_features
                else model
            )
            lines = self.projection.slice.compute_regions(projected.get_rule(), coarse).boundaries
            artists.append(
                build_fan_boundaries([line * (coarse.step / viewport.step) for line in lines], self.style)
            )
        return artists

    def _build_boundary_layer(self, viewport: Viewport) -> list[Artist]:
        scene, view, style, regions = self.scene, self.view, self.style, self.compute_regions(viewport)
        artists: list[Artist] = []
        if scene.has_sample and view.fan:
            key = (
                self.model,
                get_sample_settings(scene),
                self.projection.slice,
                self.projection.directions,
                viewport,
                style,
            )
            artists += self.cache.get_or_compute("fan", key, lambda: self._build_fan(viewport))
        if scene.pinned:
            artists.append(
                build_pinned_boundary(self._trace_boundaries(scene.pinned.classifier, viewport), style)
            )
        if view.compare:
            other = self.compute_regions(
                viewport, self.projection.projected_classifier.get_rule(view.compare)
            )
            artists.append(
                build_disagreement_hatch(regions.hatch_disagreement(other, 60, 0.55 * style.font_size), style)
            )
            artists.append(build_comparison_boundary(other.boundaries, style))
        lines = (
            remove_edge_stubs(regions.boundaries, viewport, style) if style.is_export else regions.boundaries
        )
        artists.append(build_boundary(lines, style))
        if self._estimate:
            artists.append(build_estimated_boundary(self._trace_boundaries(self._estimate, viewport), style))
        return artists

    @cached_property
    def _estimate(self) -> Classifier | None:
        if self.scene.has_sample and self.view.estimate:
            with suppress(InputError):  # the caption gives the cause
                return estimate_from_sample(self.scene)
        return None

    @property
    def annotations(self) -> PlotAnnotations:
        annotations: PlotAnnotations = self.analysis or PlotAnnotations()
        return annotations

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        projection, style, layers = self.projection, self.style, self.visible_layers
        artists: list[Artist] = []
        if "regions" in layers:
            artists += self._build_region_layer(viewport)
        if "data" in layers and (data := projection.shown_data):
            artists.append(build_rows(projection, data, viewport, style))
            if "rings" in layers and (rows := self.annotations.misclassified_rows) is not None:
                is_under_rows = len(rows) > MAX_PROMINENT_RINGS and len(data) <= MAX_MARKERS
                index = len(artists) - 1 if is_under_rows else len(artists)
                artists.insert(index, build_rings(projection, data, rows, viewport, style))
        if "ellipses" in layers:
            artists += self.build_class_artists(viewport)
        if "boundaries" in layers:
            artists += self._build_boundary_layer(viewport)
        has_legend = "legend" in layers and style.has_notes
        needs_names = has_legend and self.labels_classes and "means" not in layers
        if "means" in layers:
            has_names = self.labels_classes or not (style.is_export and has_legend)
            artists += build_means(projection, self.mean_positions, viewport, style, has_names)
        elif needs_names and "regions" not in layers:
            means = build_means(projection, self.mean_positions, viewport, style, True)
            artists += [artist for artist in means if isinstance(artist, Label)]
        if "points" in layers:
            artists += self.build_point_artists(viewport)
        if "regions" in layers and (style.is_grey or needs_names):
            artists += build_component_labels(
                self.compute_regions(viewport), self.model.action_names, artists, style
            )
        if "regions" in layers and style.has_notes:
            artists += build_absent_class_label(self.compute_regions(viewport), self.scene.names, style)
        return artists

    def build_legend(self) -> list[LegendEntry]:
        markers = [spec.marker for spec in self.scene.classes]
        action_entries = self.cache.get_or_compute(
            "legend",
            (self.model.action_names, self.action_colours, markers, self.style),
            lambda: build_action_entries(self.scene, self.action_colours, self.style),
        )
        entries = action_entries + build_boundary_entries(self.scene, self.view, self.style)
        rows = self.annotations.misclassified_rows
        omits_rings = self.style.is_export and rows is not None and not len(rows)
        if self.projection.shown_data and not omits_rings:
            text = "misclassified (all features)" if self.projection.drops_features else "misclassified"
            entries.append(
                build_legend_entry(
                    build_ring_markers(np.empty((0, 2)), 1, self.style), text, self.style, "rings"
                )
            )
        return entries

    def build_captions(self) -> list[Caption]:
        captions = build_rule_captions(self.model.spec)
        if self.projection.shown_data:
            captions += build_jitter_captions(self.projection.jitter, self.scene.features)
        if self.scene.has_sample and self.view.estimate:
            captions.append(
                Caption(
                    self.annotations.estimate_error or "Integrating the error of the estimate…", "boundaries"
                )
            )
        return captions

    @property
    def analysis_key(self) -> Hashable:
        projection, scene = self.projection, self.scene
        estimate = (
            (scene.data, scene.fit.estimator, scene.case) if scene.has_sample and self.view.estimate else None
        )
        if not (projection.shown_data or projection.drops_features or estimate):
            return None
        return (
            self.model,
            projection.shown_data,
            projection.drops_features and projection.directions,
            estimate,
            scene.fit.state,
        )

    @property
    def is_analysis_quick(self) -> bool:
        data, scene = self.projection.shown_data, self.scene
        if not data or (scene.has_sample and self.view.estimate and len(scene.classes) > 2):
            return False
        return len(data) * len(scene.classes) * (len(scene.features) + 8) ** 2 < 3_000_000

    def iterate_analysis(self, progress: Progress) -> Iterator[PlotAnnotations]:
        projection, rows, comparison = self.projection, None, ""
        if data := projection.shown_data:
            rows = _find_misclassified_rows(self.model, data.values, data.labels, progress)
            if projection.drops_features:
                values = projection.project_rows(data)
                count = len(
                    _find_misclassified_rows(projection.projected_classifier, values, data.labels, progress)
                )
                noun = "training error" if self.scene.has_training_rows else "error"
                comparison = f"{format_count(count, noun)} here, {len(rows):,} with all"
        elif projection.drops_features:
            marginal, full = (
                model.error(progress=progress) for model in (projection.projected_classifier, self.model)
            )
            basis, uncertainty = (
                "model-implied" if self.scene.is_estimate else "true",
                (f" ± {full.uncertainty:.2%}" if full.is_sampled else ""),
            )
            comparison = f"{basis} error {marginal.value:.2%} here, {full.value:.2%}{uncertainty} with all"
        shows_estimate = self.scene.has_sample and self.view.estimate
        yield PlotAnnotations(
            rows, comparison, format_estimate_error(self.scene, progress) if shows_estimate else ""
        )

    def describe_position(self, viewport: Viewport, pixel: Floats) -> str:
        """Return the coordinates of `pixel` (2,), and the action whose region is drawn there."""
        projection, point = self.projection, viewport.to_data(pixel)
        coordinates = viewport.snap_to_grid(point)[: len(projection.axes)]
        action = projection.projected_classifier.get_rule().select_actions(
            projection.slice.lift_point(point)[None]
        )[0]
        text = ", ".join(format_number(value, 15) for value in coordinates)
        return f"({text}): {self.model.action_names[action]}"

    def describe_nearest_row(self, viewport: Viewport, pixel: Floats, radius: float) -> str | None:
        """Return the line number, label and decision of the nearest row within `radius` of
        `pixel`, if any.
        """
        data = self.projection.shown_data
        if (
            not data
            or "data" not in self.view.layers
            or (row := find_nearest_row(self.projection, data, viewport, pixel, radius)) is None
        ):
            return None
        names, label, action = (
            self.model.action_names,
            data.labels[row],
            self.model.predict_indices(data.values[row])[0],
        )
        decision = (
            f", classified as {names[action]}" if action != label and "answers" in self.visible_layers else ""
        )
        rows = get_rows(self.scene)
        return f"{rows.format_name(rows.fit_indices[row])}: {names[label]}{decision}"


def build_rule_captions(spec: RuleSpec) -> list[Caption]:
    """Return a sentence for each way in which `spec` differs from the Bayes rule with 0–1 costs."""
    texts = []
    if spec.operating_point:
        texts.append(f"Operating point: {spec.operating_point.title}.")
    elif spec.costs is not None and (spec.family.uses_priors or spec.has_threshold):
        texts.append("Regions show least risk under the costs, not the likeliest class.")
    if spec.reject_cost is not None:
        texts.append(f"Rejecting costs {spec.reject_cost:g}.")
    if spec.name != "bayes":
        texts.append(f"Rule: {RULE_TITLES[spec.name]}.")
    return [Caption(text, "answers") for text in texts]


def _find_misclassified_rows(model: Classifier, values: Floats, labels: Array, progress: Progress) -> Indices:
    actions = select_actions_in_batches(model.get_rule(), values, progress)
    return np.flatnonzero((actions != labels) & (actions < len(model.names)))
