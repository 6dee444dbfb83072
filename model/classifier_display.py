"""The short text and the HTML table by which a classifier shows itself in a notebook."""

from collections.abc import Iterable, Sequence
lazy from html import escape

from .arrays import Floats
from .formatting import escape_control_characters, format_coordinate, format_count, format_list, format_number
from .rules.families import RULE_TITLES
from .rules.spec import RuleSpec
from .stats.gaussians import GaussianClasses

MAX_SHOWN_CLASSES, MAX_SHOWN_FEATURES = 12, 6


def format_summary(classes: GaussianClasses, spec: RuleSpec) -> str:
    """Return a phrase such as "3 classes, 2 features, rule bayes"."""
    counts = format_count(classes.class_count, "class"), format_count(classes.feature_count, "feature")
    return f"{', '.join(counts)}, rule {spec.name}"


def escape_html(text: str) -> str:
    """Return `text` as HTML that stays literal. Jupyter's MathJax finds no delimiter within an element."""
    escaped = escape(escape_control_characters(text))
    return escaped.replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def _format_row(cells: Iterable[str], tag: str = "td") -> str:
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def _format_column(values: Floats, scales: Floats | None = None) -> str:
    """Return the lines of one cell. With `scales`, a far mean keeps the digits that its spread needs."""
    shown = values[:MAX_SHOWN_FEATURES].tolist()
    if scales is None:
        return "<br>".join(map(format_number, shown))
    return "<br>".join(map(format_coordinate, shown, scales.tolist()))


def _list_rule_settings(spec: RuleSpec, names: Sequence[str]) -> list[str]:
    settings = [f"Rule: {RULE_TITLES[spec.name]}"]
    if spec.costs is not None:
        rows = (format_list(map(format_number, row), MAX_SHOWN_CLASSES) for row in spec.costs)
        settings.append(
            f"costs by true class: {format_list((f'({row})' for row in rows), MAX_SHOWN_CLASSES)}"
        )
    if spec.reject_cost is not None:
        settings.append(f"reject cost: {format_number(spec.reject_cost)}")
    if spec.operating_point:
        settings.append(f"{spec.operating_point.title}, with {names[spec.positive_index]} as positive")
    return settings


def format_parameter_table(
    classes: GaussianClasses, spec: RuleSpec, names: Sequence[str], features: Sequence[str]
) -> str:
    """Return an HTML table with a row for each class, followed by the rule."""
    shown_features = features[:MAX_SHOWN_FEATURES]
    header = (
        "<tr><th>Class</th><th>Prior</th><th>Feature</th><th>Mean</th>"
        f'<th colspan="{len(shown_features)}" style="text-align: center">Covariance</th></tr>'
    )
    rows = [
        _format_row(
            [
                f"<b>{escape_html(name)}</b>",
                format_number(prior),
                "<br>".join(map(escape_html, shown_features)),
                _format_column(mean, covariance.standard_deviations),
                *map(_format_column, covariance.matrix[:MAX_SHOWN_FEATURES]),
            ]
        )
        for name, prior, mean, covariance in zip(
            names[:MAX_SHOWN_CLASSES], classes.priors, classes.means, classes.covariances
        )
    ]
    footer = "; ".join(_list_rule_settings(spec, names)) + "."
    if len(rows) < len(names) or len(shown_features) < len(features):
        footer += (
            f" The table shows {len(rows)} of {len(names)} classes and {len(shown_features)} of "
            f"{format_count(len(features), 'feature')}."
        )
    return (
        f'<table style="white-space: nowrap"><thead>{header}</thead><tbody>{"".join(rows)}</tbody></table>'
        f"<p>{escape_html(footer)}</p>"
    )
