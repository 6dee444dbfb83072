"""Decks: directories of scene files, in natural name order unless an order file gives another."""

import math
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...document.scene import Scene
from ...errors import InputError
from ...limits import MAX_DECK_BYTES, MAX_DECK_SCENES, check_limit
from ...progress import Progress, ignore_progress
from ..files import open_atomic, read_bytes
from .scene_file import load, save_scene

ORDER_FILE_NAME = "quadrica-deck.txt"
"""It has the name of a scene file on each line."""


@dataclass(frozen=True)
class Slide:
    """A `scene`, the `name` by which messages refer to it, and its file if it has one."""

    name: str
    scene: Scene
    path: Path | None = None


@dataclass(frozen=True)
class Deck:
    """`slides` in order, and a message for each file that was skipped."""

    slides: tuple[Slide, ...]
    problems: tuple[str, ...] = ()


def _get_sort_key(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _is_scene_entry(path: Path) -> bool:
    """Accept a file, or a broken link so that it is reported. Reading a named pipe would block."""
    return path.is_file() or not path.exists()


def _normalise_name(name: str) -> str:
    """Return the file name `name` as one line, in a form that survives a copy to or from macOS."""
    return unicodedata.normalize("NFC", name.rstrip().replace("\n", " "))


def _read_order(directory: Path) -> dict[str, int]:
    """Return the line index of each name in the order file of `directory`."""
    path = directory / ORDER_FILE_NAME
    lines = read_bytes(path).decode("utf-8-sig", "surrogateescape").split("\n") if path.is_file() else []
    return {_normalise_name(line): index for index, line in enumerate(lines)}


def list_scene_paths(directory: Path) -> list[Path]:
    """Return the visible .json files in `directory`: as in its order file, then with 2 before 10."""
    try:
        paths = [
            path
            for path in directory.iterdir()
            if path.suffix.lower() == ".json" and not path.name.startswith(".") and _is_scene_entry(path)
        ]
    except OSError as error:
        raise InputError(
            f"Cannot read {directory}: {error.strerror}. Choose a directory of scenes."
        ) from None
    check_limit(len(paths), MAX_DECK_SCENES, "scenes in a deck", "Divide them between several directories.")
    order = _read_order(directory)
    return sorted(
        paths, key=lambda path: (order.get(_normalise_name(path.name), math.inf), _get_sort_key(path))
    )


def load_deck(directory: Path, progress: Progress = ignore_progress) -> Deck:
    """Read the scenes in `directory`. Raises InputError if none is valid."""
    slides, problems, paths = [], [], list_scene_paths(directory)
    byte_count = sum(path.stat().st_size for path in paths if path.is_file())
    check_limit(
        byte_count, MAX_DECK_BYTES, "bytes in a deck", "Divide it, or save its scenes without their rows."
    )
    for index, path in enumerate(paths):
        progress(index / len(paths))
        try:
            slides.append(Slide(path.name, load(path), path.absolute()))
        except InputError as error:
            problems.append(f"Skipped {error}")
    if not slides:
        cause = f"{directory} holds no valid scene. Save scenes there as .json files."
        raise InputError("\n".join([cause, *problems]))
    return Deck(tuple(slides), tuple(problems))


def save_order(directory: Path, paths: Sequence[Path]) -> None:
    """Make `paths` the order of the deck in `directory`, with one atomic write and no change to any scene."""
    with open_atomic(directory / ORDER_FILE_NAME) as file:
        file.writelines(f"{_normalise_name(path.name)}\n".encode(errors="surrogateescape") for path in paths)


def append_scene(
    directory: Path, scene: Scene, progress: Progress = ignore_progress, *, source_paths: Iterable[Path] = ()
) -> Path:
    """Save `scene` as the last of the deck in `directory`, and return its path.

    `source_paths` is as in `save_scene`.
    """
    paths = list_scene_paths(directory)
    check_limit(len(paths) + 1, MAX_DECK_SCENES, "scenes in a deck", "Start another deck.")
    words = "-".join(re.findall(r"\w+", scene.title.lower()))[:40] or "scene"
    numbers = [int(match[0]) for path in paths if (match := re.match("[0-9]{1,3}(?![0-9])", path.name))]
    path = directory / f"{max([len(paths), *numbers]) + 1:02}-{words}.json"
    while os.path.lexists(path):
        path = path.with_stem(f"{path.stem}-2")
    save_scene(scene, path, progress, source_paths=source_paths)
    if list_scene_paths(directory)[-1] != path:
        save_order(directory, [*paths, path])
    return path
