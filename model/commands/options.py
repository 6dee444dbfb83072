"""The options that several subcommands share."""

from argparse import Namespace
from typing import Any

from ..api.options import SceneOptions, apply_options, select_keys
from ..document.scene import Scene
from ..io.scenes.examples import load_scene_or_example


def select_options(arguments: Namespace, *kinds: Any) -> dict[str, Any]:
    """Return those of `arguments` that are keys of the TypedDicts `kinds`."""
    return select_keys(vars(arguments), *kinds)


def load_scene_argument(arguments: Namespace) -> Scene:
    """Load the SCENE operand, and apply `--case`, the decision options and `--sample`."""
    scene = load_scene_or_example(arguments.scene)
    return apply_options(scene, arguments.progress, **select_options(arguments, SceneOptions))
