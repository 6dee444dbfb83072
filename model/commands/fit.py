"""`quadrica fit`: fit classes to a table."""

from argparse import Namespace
from pathlib import Path

from ..analysis.results import Results
from ..api.fitting import FitOptions, ProcedureOptions, fit_points, fit_table
from ..document.edits import replace_rows
from ..document.remaining_data import describe_remaining_data, format_saved_rows
from ..document.scene import Scene
from ..errors import InputError
from ..formatting import quote_text
from ..io.literals.point_sets import parse_training_points
from ..io.overwrite import check_distinct_outputs, check_scene_path
from ..io.scenes.scene_file import save_scene
from ..reports.data.json_values import build_fit_keys
from ..reports.report import build_fit_report
from ..reports.writers.text import format_text
from ..shell_quoting import quote_argument
from .options import select_options
from .output import print_json, print_notes, print_result

ROW_OPTIONS = ("exclude_rows", "test", "test_where", "test_fraction", "group", "id", "missing", "rows_output")
NEGATIVE_LABELS = frozenset({"0", "-1", "n", "no", "f", "false", "neg", "negative", "absent"})
POSITIVE_LABELS = frozenset({"1", "+1", "y", "yes", "t", "true", "pos", "positive", "present"})


def has_evident_positive_class(names: tuple[str, ...]) -> bool:
    """Test whether the two `names` are a negative and then a positive answer, such as 0 and 1."""
    return names[0].lower() in NEGATIVE_LABELS and names[1].lower() in POSITIVE_LABELS


def _fit_scene(arguments: Namespace) -> Scene:
    if bool(arguments.tables) == (arguments.points is not None):
        raise InputError("fit needs its rows from one source. Give either a TABLE or --points.")
    if arguments.tables:
        options = select_options(arguments, FitOptions)
        return fit_table(arguments.tables, on_note=print_notes, progress=arguments.progress, **options)
    if arguments.log or any(getattr(arguments, name) is not None for name in ROW_OPTIONS):
        raise InputError("The options on rows and columns need a TABLE. Give one instead of --points.")
    rows, names = parse_training_points(arguments.points, arguments.classes)
    scene = fit_points(rows, names, **select_options(arguments, ProcedureOptions))
    print_notes(*filter(None, [scene.fit.fallback]))
    return scene


def run_command(arguments: Namespace) -> None:
    """Fit the classes, print their errors and analysis, and save the scene if `-o` is given."""
    inputs = [*arguments.tables, *filter(None, [arguments.test])]
    if output_path := arguments.output:
        check_scene_path(output_path, inputs)
    if output_path and arguments.rows_output:
        check_distinct_outputs({"-o": output_path, "--rows-output": arguments.rows_output})
    scene = _fit_scene(arguments)
    if arguments.positive is None and len(scene.names) == 2 and not has_evident_positive_class(scene.names):
        first, second = scene.names
        print_notes(
            f"{quote_text(second)} is the positive class. To make it {quote_text(first)}, add "
            f"--positive={quote_argument(first)}."
        )
    if output_path and arguments.no_data:
        print_notes(*describe_remaining_data(scene))
        save_scene(replace_rows(scene, None), output_path)
    elif output_path:
        print_notes(f"The scene holds {format_saved_rows(scene)}. --no-data leaves them out.")
        save_scene(scene, output_path, source_paths=map(Path, inputs))
    results = Results(scene, arguments.progress)
    if arguments.json:
        print_json(build_fit_keys(results))
    else:
        print_result(format_text(build_fit_report(results, arguments.full)))
        if not arguments.full:
            print_notes("For the feature tests, canonical tables and parameters, add --full.")
