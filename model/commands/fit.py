"""`quadrica fit`: fit classes to a table."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from msgspec import UNSET, Struct, UnsetType

from ..analysis.canonical import BoxTest, CanonicalAnalysis, FeatureTests
from ..analysis.validation import build_chosen_scene, cross_validate_scene
from ..api.options import DecisionOptions, apply_options
from ..arrays import Floats, Indices
from ..document import fitting as fitted
from ..document.scene import Scene
from ..errors import InputError
from ..estimation.procedure import parse_procedure
from ..estimation.validation.rates import ClassRates, count_errors
from ..formatting import quote_text
from ..io.files import TABLE_SUFFIXES
from ..io.literals.point_sets import parse_training_points
from ..io.scenes.scene_file import save_scene
from ..reports.report import build_fit_report
from ..reports.study.held_out import count_test_confusion
from ..reports.writers.text import format_text
from ..shell_quoting import quote_argument
from .options import select_options
from .output import print_json, print_notes, print_result
from .overwrite import check_output_path, is_scene_content
from .training_rows import ROW_OPTIONS, attach_test_file, select_saved_rows
from .training_table import build_read_options, load_training_table
from .validation_output import StepwiseOutput, build_analysis_keys, build_validation_keys

NEGATIVE_LABELS = frozenset({"0", "-1", "n", "no", "f", "false", "neg", "negative", "absent"})
POSITIVE_LABELS = frozenset({"1", "+1", "y", "yes", "t", "true", "pos", "positive", "present"})


class FitOutput(Struct, kw_only=True):
    """The JSON output. docs/command-line.md describes the keys."""

    label: str
    features: tuple[str, ...]
    features_dropped: tuple[str, ...]
    case: str
    divisor: str
    pooling: float
    shrinkage: float
    rows_used: int
    rows_skipped: int
    class_counts: dict[str, int]
    training_errors: int
    loo_errors: int | None
    loo_confusion: Indices | None
    loo_auc: float | UnsetType | None = UNSET
    cv_errors: int | UnsetType | None = UNSET
    cv_confusion: Indices | UnsetType | None = UNSET
    cv_auc: float | UnsetType | None = UNSET
    chosen: list[str]
    class_rates: dict[str, ClassRates] | None
    class_means: dict[str, Floats]
    feature_tests: FeatureTests
    separating_features: list[str]
    canonical: CanonicalAnalysis | None
    box_m: BoxTest | None
    stepwise: StepwiseOutput | UnsetType = UNSET
    test_errors: int | None
    test_confusion: Indices | None


def _build_output(scene: Scene, dropped_features: tuple[str, ...]) -> FitOutput:
    data, validation = scene.data, cross_validate_scene(scene)
    assert data is not None and validation is not None
    test_confusion = count_test_confusion(scene)
    return FitOutput(
        test_errors=None if test_confusion is None else count_errors(test_confusion),
        test_confusion=test_confusion,
        label=data.label_name,
        features=scene.features,
        features_dropped=dropped_features,
        case=scene.case.name,
        divisor=scene.estimator.divisor,
        pooling=scene.estimator.pooling,
        shrinkage=scene.estimator.shrinkage,
        rows_used=len(data),
        rows_skipped=data.skipped,
        class_counts=dict(zip(scene.names, data.moments.counts.tolist())),
        **build_validation_keys(scene, validation),
        **build_analysis_keys(scene, validation),
    )


def has_evident_positive_class(names: tuple[str, ...]) -> bool:
    """Test whether the two `names` are a negative and then a positive answer, such as 0 and 1."""
    return names[0].lower() in NEGATIVE_LABELS and names[1].lower() in POSITIVE_LABELS


def run_command(arguments: Namespace) -> None:
    """Fit the classes, print their errors and analysis, and save the scene if `-o` is given."""
    if output_path := arguments.output:
        inputs = [*arguments.tables, *filter(None, [arguments.test])]
        check_output_path(output_path, inputs, "scene", is_scene_content)
        if output_path.suffix.lower() in TABLE_SUFFIXES:
            raise InputError(f"{output_path.name} names a table, but the output is a scene. End it in .json.")
    procedure = parse_procedure(
        arguments.case or "full", arguments.divisor, arguments.pooling, arguments.shrinkage, arguments.select
    )
    if bool(arguments.tables) == (arguments.points is not None):
        raise InputError("fit needs its rows from one source. Give either a TABLE or --points.")
    if arguments.tables:
        selection = load_training_table(arguments)
        print_notes(*selection.notes)
        rows, dropped_features = (
            (selection.data, selection.classes, selection.features),
            selection.dropped_features,
        )
    elif arguments.log or any(getattr(arguments, name) is not None for name in ROW_OPTIONS):
        raise InputError("--log, --exclude-rows and a test set need a TABLE. Give one instead of --points.")
    else:
        rows, dropped_features = parse_training_points(arguments.points, arguments.classes), ()
    configure = partial(apply_options, **select_options(arguments, DecisionOptions))
    if arguments.tables:
        scene = build_chosen_scene(
            *rows, procedure, configure, pool=selection.pool, logarithms=selection.logarithms
        )
        scene = attach_test_file(scene, arguments.test, build_read_options(arguments))
    else:
        scene = build_chosen_scene(*rows, procedure, configure)
    if arguments.positive is None and len(scene.names) == 2 and not has_evident_positive_class(scene.names):
        first, second = scene.names
        print_notes(
            f"{quote_text(second)} is the positive class. To make it {quote_text(first)}, add "
            f"--positive={quote_argument(first)}."
        )
    if output_path:
        save_scene(
            select_saved_rows(fitted.select_best_view(scene), arguments.no_data),
            output_path,
            source_paths=map(Path, inputs),
        )
    if arguments.json:
        print_json(_build_output(scene, dropped_features))
    else:
        print_result(format_text(build_fit_report(scene, arguments.full)))
        if not arguments.full:
            print_notes("For the feature tests, canonical tables and parameters, add --full.")
