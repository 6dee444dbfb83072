"""The decision regions in a plane: two features, a slice, a marginal or the Fisher plane."""

import numpy as np

from ..arrays import Floats
from ..document.assumed_covariance import has_assumed_covariance
from ..document.point_names import format_point_name
from ..formatting import format_list
from ..geometry.ellipses import compute_mass_within
from ..geometry.projection import compute_separation_shares
from ..geometry.regions import Regions
from ..geometry.viewport import ViewLimits, Viewport
from ..plotting.artists import Artist
from ..plotting.legend import LegendEntry, build_legend_entry
from ..plotting.plot import Caption
from .feature_space import FeatureSpacePlot
from .layers.direction import DirectionLayer, find_shown_projection
from .layers.ellipses import (
    RADII,
    build_distance_contours,
    build_ellipses,
    build_euclidean_contour,
    build_mahalanobis_contour,
)
lazy from .layers.loadings import build_loadings, get_loading_line
lazy from .layers.shading import (
    CONTOUR_LEVELS,
    build_density_shading,
    build_posterior_shading,
    build_ramp_entry,
)


class RegionsPlot(FeatureSpacePlot):
    """Regions with the classes' ellipses."""

    @property
    def axis_names(self) -> tuple[str, str]:
        if not self.projection.is_editable:
            shares = compute_separation_shares(self.model.classes, np.array(self.projection.directions))
            return f"Fisher direction 1 ({shares[0]:.1%})", f"Fisher direction 2 ({shares[1]:.1%})"
        first, second = self.projection.axes
        return self.scene.features[first], self.scene.features[second]

    def get_limits(self, aspect: float) -> ViewLimits:
        if not self.projection.fit_view().equal_axes:
            return self.fitted_limits
        return self.fitted_limits.widen_to_aspect(aspect)

    def locate_axis_ends(self, class_index: int, semi_axes: Floats) -> Floats:
        return np.asarray(np.vstack([semi_axes, -semi_axes]) * RADII[-1] + self.mean_positions[class_index])

    def build_fills(self, regions: Regions, viewport: Viewport) -> list[Artist]:
        model, plane, colours = (
            self.projection.projected_classifier,
            self.projection.slice,
            self.action_colours[:-1],
        )
        if self.view.shade == "posterior":
            return build_posterior_shading(regions, model, plane, viewport, colours, self.style)
        if self.view.shade == "density":
            return build_density_shading(model, plane, viewport, colours, self.style, self.is_draft)
        return super().build_fills(regions, viewport)

    def build_class_artists(self, viewport: Viewport) -> list[Artist]:
        has_contours = self.view.shade == "density" and "regions" in self.view.layers
        return [] if has_contours else build_ellipses(self.projection, viewport, self.style)

    def build_point_artists(self, viewport: Viewport) -> list[Artist]:
        artists = super().build_point_artists(viewport)
        if self.view.distances and self.view.point is not None:
            return build_distance_contours(self.projection, self.view.point, viewport, self.style) + artists
        return artists

    @property
    def _shows_loadings(self) -> bool:
        return (
            self.projection.kind == "fisher" and self.scene.is_estimate and "legend" in self.view.layers
        ) and not has_assumed_covariance(self.scene)

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        artists = super().build_artists(viewport)
        if projected := find_shown_projection(self.scene, self.view):
            artists += DirectionLayer(self.scene, self.view, projected, viewport).build_artists(self.style)
        shows_loadings = self._shows_loadings and self.style.has_notes
        return artists + build_loadings(self.projection, viewport, self.style) if shows_loadings else artists

    def build_legend(self) -> list[LegendEntry]:
        entries, style, action_count = super().build_legend(), self.style, len(self.model.action_names)
        if self.view.shade == "posterior":
            entries.insert(
                action_count, build_ramp_entry(f"posterior, 1/{len(self.scene.classes)} to 1", style)
            )
        elif self.view.shade == "density":
            entries.insert(action_count, build_ramp_entry("prior × density, 0 to its peak", style))
        if self._shows_loadings:
            entries.append(build_legend_entry(get_loading_line(style), "largest loadings", style))
        if self.view.distances:
            for build, name in (
                (build_euclidean_contour, "Euclidean"),
                (build_mahalanobis_contour, "Mahalanobis"),
            ):
                entries.append(
                    build_legend_entry(
                        build([], style.muted_colour, style), f"{name} distance", style, "points"
                    )
                )
        return entries

    def _build_projection_captions(self) -> list[Caption]:
        projection, features = self.projection, self.scene.features
        if projection.drops_features:
            subject = "Marginal on 2" if projection.is_editable else "Fisher plane"
            errors = self.annotations.marginal_errors or "counting the errors here and with all…"
            subject += f" of {len(features)} features"
            if self.view.hides_answers:  # the hidden part still reserves its space
                return [Caption(f"{subject}."), Caption(f"{errors}.", "answers")]
            return [Caption(f"{subject}: {errors}.")]
        if not projection.is_slice:
            return []
        hidden = [index for index in range(len(features)) if index not in projection.axes]
        index = self.view.point
        is_on_point = index is not None and None not in self.scene.points[index]
        point = (
            f" through {format_point_name(self.scene, index)}" if index is not None and is_on_point else ""
        )
        captions = [
            Caption(f"Slice{point} at {projection.format_slice(hidden)}. Hollow marks lie off the plane.")
        ]
        if self.scene.data:
            captions.append(Caption("Rows are shown only on a marginal or the Fisher plane.", "data"))
        return captions

    def build_captions(self) -> list[Caption]:
        if self.view.shade == "density":
            levels = format_list(f"{level:.0%}" for level in CONTOUR_LEVELS)
            caption = Caption(f"Contours at {levels} of the peak.", "regions")
        else:
            masses = " and ".join(f"{compute_mass_within(radius, 2):.0%}" for radius in RADII)
            remark = "are projections, and " if len(self.scene.features) > 2 else ""
            caption = Caption(f"Ellipses {remark}hold {masses} of each class.", "ellipses")
        captions = [*self._build_projection_captions(), *super().build_captions(), caption]
        if find_shown_projection(self.scene, self.view):
            captions.append(Caption("Dashed: w's threshold.", "boundaries"))
        return captions
