"""The built-in scenes."""

from contextlib import suppress
from importlib import resources
from pathlib import Path

from ...document.scene import Scene
from ...errors import InputError
from ...formatting import quote_text
from .scene_file import load, parse_scene
lazy from ..files import TABLE_SUFFIXES

EXAMPLE_GROUPS = {
    "The five cases": ("case1", "case2", "case3", "case4", "case5", "numerical"),
    "Kinds of boundary": (
        *("line", "circle", "ellipse", "parabola", "hyperbola", "parallel-lines", "crossing-lines"),
        "no-boundary",
    ),
    "One feature": ("threshold", "two-thresholds"),
    "Three or more features": ("hyperellipsoid", "hypersphere", "quadric"),
    "Priors, rules, costs and data": ("strong-prior", "rules-disagree", "costs", "heights"),
    "Decision theory": (
        "neyman-pearson",
        "minimax",
        "posterior-threshold",
        "likelihood-ratio",
        "reject",
        "missing-feature",
    ),
    "Estimation": ("estimate", "learning-curve", "fisher"),
}
EXAMPLES = tuple(name for names in EXAMPLE_GROUPS.values() for name in names)


def load_example(name: str) -> Scene:
    return parse_scene((resources.files("quadrica.resources.examples") / f"{name}.json").read_text("utf-8"))


def is_scene_file(path: Path) -> bool:
    """Whether a file is a scene rather than a table: by its extension, or else by its opening brace."""
    if path.suffix.lower() == ".json":
        return True
    with suppress(OSError), path.open("rb") as file:
        return file.read(64).lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{")
    return False


def load_scene_or_example(name: str) -> Scene:
    """The scene in a file or, if there is no such file, the example of that name."""
    path = Path(name)
    if name.lower() in EXAMPLES and not path.is_file():
        return load_example(name.lower())
    if not path.suffix and not path.exists():
        raise InputError(
            f"There is no file or example {quote_text(name)}. The examples are: {', '.join(EXAMPLES)}."
        )
    if path.suffix.lower() in TABLE_SUFFIXES and path.is_file() and not is_scene_file(path):
        raise InputError(
            f"{path.name} is a table, but a scene is needed here. "
            "Make one with: quadrica fit TABLE -o scene.json"
        )
    return load(name)
