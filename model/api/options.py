"""The options that override a scene. Each takes a Python value, or its text on the command line."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypedDict, Unpack

import numpy as np

from ..arrays import Floats, as_finite_array
from ..document import edits
from ..document.fitting import needs_retuning, refit_scene
from ..document.sampling import sample_scene, update_sample
from ..document.scene import Scene
from ..errors import InputError
from ..formatting import format_count, format_list, quote_text
from ..io.literals.matrix_literals import parse_matrix
from ..io.literals.number_literals import parse_number
from ..named_inputs import order_by_class
from ..progress import Progress, ignore_progress
from ..rules.families import parse_rule_name
from ..rules.spec import RuleSpec, build_operating_point, validate_costs
from ..stats.cases import parse_case
from ..validation import find_name


class DecisionOptions(TypedDict, total=False):
    """docs/command-line.md describes them. None leaves a setting as it is."""

    rule: str | None
    priors: Any
    costs: Any
    positive: object
    alpha: float | str | None
    minimax: bool
    threshold: float | str | None
    reject_cost: float | str | None


class SceneOptions(DecisionOptions, total=False):
    case: str | int | None
    sample: int | None
    seed: int


def check_option_names(options: Mapping[str, object], *kinds: Any) -> None:
    """Raise InputError if `options` has a key that none of the TypedDicts `kinds` has."""
    allowed = [name for kind in kinds for name in kind.__annotations__]
    if unknown := [name for name in options if name not in allowed]:
        raise InputError(f"There is no option {quote_text(unknown[0])}. Use one of: {', '.join(allowed)}.")


def select_keys(options: Mapping[str, Any], *kinds: Any) -> dict[str, Any]:
    """Return those of `options` that are keys of the TypedDicts `kinds`."""
    return {name: options[name] for kind in kinds for name in kind.__annotations__ if name in options}


def convert_matrix(value: Any, name: str, *, allows_missing: bool = False) -> Floats:
    """Return the option `name` as a 2-D array. With `allows_missing`, "?" in a text becomes NaN."""
    if not isinstance(value, str):
        return np.atleast_2d(as_finite_array(value, name))
    try:
        return parse_matrix(value, allows_missing=allows_missing)
    except InputError as error:
        raise error.with_context(f"--{name.replace('_', '-')}") from None


def convert_number(value: float | str | None, name: str) -> float | None:
    """Return the option `name` as a number."""
    try:
        return None if value is None else parse_number(str(value))
    except InputError as error:
        raise error.with_context(f"--{name.replace('_', '-')}") from None


def _parse_priors(text: str, names: tuple[str, ...]) -> list[float | None]:
    if "=" not in text:
        return (
            [None] * len(names) if text.strip().lower() == "equal" else [*parse_matrix(text).ravel().tolist()]
        )
    priors: list[float | None] = [None] * len(names)
    for entry in text.split(","):
        name, _, value = entry.rpartition("=")
        if not name:
            raise InputError(f"{quote_text(entry)} has no class name. Write every entry as NAME=P.")
        if priors[index := find_name(name, names, "class")] is not None:
            raise InputError(f"Class {quote_text(names[index])} is given twice. Keep one entry.")
        priors[index] = parse_number(value)
    return priors


def convert_priors(value: Any, names: tuple[str, ...]) -> list[float | None]:
    """Return a prior for each of the classes `names`. One that a text or dictionary omits gets None."""
    priors: list[float | None]
    try:
        if isinstance(value, str):
            priors = _parse_priors(value, names)
        elif isinstance(value, dict):
            given = {find_name(str(key), names, "class"): prior for key, prior in value.items()}
            priors = [convert_number(given.get(index), "priors") for index in range(len(names))]
        else:
            priors = [*as_finite_array(order_by_class(value, names, "The list"), "The list").ravel().tolist()]
        if len(priors) != len(names):
            raise InputError(
                f"{format_count(len(priors), 'prior')} for {len(names)} classes. "
                f"Give one for each of: {format_list(names)}."
            )
    except InputError as error:
        raise (error.with_context("--priors") if isinstance(value, str) else error) from None
    return priors


def override_rule(rule: RuleSpec, names: tuple[str, ...], options: DecisionOptions) -> RuleSpec:
    """Return `rule`, for the classes `names`, with every one of `options` but the priors."""
    if (name := options.get("rule")) is not None:
        rule = replace(rule, name=parse_rule_name(name))
    if (costs := options.get("costs")) is not None:
        rule = rule.with_costs(
            validate_costs(convert_matrix(costs, "costs") if isinstance(costs, str) else costs, names)
        )
    if (positive := options.get("positive")) is not None:
        rule = rule.with_positive_class(str(positive), names)
    alpha = convert_number(options.get("alpha"), "alpha")
    threshold = convert_number(options.get("threshold"), "threshold")
    if point := build_operating_point(alpha, options.get("minimax", False), threshold):
        rule = replace(rule, operating_point=point)
    if (reject_cost := convert_number(options.get("reject_cost"), "reject_cost")) is not None:
        rule = replace(rule, reject_cost=reject_cost)
    rule.check_applicable(len(names))
    return rule


def apply_options(
    scene: Scene, progress: Progress = ignore_progress, **options: Unpack[SceneOptions]
) -> Scene:
    """Return `scene` with `options`. Settings that were tuned under other ones are tuned again."""
    check_option_names(options, SceneOptions)
    edited = scene
    if (case := options.get("case")) is not None:
        edited = edits.set_case(edited, parse_case(case))
    if (priors := options.get("priors")) is not None:
        edited = edits.set_priors(edited, convert_priors(priors, scene.names))
    edited = edits.set_rule(edited, override_rule(scene.rule, scene.names, options))
    edited = update_sample(scene, edited)
    if needs_retuning(scene, edited):
        edited = refit_scene(edited, None, progress)
    if (row_count := options.get("sample")) is not None:
        edited = sample_scene(edited, [row_count] * len(scene.classes), options.get("seed", 0))
        edited = replace(edited, view=replace(edited.view, estimate=True))
    return edited
