"""`quadrica examples`: list the built-in scenes."""

from argparse import Namespace

from ..io.scenes.examples import EXAMPLES, load_example


def run_command(arguments: Namespace) -> None:
    """Print the name, title and note of each example."""
    for name in EXAMPLES:
        scene = load_example(name)
        print(f"{name:21}{scene.title}. {scene.note}")
