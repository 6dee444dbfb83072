"""`quadrica learning-curve`: the true error of each estimated case against the sample size."""

from argparse import Namespace

from msgspec import Struct

from ..api.options import convert_matrix
from ..arrays import Floats
from ..estimation.simulation.learning_curve import learning_curve
from ..reports.estimation import describe_learning_curve
from ..reports.writers.text import format_text
from .options import load_scene_argument
from .output import format_json
from .result_file import select_result_format, write_result


class CaseOutput(Struct):
    mean: Floats
    standard_error: Floats


class LearningCurveOutput(Struct):
    """The JSON output. docs/command-line.md describes the keys."""

    sizes: tuple[int, ...]
    bayes_error: float
    cases: dict[str, CaseOutput]


def run_command(arguments: Namespace) -> None:
    """Print or write the curve as a table or as JSON."""
    result_format = select_result_format(arguments, ("json",))
    scene = load_scene_argument(arguments)
    sizes = None if arguments.sizes is None else convert_matrix(arguments.sizes, "sizes").ravel().tolist()
    curve = learning_curve(
        scene.classifier,
        sizes,
        arguments.repeats,
        arguments.seed,
        progress=arguments.progress,
        **vars(scene.fit.estimator),
    )
    if result_format == "json":
        cases = {name: CaseOutput(means, curve.standard_errors[name]) for name, means in curve.means.items()}
        text = format_json(LearningCurveOutput(curve.sizes, curve.bayes_error, cases))
    else:
        text = format_text(describe_learning_curve(curve, scene.is_estimate))
    write_result(text, result_format, arguments.output)
