"""A solution to hand in: the givens, the figure and the chosen steps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..analysis.results import Results
from ..document.scene import Scene
from .blocks import Paragraph
from .sections import describe_sections
from .user_text import split_paragraphs
from .working.givens import describe_givens
from .write_up import Item, ReportFigure, WriteUp


def _reset_clipping_limits(scene: Scene) -> Scene:
    """Return `scene`, with the default limits if its own clip the 2σ ellipse of a class of two features."""
    model, view = scene.classifier, scene.view
    if view.limits is None or len(scene.features) != 2:
        return scene
    (low, high), axes = np.reshape(view.limits, (2, 2)).T, list(view.axes)
    means, half_widths = model.means[:, axes], 2 * np.sqrt(model.covariances[:, axes, axes])
    is_clipped = ((means - half_widths < low) | (means + half_widths > high)).any()
    return replace(scene, view=replace(view, limits=None)) if is_clipped else scene


def build_solution_page(results: Results, section_names: Sequence[str]) -> WriteUp:
    """Return the question, the givens and the figure of a scene, followed by the sections `section_names`."""
    scene = results.scene
    items: list[Item] = [*split_paragraphs(scene.question)]
    section_names = [name for name in section_names if name != "parameters"]  # they are among the givens
    description = "The decision regions" if scene.view.plot == "regions" else "The classifier"
    figure = ReportFigure(_reset_clipping_limits(scene), description)
    items += [Paragraph("Given", "verdict"), *describe_givens(scene), figure]
    items += describe_sections(results, section_names)
    return WriteUp(scene.title or "Solution", items, is_compact=True)
