"""Whole reports, assembled from the other modules of this package."""

from ..analysis.pairs import PairResult, analyse_pair, list_pairs
from ..analysis.results import Results
from ..classifier import Classifier
from ..document.assumed_covariance import REMEDY, check_covariance_known, has_assumed_covariance
from ..document.point_names import format_point_name
from ..document.scene import Scene
from ..progress import Progress, ignore_progress
from .blocks import Block, Paragraph, make_heading
from .estimation import describe_estimate, describe_estimation_steps, describe_point_errors, has_few_points
from .study.statistics import describe_analysis, describe_collinear_features
from .working.discriminants import describe_discriminants, describe_parameters, describe_simplifications
from .working.solution import describe_solution
lazy from .operating_point import describe_operating_point
lazy from .performance import describe_comparisons, describe_rule_error
lazy from .study.case_comparison import describe_case_comparison
lazy from .study.data_errors import describe_class_rates, describe_data_errors
lazy from .study.hand_rule import describe_hand_rule
lazy from .study.held_out import describe_held_out_rows
lazy from .working.coefficient_digits import use_coefficient_digits
lazy from .working.equations import (
    MAX_EXPANDED_FEATURES,
    describe_boundary,
    describe_derivation,
    describe_intervals,
    describe_reject_region,
)
lazy from .working.error_steps import describe_error_working
lazy from .working.quantities import describe_eigensystems, describe_separation

ASSUMED_COVARIANCE_WARNING = Paragraph(
    f"Results that need the whole covariance are omitted. {REMEDY}", "warning"
)
MAX_DETAILED_CLASSES = 6
"""With more classes, a report leaves `describe_details` to the window and to JSON."""


def describe_pair_boundaries(scene: Scene, progress: Progress = ignore_progress) -> list[Block]:
    """Return the equation of every boundary."""
    model = scene.classifier
    with use_coefficient_digits(scene):
        blocks = [Paragraph("Boundaries", "verdict"), *describe_intervals(model)]
        pairs = list_pairs(len(scene.classes))
        blocks += [make_heading("Each pair")] if len(pairs) > 1 else []
        for index, pair in enumerate(pairs):
            progress(index / len(pairs))
            blocks += describe_boundary(model, pair)
        return [*blocks, *describe_reject_region(model)]


def describe_scene_discriminants(scene: Scene) -> list[Block]:
    """Return the simplifications that the case allows, and the discriminants."""
    with use_coefficient_digits(scene):
        return [*describe_simplifications(scene), *describe_discriminants(scene)]


def describe_boundaries(scene: Scene, progress: Progress = ignore_progress) -> list[Block]:
    """Return the equation of every boundary, and the discriminants."""
    return [*describe_pair_boundaries(scene, progress), *describe_scene_discriminants(scene)]


def describe_point_solutions(results: Results) -> list[Block]:
    """Return the worked solution of every test point."""
    return [
        block
        for index, result in enumerate(results.points)
        for block in describe_solution(results.scene, index, result=result)
    ]


def describe_details(model: Classifier, pairs: list[PairResult], brief: bool = False) -> list[Block]:
    """Return the derivation and the separation of each of `pairs`, and then the eigensystems."""
    blocks = [
        block
        for pair in pairs
        for block in (*describe_derivation(model, pair.pair), *describe_separation(model, pair, brief))
    ]
    return [*blocks, *describe_eigensystems(model, brief)]


def describe_working(scene: Scene) -> list[Block]:
    """Return the estimation steps, and `describe_details` for the pairs among the first classes."""
    pairs = [
        analyse_pair(scene.classifier, pair)
        for pair in list_pairs(min(len(scene.classes), MAX_DETAILED_CLASSES))
    ]
    return [*describe_estimation_steps(scene), *describe_details(scene.classifier, pairs)]


def describe_estimate_errors(results: Results) -> list[Block]:
    """Return the errors on the test set, on the rows of a fit, and of the estimate from a sample."""
    if has_few_points(results.scene):
        return describe_point_errors(results)
    return [
        *describe_held_out_rows(results),
        *(describe_data_errors(results) if results.scene.is_estimate else []),
        *describe_estimate(results),
    ]


def describe_errors(results: Results, *, is_full: bool = True) -> list[Block]:
    """Return the integrated errors, after those counted on the rows if the classes were fitted to them.

    Without `is_full`, only the rule's own error remains, with its working for a few typed points.
    """
    scene, model = results.scene, results.model
    blocks = [*describe_estimate_errors(results), *describe_rule_error(model, results.own_error)]
    blocks += describe_error_working(scene) if is_full or has_few_points(scene) else []
    if is_full:
        return [*blocks, *describe_comparisons(results.performance)]
    if scene.rule.operating_point:
        blocks += describe_operating_point(model, results.own_error, 6)
    return blocks


def _describe_determined_results(results: Results) -> list[Block]:
    """Return the results that follow from the posteriors, for a scene whose covariance is partly assumed."""
    scene = results.scene
    if results.model.rule == "euclidean":
        check_covariance_known(scene, "The Euclidean rule")
    return [
        *describe_rule_error(results.model, results.own_error),
        ASSUMED_COVARIANCE_WARNING,
        *describe_hand_rule(scene),
        *(
            Paragraph(f"Point {format_point_name(scene, index)} is {result.action_name}.")
            for index, result in enumerate(results.points)
        ),
    ]


def build_scene_report(results: Results) -> list[Block]:
    """Return the parameters, boundaries, errors and worked solutions of a scene."""
    if has_assumed_covariance(results.scene):
        return _describe_determined_results(results)
    scene = results.scene
    errors = describe_errors(results, is_full=not scene.has_training_rows)
    is_exercise = len(scene.classes) <= MAX_DETAILED_CLASSES and len(scene.features) <= MAX_EXPANDED_FEATURES
    is_study, steps = scene.is_estimate and not has_few_points(scene), describe_estimation_steps(scene)
    errors += describe_analysis(results) if is_study and results.has_statistics else []
    return [
        *(errors if is_study else steps if has_few_points(scene) else []),
        *describe_parameters(scene),
        *([] if has_few_points(scene) else steps),
        *describe_boundaries(scene, results.progress),
        *(describe_details(results.model, results.pairs) if is_exercise else []),
        *([] if is_study else errors),
        *describe_point_solutions(results),
    ]


def describe_row_errors(results: Results, *, is_full: bool = True) -> list[Block]:
    """Return every error that can be counted on the test rows and the other rows, and compare the cases."""
    scene = results.scene
    validations = results.case_validations if scene.is_fitted else {}
    return [
        *describe_held_out_rows(results, is_full=is_full),
        *describe_data_errors(results, is_full=is_full),
        *(describe_class_rates(results) if is_full and len(scene.names) > 2 else []),
        *(describe_case_comparison(scene, validations) if validations else []),
    ]


def build_fit_report(results: Results, is_full: bool = True) -> list[Block]:
    """Return the errors of a fitted scene and, if `is_full`, its analysis and parameters.

    The parameters of a handful of rows are always included, and those of typed points come first.
    """
    scene, steps = results.scene, describe_estimation_steps(results.scene)
    parameters = describe_parameters(scene) if is_full or steps else []
    if has_few_points(scene) and not is_full:
        return [*steps, *parameters, *describe_point_errors(results)]
    blocks = [
        *describe_row_errors(results, is_full=is_full),
        *(describe_hand_rule(scene) if is_full else []),
        *(describe_analysis(results) if is_full else describe_collinear_features(results)),
    ]
    return [*steps, *parameters, *blocks] if has_few_points(scene) else [*blocks, *parameters, *steps]
