"""The `quadrica fit` command that repeats the fit of a scene."""

from ...analysis.validation import expand_candidates, is_selection_stale
from ...document.fitting import has_proportional_priors
from ...document.row_edits import CONDITION_PREFIX, PAINTED_LINE, find_split_settings
from ...document.scene import Scene
from ...estimation.procedure import AUTO
from ...estimation.row_pool import EXCLUDED, EXTERNAL, RowPool
from ...limits import MAX_FEATURES
from ...shell_quoting import join_arguments, quote_argument


def _format_exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def format_costs(scene: Scene) -> str:
    """Return the scene's costs as `--costs` takes them, or "" if it has none."""
    return "; ".join(" ".join(map(_format_exact, row)) for row in scene.costs or ())


def _get_row_options(pool: RowPool) -> dict[str, str | None] | None:
    """Return the options that give the excluded and test rows of `pool`, or None if there are none such."""
    is_excluded, origin = pool.has_flag(EXCLUDED), pool.test_origin
    lines = pool.rows.lines[~pool.has_flag(EXTERNAL)]
    if (is_excluded & pool.has_flag(EXTERNAL)).any() or (is_excluded.any() and len(set(lines)) < len(lines)):
        return None
    options = {"exclude-rows": ",".join(map(str, pool.rows.lines[is_excluded])) or None}
    if pool.has_flag(EXTERNAL).any():
        return options | {"test": origin}
    if origin.startswith(CONDITION_PREFIX):
        return options | {"test-where": origin.removeprefix(CONDITION_PREFIX)}
    if settings := find_split_settings(pool):
        return options | {"test-fraction": _format_exact(settings[0]), "seed": str(settings[1])}
    return None if origin else options


def format_fit_command(scene: Scene) -> str | None:
    """Return the command that fits the scene's table in the same way, or None if it has no such table.

    There is none either after painting or another manual edit, which only the scene file records.
    """
    data, estimator, point = scene.data, scene.estimator, scene.operating_point
    if (
        not data
        or scene.fitted != "yes"
        or (row_options := _get_row_options(scene.pool) if scene.pool else {}) is None
        or not data.is_from_file
        or (data.lines == PAINTED_LINE).any()
        or data.manual_edits
        or is_selection_stale(scene)
    ):
        return None
    record = scene.candidates if expand_candidates(scene) else None
    logarithms = (record or scene).logarithms
    columns = [logarithms.get(name, name) for name in (record.names if record else scene.features)]
    paths = data.source.split(", ") if data.label_name.startswith("file") else [data.source]
    settings = {
        "case": scene.case.name,
        "pooling": _format_exact(estimator.pooling),
        "shrinkage": _format_exact(estimator.shrinkage),
    }
    options = {
        **{name: value for name, value in data.read_options.items() if name != "transpose"},
        "label": data.label_name,
        "features": ",".join(columns) if len(columns) <= MAX_FEATURES else None,
        "select": "stepwise" if record else None,
        "log": ",".join(logarithms.values()) or None,
        **row_options,
        **{
            name: AUTO if name in scene.automatic else None if value == "0" else value
            for name, value in settings.items()
        },
        "divisor": None if estimator.divisor == "n-1" else estimator.divisor,
        "rule": None if scene.rule == "bayes" else scene.rule,
        "priors": None
        if has_proportional_priors(scene)
        else ",".join(map(_format_exact, scene.classifier.priors)),
        "costs": format_costs(scene) or None,
        "positive": None if scene.positive_index else scene.names[0],
        "reject-cost": None if scene.reject_cost is None else _format_exact(scene.reject_cost),
    }
    if point and point.value is not None:
        options["threshold" if point.criterion == "threshold" else "alpha"] = _format_exact(point.value)
    words = [f"--{name}={quote_argument(value)}" for name, value in options.items() if value is not None]
    words += ["--transpose"] * ("transpose" in data.read_options)
    words += ["--minimax"] * bool(point and point.criterion == "minimax")
    return " ".join(["quadrica fit", join_arguments(paths), *words])
