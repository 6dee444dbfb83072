"""Writing variants as a deck."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from ..document.scene import Scene
from ..errors import InputError
from ..io.scenes.decks import list_scene_paths
from ..io.scenes.scene_file import serialise_scene
from ..progress import Progress, ignore_progress


def check_deck_directory(directory: Path) -> None:
    """Raise InputError if `directory` holds scenes, which would be replaced or mixed with the variants."""
    if directory.exists() and (paths := list_scene_paths(directory)):
        raise InputError(
            f"{directory} already holds scenes, such as {paths[0].name}. Choose a new or empty directory."
        )


def save_variants(variants: Sequence[Scene], directory: Path, progress: Progress = ignore_progress) -> None:
    """Write all `variants` to new files in `directory`, which is created if necessary, or none of them."""
    check_deck_directory(directory)
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with ExitStack() as rollback:
            for index, variant in enumerate(variants):
                progress(index / len(variants))
                path = directory / f"variant-{index + 1:03}.json"
                with path.open("xb") as file:
                    rollback.callback(path.unlink)
                    file.write(serialise_scene(variant))
            rollback.pop_all()
    except OSError as error:
        raise InputError(
            f"Cannot write {error.filename or directory}: {error.strerror}. Choose another directory."
        ) from None
