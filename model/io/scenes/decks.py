"""Decks: directories of scene files, in natural name order unless an order file gives another."""

import math
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from ...document.scene import Scene
from ...errors import InputError
from ...limits import MAX_DECK_BYTES, MAX_DECK_SCENES, check_limit
from ...progress import Progress, ignore_progress
from ..files import open_atomic, read_bytes
from .scene_file import load, save_scene, serialise_scene

ORDER_FILE_NAME = "quadrica-deck.txt"
"""It has the name of a scene file on each line."""
REMOVED_DIRECTORY_NAME = "removed"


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


def _make_unused_path(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(item for item in chain([path], names) if not os.path.lexists(item))


def make_file_name(number: int, scene: Scene) -> str:
    """Return the name of the file of `scene` as page `number` of a deck."""
    title = re.sub(r"\$.*?\$", "", scene.title.lower())
    words = "-".join(re.findall(r"\w+", title))[:40].rstrip("-") or "scene"
    return f"{number:02}-{words}.json"


def _list_paths_before_adding(directory: Path) -> list[Path]:
    paths = list_scene_paths(directory)
    check_limit(len(paths) + 1, MAX_DECK_SCENES, "scenes in a deck", "Start another deck.")
    return paths


def append_scene(
    directory: Path, scene: Scene, progress: Progress = ignore_progress, *, source_paths: Iterable[Path] = ()
) -> Path:
    """Save `scene` as the last of the deck in `directory`, and return its path.

    `source_paths` is as in `save_scene`.
    """
    paths = _list_paths_before_adding(directory)
    numbers = [int(match[0]) for path in paths if (match := re.match("[0-9]{1,3}(?![0-9])", path.name))]
    path = _make_unused_path(directory / make_file_name(max([len(paths), *numbers]) + 1, scene))
    save_scene(scene, path, progress, source_paths=source_paths)
    if list_scene_paths(directory)[-1] != path:
        save_order(directory, [*paths, path])
    return path


def _copy_file(path: Path, directory: Path) -> Path:
    with open_atomic(copy := _make_unused_path(directory / path.name), [path]) as file:
        file.write(read_bytes(path))
    return copy


def duplicate_scene(path: Path) -> Path:
    """Put a copy of the file `path` after it in its deck, and return the path of the copy."""
    paths, copy = _list_paths_before_adding(path.parent), _copy_file(path, path.parent)
    paths.insert(paths.index(path) + 1, copy)
    save_order(path.parent, paths)
    return copy


def remove_scene(path: Path, *, keeps_file: bool = False) -> Path:
    """Move the file `path` among the removed scenes of its deck, or only copy it. Return the new path."""
    directory = path.parent / REMOVED_DIRECTORY_NAME
    try:
        directory.mkdir(exist_ok=True)
        return (
            _copy_file(path, directory)
            if keeps_file
            else path.rename(_make_unused_path(directory / path.name))
        )
    except OSError as error:
        raise InputError(
            f"Cannot move {path.name} to {directory}: {error.strerror}. Check that both can be written."
        ) from None


def check_deck_directory(directory: Path) -> None:
    """Raise InputError if `directory` holds scenes, which a new deck would replace or be mixed with."""
    if directory.exists() and (paths := list_scene_paths(directory)):
        raise InputError(
            f"{directory} already holds scenes, such as {paths[0].name}. Choose a new or empty directory."
        )


def save_new_deck(scenes: Mapping[str, Scene], directory: Path, progress: Progress = ignore_progress) -> None:
    """Write all `scenes`, by file name, to `directory`, which is created if necessary, or none of them."""
    check_deck_directory(directory)
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with ExitStack() as rollback:
            for index, (name, scene) in enumerate(scenes.items()):
                progress(index / len(scenes))
                with (path := directory / name).open("xb") as file:
                    rollback.callback(path.unlink)
                    file.write(serialise_scene(scene))
            rollback.pop_all()
    except OSError as error:
        raise InputError(
            f"Cannot write {error.filename or directory}: {error.strerror}. Choose another directory."
        ) from None
