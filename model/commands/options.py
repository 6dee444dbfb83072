"""The options that several subcommands share."""

from argparse import Namespace
from dataclasses import replace

from ..arrays import Floats
from ..document import edits
from ..document.sampling import sample_scene, update_sample
from ..document.scene import Scene
from ..errors import InputError
from ..formatting import format_count, format_list, quote_text
from ..io.examples import load_scene_or_example
from ..io.matrix_literals import parse_matrix
from ..io.number_literals import parse_number
from ..rules.families import parse_rule_name
from ..rules.spec import build_operating_point
from ..stats.cases import parse_case
from ..validation import find_name


def parse_matrix_option(text: str, option: str, *, allows_missing: bool = False) -> Floats:
    """Parse the value `text` of `option` as a 2-D array. With `allows_missing`, "?" becomes NaN."""
    try:
        return parse_matrix(text, allows_missing=allows_missing)
    except InputError as error:
        raise error.with_context(option) from None


def _parse_priors(text: str, class_names: tuple[str, ...]) -> list[float | None]:
    """Parse `equal`, `P1,P2,…` or `NAME=P,…`. A class without a prior gets None."""
    priors: list[float | None] = [None] * len(class_names)
    if "=" in text:
        for entry in text.split(","):
            name, _, value = entry.rpartition("=")
            if not name:
                raise InputError(f"{quote_text(entry)} has no class name. Write every entry as NAME=P.")
            index = find_name(name, class_names, "class")
            if priors[index] is not None:
                raise InputError(f"Class {quote_text(class_names[index])} is given twice. Keep one entry.")
            priors[index] = parse_number(value)
    elif text.strip().lower() != "equal":
        priors = [*parse_matrix(text).ravel().tolist()]
        if len(priors) != len(class_names):
            raise InputError(
                f"{format_count(len(priors), 'prior')} for {len(class_names)} classes. "
                f"Give one for each of: {format_list(class_names)}."
            )
    return priors


def _parse_number_option(arguments: Namespace, name: str) -> float | None:
    try:
        return None if (text := getattr(arguments, name)) is None else parse_number(text)
    except InputError as error:
        raise error.with_context(f"--{name.replace('_', '-')}") from None


def apply_decision_options(scene: Scene, arguments: Namespace) -> Scene:
    """Return `scene` with the rule, priors, costs, operating point and reject cost of `arguments`."""
    if arguments.rule is not None:
        scene = replace(scene, rule=parse_rule_name(arguments.rule))
    if arguments.priors is not None:
        try:
            scene = edits.set_priors(scene, _parse_priors(arguments.priors, scene.names))
        except InputError as error:
            raise error.with_context("--priors") from None
    if arguments.costs is not None:
        scene = edits.set_costs(scene, parse_matrix_option(arguments.costs, "--costs"))
    if arguments.positive is not None:
        scene = edits.set_positive_class(scene, find_name(arguments.positive, scene.names, "class"))
    alpha, threshold, reject_cost = (
        _parse_number_option(arguments, name) for name in ("alpha", "threshold", "reject_cost")
    )
    if point := build_operating_point(alpha, arguments.minimax, threshold):
        scene = replace(scene, operating_point=point)
    if reject_cost is not None:
        scene = replace(scene, reject_cost=reject_cost)
    _ = scene.classifier  # validates the combination before any output is written
    return scene


def load_scene_argument(arguments: Namespace) -> Scene:
    """Load the SCENE operand, and apply `--case`, the decision options and `--sample`."""
    return apply_scene_options(load_scene_or_example(arguments.scene), arguments)


def apply_scene_options(scene: Scene, arguments: Namespace) -> Scene:
    """Return `scene` with `--case`, the decision options and `--sample` applied."""
    edited = scene if arguments.case is None else edits.set_case(scene, parse_case(arguments.case))
    scene = update_sample(scene, apply_decision_options(edited, arguments))
    if getattr(arguments, "sample", None) is not None:
        scene = sample_scene(scene, [arguments.sample] * len(scene.classes), arguments.seed)
        scene = replace(scene, view=replace(scene.view, estimate=True))
    return scene
