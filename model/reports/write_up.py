"""The self-contained report: methods, tables and figures, as one HTML document."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from html import escape
from typing import Any

from ..analysis.results import Results
from ..document.scene import Scene
from ..formatting import escape_control_characters
from ..shell_quoting import IS_WINDOWS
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
from .report import build_scene_report, describe_row_errors
from .study.fit_command import format_fit_command
from .study.methods import format_methods
from .study.statistics import describe_assumptions, describe_canonical_analysis, describe_feature_tests
from .writers.html import PRINT_STYLE, format_html_body, format_style_sheet, measure_cell, split_table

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
# With any other line height, Qt cuts through a line at the end of a page.
_PAGE_STYLE = f"""
    body {{ font-family: sans-serif; font-size: {PRINT_STYLE.font_size}px; color: {PRINT_STYLE.text_colour};
        background-color: #ffffff; }}
    p {{ line-height: 100% }}
    h1 {{ font-size: 22px; margin: 0 5px }}
    p.verdict {{ margin-top: 26px }}
    p.figure {{ margin-top: 14px }}
    p.command {{ font-family: monospace; font-size: 11px; margin-top: 5px }}
"""
_BROWSER_STYLE = f"""
    body {{ max-width: {TEXT_WIDTH}px; margin: 2em auto; padding: 0 1em }}
    p {{ line-height: 1.45; overflow-wrap: anywhere }}
    img {{ max-width: 100%; height: auto }}
    table {{ font-size: inherit; font-variant-numeric: tabular-nums }}
"""


@dataclass(frozen=True)
class ReportFigure:
    """The plots of `scene.view`, and a `description` for readers who cannot see them."""

    scene: Scene
    description: str


@dataclass(frozen=True)
class ShellCommand:
    """A command line, which is shown verbatim."""

    text: str


type Item = Block | ReportFigure | ShellCommand


@dataclass(frozen=True)
class WriteUp:
    """The content of a report, in reading order."""

    title: str
    items: list[Item]


def _make_figure(scene: Scene, description: str, **changes: Any) -> ReportFigure:
    view = replace(scene.view, **{"plot": "regions", "beside": None, **changes})
    return ReportFigure(replace(scene, view=view), description)


def _iterate_analysis(results: Results) -> Iterator[Item]:
    scene = results.scene
    yield from describe_row_errors(results)
    yield _make_figure(scene, "The rows and the decision regions")
    if len(scene.names) == 2:
        yield _make_figure(scene, "The ROC curve", plot="roc")
    yield from describe_feature_tests(results)
    yield from describe_canonical_analysis(results)
    if len(scene.features) > 2 and scene.view.projection != "fisher":
        yield _make_figure(scene, "The Fisher plane", projection="fisher", limits=None, equal_axes=None)
    yield from describe_assumptions(results)
    yield _make_figure(scene, "Squared Mahalanobis distances against χ² quantiles", plot="chi-squared")
    if len(scene.features) <= MAX_PRINTED_FEATURES:
        yield from _describe_covariances(scene)


def _describe_covariances(scene: Scene) -> Iterator[Block]:
    """Yield the matrices in effect as tables with the features' names; a shared one only once."""
    yield Paragraph(f"Covariances in {scene.case.title}", "verdict")
    titles = ["All classes"] if scene.case.shared else scene.names
    for title, covariance in zip(titles, scene.covariances):
        rows: list[list[Cell]] = [
            [name, *map(typeset_number, row)] for name, row in zip(scene.features, covariance.matrix.tolist())
        ]
        yield make_heading(title)
        yield TableBlock([["", *scene.features], *rows])


def build_write_up(results: Results, command: str | None) -> WriteUp:
    """Return the report of a scene. `command` writes it again, if the scene is in a file."""
    scene = results.scene
    items: list[Item] = [Paragraph(scene.note)] if scene.note else []
    items += [Paragraph("Methods", "verdict"), Paragraph(format_methods(scene))]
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
    if scene.rows and results.has_statistics:
        return WriteUp(
            scene.title or f"Discriminant analysis of {scene.rows.origin.name}",
            [*items, *_iterate_analysis(results)],
        )
    items += [_make_figure(scene, "The decision regions"), *build_scene_report(results)]
    if len(scene.names) == 2:
        items.append(_make_figure(scene, "The ROC curve", plot="roc"))
    return WriteUp(scene.title or "Bayes classifier of Gaussian classes", items)


def wrap_command(command: str, width: int = COMMAND_COLUMNS) -> str:
    """Break the POSIX shell `command` into lines that, pasted together, are the same command."""
    lines, line, quote = [], "", ""
    for character in command:
        is_word_start = line.endswith(" ") and not quote
        if len(line) >= width - 2 - 20 * is_word_start and character != " " and not line.endswith("\\"):
            lines.append(f"{line}{quote}\\")
            line = quote
        line += character
        if character in "'\"" and quote in ("", character):
            quote = "" if quote else character
    return "\n".join([*lines, line])


def _split_table_for_page(table: TableBlock, measure_text: Callable[[str], float]) -> Iterator[Block]:
    """Yield `table` in parts that are no wider than a page, and whose cells are no taller than one."""
    max_width = TEXT_WIDTH - 20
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


def _group_sections(items: Iterable[Item]) -> list[list[Item]]:
    """Group `items` so that a heading stays with its text and with its first table or figure."""
    sections: list[list[Item]] = [[]]
    for item in items:
        if _is_heading(item):
            is_start = not all(map(_is_heading, sections[-1]))
        else:
            is_start = isinstance(item, TableBlock | ReportFigure) and any(
                isinstance(other, TableBlock | ReportFigure) for other in sections[-1]
            )
        if is_start:
            sections.append([])
        sections[-1].append(item)
    return sections


def format_sections(
    write_up: WriteUp,
    render_png: Callable[[Scene], bytes],
    measure_text: Callable[[str], float],
    *,
    is_for_browser: bool,
) -> list[str]:
    """Return the HTML elements of `write_up`, in sections that a page break should not divide.

    Args:
        write_up: The content.
        render_png: Returns the image of a scene's view, in the proportions of FIGURE_SIZE.
        measure_text: Returns a text's width in pixels, by which wide tables are split.
        is_for_browser: Whether long lines can be left to wrap.
    """

    def format_item(item: Item) -> str:
        if isinstance(item, ReportFigure):
            source, (width, height) = b64encode(render_png(item.scene)).decode(), FIGURE_SIZE
            return (
                f'<p class="figure" align="center"><img alt="{escape(item.description)}" width="{width}" '
                f'height="{height}" src="data:image/png;base64,{source}"></p>'
            )
        if isinstance(item, ShellCommand):
            # A PDF has no soft line breaks, and the shells of Windows differ in how they continue a line.
            text = item.text if is_for_browser or IS_WINDOWS else wrap_command(item.text)
            return f'<p class="command">{escape(text)}</p>'
        return format_html_body([item], is_first=False)

    items = (
        part
        for item in write_up.items
        for part in (_split_table_for_page(item, measure_text) if isinstance(item, TableBlock) else [item])
    )
    first, *others = ("\n".join(map(format_item, section)) for section in _group_sections(items))
    return [f"<h1>{escape(write_up.title)}</h1>\n{first}", *others]


def format_fragment(body: str) -> str:
    """Return the elements `body` for a notebook cell, with styles that apply to nothing else on its page."""
    rules = (format_style_sheet(PRINT_STYLE) + _PAGE_STYLE + _BROWSER_STYLE).replace("body {", "& {")
    return escape_control_characters(
        f'<style>.quadrica-report {{{rules}}}</style><div class="quadrica-report">{body}</div>'
    )


def format_document(title: str, body: str, *, is_for_browser: bool) -> str:
    """Return the elements `body` as an HTML document that refers to no other file.

    `is_for_browser` adds the styles that Qt's rich text lacks.
    """
    style = format_style_sheet(PRINT_STYLE) + _PAGE_STYLE + _BROWSER_STYLE * is_for_browser
    return escape_control_characters(
        f'{HTML_SIGNATURE}<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{style}</style></head>\n<body>{body}\n</body></html>\n"
    )
