"""A solution to hand in: the givens, the figure and the chosen steps."""

from collections.abc import Sequence

from ..analysis.results import Results
from .blocks import Paragraph
from .sections import describe_sections
from .user_text import split_paragraphs
from .working.givens import describe_givens
from .write_up import Item, ReportFigure, WriteUp


def build_solution_page(results: Results, section_names: Sequence[str]) -> WriteUp:
    """Return the question, the givens and the figure of a scene, followed by the sections `section_names`."""
    scene = results.scene
    items: list[Item] = [*split_paragraphs(scene.question)]
    section_names = [name for name in section_names if name != "parameters"]  # they are among the givens
    description = "The decision regions" if scene.view.plot == "regions" else "The classifier"
    items += [Paragraph("Given", "verdict"), *describe_givens(scene), ReportFigure(scene, description)]
    items += describe_sections(results, section_names)
    return WriteUp(scene.title or "Solution", items, is_compact=True)
