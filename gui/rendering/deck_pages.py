"""What hand-outs and exercises share: a PDF file with pages for each scene of a deck."""

from collections.abc import Callable
from pathlib import Path

from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.io.scenes.decks import Deck
from quadrica.model.progress import Progress, scale_progress
from quadrica.model.reports.writers.typst import Node


def check_pdf_path(path: Path) -> None:
    """Raise InputError unless `path` names a PDF file."""
    if path.suffix.lower() != ".pdf":
        raise InputError(
            f"A deck has several pages, so it cannot be written to {path.name}. End the name in .pdf."
        )


def convert_slides(
    deck: Deck, convert_scene: Callable[[Scene, Progress], Node], progress: Progress
) -> tuple[list[Node], list[str]]:
    """Return the node of each scene, with its `number` from 1, and a message for each skipped scene."""
    nodes, problems, count = [], list(deck.problems), len(deck.slides)
    for index, slide in enumerate(deck.slides):
        step = scale_progress(progress, 0.9 * index / count, 0.9 * (index + 1) / count)
        step(0)
        try:
            nodes.append({"number": index + 1, **convert_scene(slide.scene, step)})
        except InputError as error:
            problems.append(f"Skipped {slide.name}: {error}")
    if not nodes:
        raise InputError("\n".join(["No scene of the deck can be drawn.", *problems]))
    return nodes, problems
