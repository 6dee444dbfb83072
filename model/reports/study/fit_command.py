"""The `quadrica fit` command that repeats the fit of a scene."""

from ...data.origin import ConditionSplit, RandomSplit, TableSplit
from ...data.rows import EXCLUDED, EXTERNAL, PAINTED_LINE, Rows
from ...data.splits import split_randomly
from ...document.fitting import has_proportional_priors, is_selection_stale
from ...document.scene import Scene
from ...errors import InputError
from ...estimation.procedure import AUTO
from ...limits import MAX_FEATURES
from ...shell_quoting import join_arguments, quote_argument


def _format_exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def format_costs(scene: Scene) -> str:
    """Return the scene's costs as `--costs` takes them, or "" if it has none."""
    return "; ".join(" ".join(map(_format_exact, row)) for row in scene.rule.costs or ())


def _is_reproduced(rows: Rows, split: RandomSplit) -> bool:
    try:
        return split_randomly(rows, split) == rows
    except InputError:
        return False


def _get_row_options(rows: Rows) -> dict[str, str | None] | None:
    """Return the options that give the excluded and test rows, or None if there are none such."""
    is_excluded, lines = rows.has_flag(EXCLUDED), rows.lines[~rows.has_flag(EXTERNAL)]
    if (is_excluded & rows.has_flag(EXTERNAL)).any() or (is_excluded.any() and len(set(lines)) < len(lines)):
        return None
    options = {"exclude-rows": ",".join(map(str, rows.lines[is_excluded])) or None}
    match rows.test_split:
        case TableSplit(path):
            return options | {"test": path}
        case ConditionSplit(condition):
            return options | {"test-where": condition}
        case RandomSplit(fraction, seed) as split if _is_reproduced(rows, split):
            return options | {"test-fraction": _format_exact(fraction), "seed": str(seed)}
    return None if rows.get_mask("test").any() else options


def format_fit_command(scene: Scene) -> str | None:
    """Return the command that fits the scene's table in the same way, or None if it has no such table.

    There is none either after painting or another manual edit, which only the scene file records.
    """
    rows, fit, rule = scene.rows, scene.fit, scene.rule
    if (
        not (rows and scene.is_fitted and rows.origin.paths)
        or (row_options := _get_row_options(rows)) is None
        or (rows.lines == PAINTED_LINE).any()
        or rows.origin.edits
        or is_selection_stale(scene)
    ):
        return None
    encodings = list(map(fit.get_encoding, rows.columns))
    columns = dict.fromkeys(encoding.column for encoding in encodings)
    settings = {
        "case": scene.case.name,
        "pooling": _format_exact(fit.estimator.pooling),
        "shrinkage": _format_exact(fit.estimator.shrinkage),
    }
    options = {
        **{name: value for name, value in fit.read_options.items() if name != "transpose"},
        "label": rows.origin.label,
        "features": ",".join(columns) if len(columns) <= MAX_FEATURES else None,
        "group": None if rows.origin.group_column is None else rows.origin.group_column or "none",
        "id": rows.origin.id_column,
        "missing": "impute" if rows.is_imputed else "skip" if rows.origin.skipped_count > len(rows) else None,
        "select": "stepwise" if fit.stepwise else None,
        "log": ",".join(item.column for item in encodings if item.is_logarithm) or None,
        **row_options,
        **{
            name: AUTO if name in fit.automatic else None if value == "0" else value
            for name, value in settings.items()
        },
        "divisor": None if fit.estimator.divisor == "n-1" else fit.estimator.divisor,
        "rule": None if rule.name == "bayes" else rule.name,
        "priors": None
        if has_proportional_priors(scene)
        else ",".join(map(_format_exact, scene.classifier.priors)),
        "costs": format_costs(scene) or None,
        "positive": None if rule.positive_index else scene.names[0],
        "reject-cost": None if rule.reject_cost is None else _format_exact(rule.reject_cost),
    }
    if (point := rule.operating_point) and point.value is not None:
        options["threshold" if point.criterion == "threshold" else "alpha"] = _format_exact(point.value)
    words = [f"--{name}={quote_argument(value)}" for name, value in options.items() if value is not None]
    flags = {
        "--transpose": "transpose" in fit.read_options,
        "--minimax": point and point.criterion == "minimax",
    }
    paths = (f"./{path}" if path.startswith("-") else path for path in rows.origin.paths)
    return " ".join(["quadrica fit", join_arguments(paths), *words, *filter(flags.get, flags)])
