"""Writing variants as a deck."""

from collections.abc import Sequence
from pathlib import Path

from ..document.scene import Scene
from ..io.scenes.decks import save_new_deck
from ..progress import Progress, ignore_progress


def save_variants(variants: Sequence[Scene], directory: Path, progress: Progress = ignore_progress) -> None:
    """Write all `variants` to new files in `directory`, which is created if necessary, or none of them."""
    scenes = {f"variant-{number:03}.json": variant for number, variant in enumerate(variants, 1)}
    save_new_deck(scenes, directory, progress)
