"""Whole reports, assembled from the other modules of this package."""

lazy from concurrent.futures import ThreadPoolExecutor

from ..analysis.validation import cross_validate_scene
from ..classifier import Classifier
from ..document.fitting import cross_validate_case
from ..document.scene import Scene
from ..progress import Progress, ignore_progress
from ..stats.cases import CASES
from .blocks import Block, Paragraph, make_heading
from .estimation import describe_estimate, describe_estimation_steps
from .performance import describe_performance, iterate_performance
from .study.data_errors import (
    describe_case_comparison,
    describe_class_rates,
    describe_data_errors,
    describe_validation,
)
from .study.held_out import describe_held_out_rows
from .study.statistics import describe_analysis, describe_collinear_features, has_analysis
from .working.coefficient_digits import use_coefficient_digits
from .working.discriminants import describe_discriminants, describe_parameters, describe_simplifications
from .working.equations import (
    MAX_EXPANDED_FEATURES,
    describe_boundary,
    describe_derivation,
    describe_intervals,
    describe_reject_region,
    list_pairs,
)
from .working.quantities import describe_eigensystems, describe_separation
from .working.solution import describe_solution

MAX_DETAILED_CLASSES = 6
"""With more classes, a report leaves `describe_details` to the window and to JSON."""


def describe_boundaries(scene: Scene, progress: Progress = ignore_progress) -> list[Block]:
    """Return the equation of every boundary, and the discriminants."""
    model = scene.classifier
    with use_coefficient_digits(scene):
        blocks = [Paragraph("Boundaries", "verdict"), *describe_intervals(model), make_heading("Each pair")]
        pairs = list_pairs(len(scene.classes))
        for index, pair in enumerate(pairs):
            progress(index / len(pairs))
            blocks += describe_boundary(model, pair)
        return [
            *blocks,
            *describe_reject_region(model),
            *describe_simplifications(scene),
            *describe_discriminants(scene),
        ]


def describe_details(model: Classifier, pairs: list[tuple[int, int]], brief: bool = False) -> list[Block]:
    """Return the derivation and the separation of each of `pairs`, and then the eigensystems."""
    blocks = [
        block
        for pair in pairs
        for block in (*describe_derivation(model, pair), *describe_separation(model, pair, brief))
    ]
    return [*blocks, *describe_eigensystems(model, brief)]


def describe_working(scene: Scene) -> list[Block]:
    """Return the estimation steps, and `describe_details` for the pairs among the first classes."""
    pairs = list_pairs(min(len(scene.classes), MAX_DETAILED_CLASSES))
    return [*describe_estimation_steps(scene), *describe_details(scene.classifier, pairs)]


def describe_errors(scene: Scene, progress: Progress = ignore_progress) -> list[Block]:
    """Return the integrated errors, after those counted on the rows if the classes were fitted to them."""
    counted = describe_data_errors(scene, progress) if scene.is_estimate else []
    *_, performance = iterate_performance(scene.classifier, progress)
    return [
        *describe_held_out_rows(scene, progress),
        *counted,
        *describe_estimate(scene, progress),
        *describe_performance(performance),
    ]


def build_scene_report(scene: Scene, progress: Progress = ignore_progress) -> list[Block]:
    """Return the parameters, boundaries, errors and worked solutions of `scene`."""
    solutions = (block for index in range(len(scene.points)) for block in describe_solution(scene, index))
    is_exercise = len(scene.classes) <= MAX_DETAILED_CLASSES and len(scene.features) <= MAX_EXPANDED_FEATURES
    details = describe_details(scene.classifier, list_pairs(len(scene.classes))) if is_exercise else []
    parameters, errors = (
        [*describe_parameters(scene), *describe_estimation_steps(scene)],
        describe_errors(scene, progress),
    )
    errors += describe_analysis(scene) if has_analysis(scene) else []
    first, last = (errors, []) if scene.is_estimate else ([], errors)
    return [*first, *parameters, *describe_boundaries(scene), *details, *last, *solutions]


def describe_fit_errors(
    scene: Scene, progress: Progress = ignore_progress, *, is_full: bool = True
) -> list[Block]:
    """Return the validation of a fitted `scene`, and the comparison of all six cases.

    After a choice from the data there is no comparison, since leave-one-out would flatter every case.
    """
    others = [] if scene.automatic else [case for case in CASES if case != scene.case]
    with ThreadPoolExecutor(2) as pool:
        own = pool.submit(cross_validate_scene, scene, progress)
        validations = dict(
            zip(others, pool.map(lambda case: cross_validate_case(scene, case, progress), others))
        )
    validation = validations[scene.case] = own.result()
    assert validation is not None
    return [
        *describe_held_out_rows(scene, is_full=is_full),
        *describe_validation(scene, validation),
        *(describe_class_rates(scene, validation) if is_full and len(scene.names) > 2 else []),
        *(describe_case_comparison(scene, validations) if others else []),
    ]


def describe_row_errors(scene: Scene, progress: Progress = ignore_progress) -> list[Block]:
    """Return every error that can be counted on the test rows and the other rows of `scene`."""
    if scene.fitted == "yes":
        return describe_fit_errors(scene, progress)
    return [*describe_held_out_rows(scene, progress), *describe_data_errors(scene, progress)]


def build_fit_report(scene: Scene, is_full: bool = True) -> list[Block]:
    """Return the errors of a fitted `scene` and, if `is_full`, its analysis and parameters.

    The parameters of an exercise with a handful of rows are always included.
    """
    steps = describe_estimation_steps(scene)
    return [
        *describe_fit_errors(scene, is_full=is_full),
        *(describe_analysis(scene) if is_full else describe_collinear_features(scene)),
        *(describe_parameters(scene) if is_full or steps else []),
        *steps,
    ]
