"""`quadrica make-variants`: write a deck of hand-solvable variants of a scene."""

from argparse import Namespace

from ..formatting import format_count
from ..io.scenes.decks import check_deck_directory
from ..variants.deck import save_variants
from ..variants.search import generate_variants
from .options import load_scene_argument
from .output import print_notes


def run_command(arguments: Namespace) -> None:
    """Write the variants to the directory `arguments.output`."""
    scene = load_scene_argument(arguments)
    check_deck_directory(arguments.output)
    variants = generate_variants(scene, arguments.count, arguments.seed, arguments.progress)
    save_variants(variants, arguments.output)
    print_notes(f"Wrote {format_count(len(variants), 'variant')} to {arguments.output}.")
    if scene.question and not variants[0].question:
        print_notes("The scene's question was left out, because it quotes numbers that the variants change.")
