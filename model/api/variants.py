"""`make_variants`: hand-solvable variants of an exercise."""

from ..document.scene import Scene
from ..variants.deck import save_variants
from ..variants.search import generate_variants
from .scenes import FilePath, SceneLike, convert_path, resolve_scene


def make_variants(
    scene: SceneLike,
    count: int,
    seed: int = 0,
    *,
    output_directory: FilePath | None = None,
) -> list[Scene]:
    """Return `count` distinct problems of the same kind as `scene`, with small numbers.

    The same `seed` gives the same variants. With `output_directory`, which must hold no scenes, they are
    also written there as a deck.
    """
    variants = generate_variants(resolve_scene(scene), count, seed)
    if output_directory is not None:
        save_variants(variants, convert_path(output_directory, "output_directory"))
    return variants
