"""The text of an exercise sheet and of its key."""

from ..analysis.pairs import list_pairs
from ..document.assumed_covariance import check_covariance_known
from ..document.point_names import format_point_name
from ..document.scene import Scene
from ..errors import InputError
from ..formatting import format_list
from ..limits import check_limit
from ..progress import Progress, ignore_progress
from .blocks import Block, Math, Paragraph, Variable, make_heading, typeset_number
from .notation import get_covariance_symbol
from .operating_point import describe_operating_point
from .performance import describe_rule_error
from .report import MAX_DETAILED_CLASSES
from .user_text import split_paragraphs
from .working.coefficient_digits import use_coefficient_digits
from .working.discriminant_terms import compute_threshold
from .working.discriminants import describe_discriminants
from .working.equations import (
    MAX_EXPANDED_FEATURES,
    describe_boundary,
    describe_intervals,
    describe_reject_region,
)
from .working.error_steps import describe_error_working
from .working.givens import describe_givens
from .working.solution import describe_solution, format_verdict

MAX_WORKED_POINTS = 2
"""A key has only the decision for each further test point."""
MAX_POINTS = 26


def check_exercise(scene: Scene) -> None:
    """Raise InputError unless a sheet can state every given of `scene`."""
    remedy = "Export it as a hand-out instead."
    if scene.view.is_text_page:
        raise InputError(f"A page of text alone is no exercise. {remedy}")
    check_limit(len(scene.classes), MAX_DETAILED_CLASSES, "classes in an exercise", remedy)
    check_limit(len(scene.features), MAX_EXPANDED_FEATURES, "features in an exercise", remedy)
    check_limit(len(scene.points), MAX_POINTS, "test points in an exercise", remedy)
    check_covariance_known(scene, "An exercise")


def describe_problem(scene: Scene) -> list[Block]:
    """Return every given of `scene`."""
    names = [part for name in scene.features for part in (", ", Variable(name))][1:]
    is_scalar = len(scene.features) == 1
    introduction = (
        "In each class, the feature " if is_scalar else "In each class, the features ",
        *names,
        " is Gaussian with mean " if is_scalar else " are jointly Gaussian with mean ",
        Math("μ"),
        " and variance " if is_scalar else " and covariance ",
        Math(get_covariance_symbol(scene.classifier)),
        ". The prior probability of the class is ",
        Math("P"),
        ".",
    )
    return [Paragraph(introduction), *describe_givens(scene)]


def list_default_questions(scene: Scene) -> list[Block]:
    """Return a question for each part of the key that can be found by hand."""
    questions = ["Write down the discriminant function of each class."]
    model, point = scene.classifier, scene.rule.operating_point
    if point and point.criterion != "minimax" and scene.covariances.is_shared:
        questions.append("Find the threshold that meets the operating point.")
    elif scene.rule.has_threshold:  # it takes a numerical search
        questions[0] += f" Take the threshold t = {typeset_number(compute_threshold(model))} as given."
    if not model.get_pair_rule().has_quadric_boundaries:  # the boundaries have no closed form
        questions.append("Write down the expected cost of each decision.")
    elif len(scene.features) == 1:
        questions += [
            "Find the interval in which the rule makes each decision.",
            "Sketch prior × density for each class, and mark the intervals.",
        ]
    else:
        subject = "the classes" if len(scene.classes) == 2 else "each pair of classes"
        questions.append(f"Find the equation of the boundary between {subject}, and name its shape.")
    if len(scene.features) == 2:
        shapes = "decision regions" if model.get_pair_rule().has_quadric_boundaries else "density contours"
        questions.append(f"Sketch the means and the {shapes}.")
    if names := [format_point_name(scene, index) for index in range(len(scene.points))]:
        questions.append(
            f"Classify {format_list(names)}, and give the posterior probability of the decision."
        )
    first, *others = (covariance.matrix for covariance in scene.covariances)
    if len(scene.features) == 1 or (len(others) == 1 and (first == others[0]).all()):  # it has a closed form
        questions.append(f"Find the probability of error{' and the risk' if scene.rule.has_costs else ''}.")
    return [Paragraph(question) for question in questions]


def _describe_error(scene: Scene, progress: Progress) -> list[Block]:
    """Return the error of the scene's rule alone, since a key has no room for the other rules."""
    model = scene.classifier
    rate = model.error(model.rule, progress)
    return [
        *describe_rule_error(model, rate),
        *describe_error_working(scene),
        *(describe_operating_point(model, rate, 6) if scene.rule.operating_point else []),
    ]


def describe_key(scene: Scene, progress: Progress = ignore_progress) -> list[Block]:
    """Return the worked solution: discriminants, boundaries, test points and error."""
    model = scene.classifier
    with use_coefficient_digits(scene):
        blocks = [
            *describe_discriminants(scene),
            Paragraph("Boundaries", "verdict"),
            *describe_intervals(model),
        ]
        for pair in list_pairs(len(scene.classes)):
            blocks += describe_boundary(model, pair)
        blocks += describe_reject_region(model)
    for index in range(len(scene.points)):
        if index < MAX_WORKED_POINTS:
            blocks += describe_solution(
                scene, index, has_matrices=index == 0 or None in scene.points[0] + scene.points[index]
            )
        else:
            blocks.append(Paragraph(format_verdict(scene, index), "strong"))
    blocks += _describe_error(scene, progress)
    return [*blocks, make_heading("Note"), *split_paragraphs(scene.note)] if scene.note else blocks
