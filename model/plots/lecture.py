"""The built-in lecture: the pages of resources/lecture.toml, made from the examples."""

import tomllib
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..document.scene import Scene
from ..io.scenes.decks import Deck, Slide, make_file_name, save_new_deck
from ..io.scenes.examples import load_example
from ..plotting.projection import Projection


def _build_page(
    title: str, note: str, example: str = "case1", question: str = "", zoom_out: float = 0, **view: Any
) -> Scene:
    """Return `example` with the texts and the `view` settings. `zoom_out` is a factor of the spans."""
    scene = load_example(example)
    view = {"plot": "regions", "beside": None, **view, "panels": frozenset(view.get("panels", ()))}
    scene = replace(
        scene, title=title, note=note.strip(), question=question, view=replace(scene.view, **view)
    )
    if zoom_out and (limits := Projection(scene, scene.view).fit_view().limits):
        limits = limits.scale_spans(zoom_out, zoom_out)
        return replace(scene, points=(), view=replace(scene.view, limits=limits, point=None))
    return scene


def build_lecture() -> Deck:
    """Return the discriminant, the five cases, the numerical example and the conclusions."""
    pages = tomllib.loads(files("quadrica.resources").joinpath("lecture.toml").read_text("utf-8"))["pages"]
    return Deck(tuple(Slide(page["title"], _build_page(**page)) for page in pages))


def copy_lecture(directory: Path) -> None:
    """Write the built-in lecture to `directory`, as a deck that can be edited."""
    scenes = [slide.scene for slide in build_lecture().slides]
    save_new_deck({make_file_name(number, scene): scene for number, scene in enumerate(scenes, 1)}, directory)
