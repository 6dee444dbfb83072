"""Decks: directories of scene files, in natural name order."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..document.scene import Scene
from ..errors import InputError
from ..limits import MAX_DECK_BYTES, MAX_DECK_SCENES, check_limit
from ..progress import Progress, ignore_progress
from .files import CLOSE_REMEDY
from .scene_file import load, save_scene

_NUMBER_PREFIX = re.compile(r"^\d+[-_ ]+(?=.+\.)")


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


def list_scene_paths(directory: Path) -> list[Path]:
    """Return the visible .json files in `directory`, with 2 before 10."""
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
    return sorted(paths, key=_get_sort_key)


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


def _undo_moves(moves: Sequence[tuple[Path, Path]]) -> bool:
    """Reverse `moves`, and return whether all succeeded. After a failure, going on could replace a file."""
    try:
        for original, renamed in reversed(moves):
            renamed.rename(original)
    except OSError:
        return False
    return True


def reorder_scenes(paths: Sequence[Path]) -> dict[Path, Path]:
    """Number the files `paths` of one deck in the given order, and map each to its new path.

    No file is replaced, and every file has a visible name at all times. A failure restores the old names.
    """
    width = max(2, len(str(len(paths))))
    targets = {
        path: path.with_name(f"{number:0{width}}-{_NUMBER_PREFIX.sub('', path.name)}")
        for number, path in enumerate(paths, start=1)
    }
    suffix = os.urandom(4).hex()
    staged = {
        path: target.with_stem(f"{target.stem}-{suffix}")
        for path, target in targets.items()
        if path != target
    }
    moves, done = [*staged.items(), *((staged[path], targets[path]) for path in staged)], []
    try:
        for source, target in moves:
            if os.path.lexists(target):
                raise OSError(0, f"{target.name} already exists")
            source.rename(target)
            done.append((source, target))
    except OSError as error:
        state = "The order is unchanged." if _undo_moves(done) else "Some files keep a new name."
        remedy = f"{CLOSE_REMEDY}, or copy" if isinstance(error, PermissionError) else "Copy"
        raise InputError(
            f"Cannot rename {source.name}: {error.strerror}. {state} "
            f"{remedy} the deck to a directory that you may write to."
        ) from None
    return targets


def append_scene(
    directory: Path, scene: Scene, progress: Progress = ignore_progress
) -> tuple[Path, dict[Path, Path]]:
    """Save `scene` as the last of the deck in `directory`.

    Returns its path, and the new path of each file that had to be numbered to come before it.
    """
    paths = list_scene_paths(directory)
    check_limit(len(paths) + 1, MAX_DECK_SCENES, "scenes in a deck", "Start another deck.")
    words = "-".join(re.findall(r"\w+", scene.title.lower()))[:40] or "scene"
    last_number = re.match("[0-9]{1,9}", paths[-1].name) if paths else None
    path = directory / f"{int(last_number[0]) + 1 if last_number else len(paths) + 1:02}-{words}.json"
    while os.path.lexists(path):
        path = path.with_stem(f"{path.stem}-2")
    save_scene(scene, path, progress)
    if not paths or _get_sort_key(paths[-1]) < _get_sort_key(path):
        return path, {}
    renamed = reorder_scenes([*paths, path])
    return renamed.pop(path), renamed
