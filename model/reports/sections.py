"""The steps of a solution by name, for a report or a page that has only some of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ..analysis.results import Results
from ..document.assumed_covariance import check_covariance_known
from ..errors import InputError
from ..validation import parse_keyword
from .blocks import Block
from .estimation import describe_estimation_steps
from .performance import describe_comparisons, describe_rule_error
from .report import (
    describe_details,
    describe_estimate_errors,
    describe_pair_boundaries,
    describe_point_solutions,
    describe_scene_discriminants,
)
from .working.discriminants import describe_parameters
from .working.error_steps import describe_error_working


@dataclass(frozen=True)
class Section:
    """`describe` returns no blocks for a scene that lacks the section's `requirement`."""

    title: str
    describe: Callable[[Results], list[Block]]
    requirement: str = ""


def _describe_error(results: Results) -> list[Block]:
    return [
        *describe_estimate_errors(results),
        *describe_rule_error(results.model, results.own_error),
        *describe_error_working(results.scene),
    ]


SECTIONS = frozendict(
    parameters=Section("Parameters", lambda results: describe_parameters(results.scene)),
    estimation=Section(
        "Estimates of μ and Σ",
        lambda results: describe_estimation_steps(results.scene),
        "a few training points, as from fit --points",
    ),
    discriminants=Section("Discriminants", lambda results: describe_scene_discriminants(results.scene)),
    boundaries=Section(
        "Boundaries", lambda results: describe_pair_boundaries(results.scene, results.progress)
    ),
    working=Section(
        "Derivations, separation and eigenvalues",
        lambda results: describe_details(results.model, results.pairs),
    ),
    error=Section("Error and risk", _describe_error),
    performance=Section(
        "Other rules, confusion and bounds", lambda results: describe_comparisons(results.performance)
    ),
    solution=Section("Test points, step by step", describe_point_solutions, "a test point, as from --point"),
)


def parse_sections(names: str | Iterable[str]) -> tuple[str, ...]:
    """Return the distinct keys of SECTIONS in `names`, a list or one text with commas."""
    words = [str(word).strip() for word in (names.split(",") if isinstance(names, str) else names)]
    if not any(words):
        raise InputError(f"The list of sections is empty. Use some of: {', '.join(SECTIONS)}.")
    return tuple(dict.fromkeys(parse_keyword(word, SECTIONS, "section") for word in words if word))


def describe_sections(results: Results, names: Sequence[str]) -> list[Block]:
    """Return the sections `names` in that order. Those that do not apply are omitted, unless none applies."""
    check_covariance_known(results.scene, "A report of selected sections")
    blocks = [block for name in names for block in SECTIONS[name].describe(results)]
    if names and not blocks:
        raise InputError(
            f'The section "{names[0]}" needs {SECTIONS[names[0]].requirement}. Or choose another section.'
        )
    return blocks
