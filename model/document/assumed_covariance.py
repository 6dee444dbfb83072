"""Scenes of an estimator that keeps only the part of its covariance that determines the posteriors."""

from ..errors import InputError
from .scene import Scene
from .view import View

REMEDY = 'Fit it with store_covariance=True or solver="lsqr".'
ASSUMED_COVARIANCE_NOTE = (
    "The regions and posteriors are those of the estimator, but its svd solver did not keep the whole "
    "covariance. The rest of Σ is assumed, so marginals, distances and the Euclidean rule's error are not "
    f"those of the data. {REMEDY}"
)
DETERMINED_PLOTS = ("regions", "projection", "space", "roc", "risk", "scores")
"""The plots that follow from the posteriors and their distribution."""


def has_assumed_covariance(scene: Scene) -> bool:
    """Test whether `scene` has ASSUMED_COVARIANCE_NOTE, which marks it in a scene file too."""
    return ASSUMED_COVARIANCE_NOTE in scene.note


def check_covariance_known(scene: Scene, subject: str) -> None:
    """Raise InputError if part of the covariance of `scene` is assumed. The message starts with `subject`."""
    if has_assumed_covariance(scene):
        raise InputError(
            f"{subject} needs the whole covariance, and the svd solver of the LinearDiscriminantAnalysis "
            f"kept only part of it. {REMEDY}"
        )


def check_plot_determined(name: str, scene: Scene, view: View) -> None:
    """Raise InputError if the plot `name` of `view` depends on an assumed part of the covariance."""
    if not has_assumed_covariance(scene):
        return
    is_spatial = name in ("regions", "space")
    has_euclidean_rule = "euclidean" in (scene.rule.name, view.compare)
    for subject, is_requested in (
        (f"The {name} plot", name not in DETERMINED_PLOTS),
        ("A marginal projection", is_spatial and view.projection == "marginal"),
        ("A direction other than Fisher's", name == "projection" and view.direction != "fisher"),
        ("Density shading", is_spatial and view.shade == "density"),
        ("An ellipse", is_spatial and ("ellipses" in view.layers or view.distances)),
        ("The Euclidean rule", has_euclidean_rule),
        ("Another covariance case", scene.case != scene.own_covariances.simplest_case),
        ("A sample", scene.has_sample),
    ):
        if is_requested:
            check_covariance_known(scene, subject)
