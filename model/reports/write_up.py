"""The self-contained report: methods, tables and figures, and its HTML document."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import count
from typing import Any
lazy from importlib import metadata

from ..analysis.results import Results
from ..document.projected_scene import has_fisher_direction
from ..document.scene import Scene
from ..formatting import escape_control_characters
from .blocks import (
    Block,
    Cell,
    Matrix,
    Paragraph,
    TableBlock,
    extract_matrices,
    get_plain_text,
    make_heading,
    typeset_number,
)
from .estimation import has_few_points
from .notation import format_case_title
from .report import build_scene_report
from .study.case_comparison import describe_case_comparison
from .study.data_errors import (
    describe_class_rates,
    describe_confusions,
    describe_data_errors,
    describe_validated_error,
    get_validation_name,
)
from .study.fit_command import format_fit_command
from .study.hand_rule import describe_hand_rule
from .study.held_out import describe_test_counts, describe_test_error
from .study.methods import format_methods, format_study, get_method_name
from .study.statistics import (
    describe_analysis,
)
from .user_text import parse_user_text, split_paragraphs
from .writers.html import (
    PRINT_STYLE,
    format_html_body,
    format_inline_html,
    format_style_sheet,
    measure_cell,
    split_table,
)

HTML_SIGNATURE = (
    '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="Quadrica">'
)
SIGNATURES = frozendict(html=HTML_SIGNATURE.encode(), pdf=b"%PDF")
COMMAND_COLUMNS = 90
TEXT_WIDTH = 660
FIGURE_SIZE = (560, 400)
"""In CSS pixels."""
MAX_INLINE_ROWS = 16
"""A taller matrix follows its table."""
MAX_PRINTED_FEATURES = 8
"""With more, the covariance matrices of fitted classes are left to the scene file."""
_PAGE_STYLE = f"""
    body {{ font-family: sans-serif; font-size: {PRINT_STYLE.font_size}px; color: {PRINT_STYLE.text_colour};
        background-color: #ffffff; }}
    h1 {{ font-size: 22px; margin: 0 5px }}
    p.verdict {{ margin-top: 26px }}
    p.figure {{ margin-top: 14px }}
    p.command {{ font-family: monospace; font-size: 11px; margin-top: 5px }}
    body {{ max-width: {TEXT_WIDTH}px; margin: 2em auto; padding: 0 1em }}
    p {{ line-height: 1.45; overflow-wrap: anywhere }}
    img {{ max-width: 100%; height: auto }}
    table {{ font-size: inherit; font-variant-numeric: tabular-nums }}
"""


@dataclass(frozen=True)
class ReportFigure:
    """The plots of `scene.view`, and the `description` that is their caption."""

    scene: Scene
    description: str


@dataclass(frozen=True)
class ShellCommand:
    """A command line, which is shown verbatim."""

    text: str


type Item = Block | ReportFigure | ShellCommand


@dataclass(frozen=True)
class WriteUp:
    """The content of a report, in reading order. If `is_compact`, its PDF has two columns."""

    title: str
    items: list[Item]
    is_compact: bool = False


def _make_figure(scene: Scene, description: str, **changes: Any) -> ReportFigure:
    view = replace(scene.view, **{"plot": "regions", "beside": None, **changes})
    return ReportFigure(replace(scene, view=view), description)


def _list_figures(scene: Scene) -> list[ReportFigure]:
    """Return the pictures of a fitted scene, the most telling one first."""
    regions = _make_figure(scene, "The rows and the decision regions")
    roc = _make_figure(scene, "The ROC curve" if len(scene.names) == 2 else "The ROC curves", plot="roc")
    if len(scene.features) <= 2:
        return [regions, roc]
    if has_fisher_direction(scene):
        description = "The rows along Fisher's direction"
        return [_make_figure(scene, description, plot="projection", direction="fisher"), roc, regions]
    fisher = _make_figure(
        scene, "The rows in the Fisher plane", projection="fisher", limits=None, equal_axes=None
    )
    return [fisher, roc] if scene.view.projection == "fisher" else [fisher, roc, regions]


def _iterate_analysis(results: Results, methods: list[Item]) -> Iterator[Item]:
    """Yield the result and the rule, then `methods`, and then every table."""
    scene = results.scene
    first_figure, *other_figures = _list_figures(scene)
    yield Paragraph(format_study(scene))
    yield from describe_test_error(results)
    yield from describe_validated_error(results) if scene.is_fitted else describe_data_errors(results)
    yield first_figure
    yield from describe_hand_rule(scene)
    yield from methods
    yield Paragraph("Errors in detail", "verdict")
    yield from describe_test_counts(results)
    if scene.is_fitted:
        if results.held_out_counts:
            yield make_heading(f"{get_validation_name(scene).capitalize()} confusion")
        yield from describe_confusions(results)
        yield from describe_class_rates(results) if len(scene.names) > 2 else []
        yield from (
            describe_case_comparison(scene, results.case_validations) if results.case_validations else []
        )
    yield from other_figures
    yield from describe_analysis(results)
    yield _make_figure(scene, "Squared Mahalanobis distances against χ² quantiles", plot="chi-squared")
    if len(scene.features) <= MAX_PRINTED_FEATURES:
        yield from _describe_covariances(scene)


def _number_items(items: Iterable[Item]) -> list[Item]:
    """Number each figure, and each table in the heading above it or in a new one."""
    numbered, figure_numbers, table_numbers = list[Item](), count(1), count(1)
    title, table_number = "", None
    for item in items:
        if isinstance(item, ReportFigure):
            item = replace(item, description=f"Figure {next(figure_numbers)}. {item.description}")
        elif isinstance(item, Paragraph) and _is_heading(item):
            title, table_number = get_plain_text(item.text), None
        elif isinstance(item, TableBlock) and table_number:
            numbered.append(make_heading(f"Table {table_number} (continued)"))
        elif isinstance(item, TableBlock):
            table_number = next(table_numbers)
            if isinstance(numbered[-1], Paragraph) and numbered[-1].tone == "heading":
                numbered.pop()
            numbered.append(make_heading(f"Table {table_number}. {title}"))
        numbered.append(item)
    return numbered


def _describe_covariances(scene: Scene) -> Iterator[Block]:
    """Yield the matrices in effect as tables with the features' names; a shared one only once."""
    yield Paragraph(f"Covariances in {format_case_title(scene)}", "verdict")
    titles = ["all classes"] if scene.case.shared else scene.names
    for title, covariance in zip(titles, scene.covariances):
        rows: list[list[Cell]] = [
            [name, *map(typeset_number, row)] for name, row in zip(scene.features, covariance.matrix.tolist())
        ]
        yield make_heading(f"Covariance of {title}")
        yield TableBlock([["", *scene.features], *rows])


def build_write_up(results: Results, command: str | None) -> WriteUp:
    """Return the report of a scene. `command` writes it again, if the scene is in a file."""
    scene = results.scene
    note = split_paragraphs(scene.note)
    software = f"The software was Quadrica {metadata.version('quadrica')}."
    items: list[Item] = [Paragraph("Methods", "verdict"), Paragraph(f"{format_methods(scene)} {software}")]
    items.append(make_heading("To repeat it"))
    if command:
        items.append(ShellCommand(command))
    else:
        items += [
            Paragraph("Save the scene as scene.json, and run:"),
            ShellCommand("quadrica report scene.json --html report.html"),
        ]
    if fit_command := format_fit_command(scene):
        items += [
            Paragraph("To fit the table again:"),
            ShellCommand(fit_command),
        ]
    elif scene.is_estimate and scene.rows and scene.rows.origin.paths:
        items.append(Paragraph("No fit command repeats the changes made by hand. The scene file holds them."))
    if scene.rows and results.has_statistics and not has_few_points(scene):
        method = get_method_name(scene) if scene.is_fitted else "discriminant analysis"
        title = scene.title or f"{method[0].upper()}{method[1:]} of {scene.rows.origin.name or 'data'}"
        return WriteUp(title, _number_items([*note, *_iterate_analysis(results, items)]))
    items = [*note, *items, _make_figure(scene, "The decision regions"), *build_scene_report(results)]
    if len(scene.names) == 2 and not scene.is_estimate:
        items.append(_make_figure(scene, "The ROC curve", plot="roc"))
    return WriteUp(scene.title or "Bayes classifier of Gaussian classes", items)


def wrap_command(command: str, width: int = COMMAND_COLUMNS) -> str:
    """Break the POSIX shell `command` into lines that, pasted together, are the same command."""
    lines, line, quote = [], "", ""
    for character in command:
        is_word_start = line.endswith(",") or (line.endswith(" ") and not quote)
        if len(line) >= width - 2 - 20 * is_word_start and character != " " and not line.endswith("\\"):
            lines.append(f"{line}{quote}\\")
            line = quote
        line += character
        if character in "'\"" and quote in ("", character):
            quote = "" if quote else character
    return "\n".join([*lines, line])


def split_table_for_page(
    table: TableBlock, measure_text: Callable[[str], float], text_width: float = TEXT_WIDTH
) -> Iterator[Block]:
    """Yield `table` in parts no wider than `text_width`, whose cells are no taller than a page."""
    max_width = text_width - 20
    max_cell_width = max_width - 20 - max(measure_cell(row[0], measure_text) for row in table.rows)
    table, extracted = extract_matrices(
        table,
        lambda matrix: (
            len(matrix.rows) > MAX_INLINE_ROWS or measure_cell(matrix, measure_text) > max_cell_width
        ),
    )
    yield from split_table(table, max_width, measure_text)
    for *headings, entries in extracted:
        texts = (get_plain_text(cell) for cell in headings if not isinstance(cell, Matrix))
        yield make_heading(", ".join(filter(None, texts)))
        yield from split_table(entries, max_width, measure_text)


def _is_heading(item: Item) -> bool:
    return isinstance(item, Paragraph) and item.tone in ("verdict", "heading")


def format_body(
    write_up: WriteUp, render_png: Callable[[Scene], bytes], measure_text: Callable[[str], float]
) -> str:
    """Return the HTML elements of `write_up`.

    Args:
        write_up: The content.
        render_png: Returns the image of a scene's view, in the proportions of FIGURE_SIZE.
        measure_text: Returns a text's width in pixels, by which wide tables are split.
    """

    def format_item(item: Item) -> str:
        if isinstance(item, ReportFigure):
            source, (width, height) = b64encode(render_png(item.scene)).decode(), FIGURE_SIZE
            return (
                f'<p class="figure" align="center"><img alt="{escape(item.description)}" width="{width}" '
                f'height="{height}" src="data:image/png;base64,{source}"></p>'
                f'<p class="muted" align="center">{escape(item.description)}.</p>'
            )
        if isinstance(item, ShellCommand):
            return f'<p class="command">{escape(item.text)}</p>'
        return format_html_body([item], is_first=False, uses_mathml=True)

    items = (
        part
        for item in write_up.items
        for part in (split_table_for_page(item, measure_text) if isinstance(item, TableBlock) else [item])
    )
    return "\n".join(
        [f"<h1>{format_inline_html(parse_user_text(write_up.title))}</h1>", *map(format_item, items)]
    )


def format_fragment(body: str) -> str:
    """Return the elements `body` for a notebook cell, with styles that apply to nothing else on its page."""
    rules = (format_style_sheet(PRINT_STYLE) + _PAGE_STYLE).replace("body {", "& {")
    return escape_control_characters(
        f'<style>.quadrica-report {{{rules}}}</style><div class="quadrica-report">{body}</div>'
    )


def format_document(title: str, body: str) -> str:
    """Return the elements `body` as an HTML document that refers to no other file."""
    style = format_style_sheet(PRINT_STYLE) + _PAGE_STYLE
    return escape_control_characters(
        f'{HTML_SIGNATURE}<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{style}</style></head>\n<body>{body}\n</body></html>\n"
    )
