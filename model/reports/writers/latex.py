"""Blocks as a LaTeX fragment, whose first lines name the packages and the engine that it needs."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby

from ...formatting import escape_control_characters, format_list
from ..blocks import Block, Cell, Matrix, Paragraph, TableBlock, extract_matrices, get_plain_text
from .formulas import BRACKETS, SUBSCRIPTS, SUPERSCRIPTS, Node, Row, join_parts, parse_formula

PAGE_WIDTH = 62
"""In characters. A wider table is split into several, so that it stays on the page."""
MAX_TABLE_LINES = 35
MAX_INLINE_SHAPE = (16, 7)
"""The rows and columns of the largest matrix inside a table. A larger one follows it, split into blocks."""

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
_SYMBOLS = {chr(0x3B1 + index): f"\\{name} " for index, name in enumerate(_GREEK_NAMES.split())}
_SYMBOLS |= {letter: _SYMBOLS[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_SYMBOLS |= {greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("οΑΒΕΖΗΙΚΜΝΟΡΤΧ", "oABEZHIKMNOPTX")}
_SYMBOLS |= {"−": "-", "·": r"\cdot ", "×": r"\times ", "±": r"\pm ", "½": r"\tfrac{1}{2}", "∞": r"\infty "}
_SYMBOLS |= {
    "≤": r"\le ",
    "≥": r"\ge ",
    "≠": r"\ne ",
    "≈": r"\approx ",
    "‖": r"\|",
    "→": r"\to ",
    "µ": r"\mu ",
}
_SYMBOLS |= {"√": r"\surd ", "°": r"{}^{\circ}", "′": "{}'", "″": "{}''", "∆": r"\Delta ", "∑": r"\Sigma "}
_SYMBOLS |= {"∂": r"\partial ", "ϕ": r"\phi ", "ϵ": r"\epsilon ", "ϑ": r"\vartheta ", "ℓ": r"\ell "}
_ACCENTS_ABOVE = {
    "\u0300": ("`", "grave"),
    "\u0301": ("'", "acute"),
    "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"),
    "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"),
    "\u0308": ('"', "ddot"),
    "\u030a": ("r", "mathring"),
    "\u030c": ("v", "check"),
}
"""The text-mode and the math-mode command for each combining character."""
_ACCENTS_BELOW = {"\u0323": "d", "\u0327": "c", "\u0331": "b"}
_T1_CHARACTER = re.compile("[«»ÐÞðþĄąĐđĘęĮįŊŋŲų‚„‹›]")
"""pdfLaTeX needs the T1 font encoding for these."""
_UNSUPPORTED_CHARACTER = re.compile("[^\0-~\xa0-ſȘ-ț‐-—‘-‚“-„†-•…‰‹›€№™]|[ĦħĸĿŀŉŦŧſ]")
"""pdfLaTeX has no definition for these."""
_ESCAPES = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r'\texttt{"}',
}
_TOKEN = re.compile(f".[\u0300-\u036f]+|ω[0-9]+|[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+|--|.", re.DOTALL)


def _format_node(node: Node, names: Sequence[str]) -> str:
    text, rows = node.text, [_format_row(row, names) for row in node.rows]
    match node.kind:
        case "group":
            left, right = (_SYMBOLS.get(bracket, bracket) for bracket in (text, BRACKETS[text]))
            return rf"\left{left}{rows[0]}\right{right}" if node.has_fraction else f"{left}{rows[0]}{right}"
        case "fraction":
            return (r"\dfrac" if r"\frac" in "".join(rows) else r"\frac") + "{{{}}}{{{}}}".format(*rows)
        case "root":
            return rf"\sqrt{{{rows[0]}}}"
        case "script":
            return f"{rows[0] or '{}'}{text}{{{rows[1]}}}"
        case "name":
            return rf"\text{{{_format_prose(names[int(text)])}}}"
        case "function":
            return rf"\operatorname{{{text}}}" if text == "sum" else f"\\{text} "
        case "word":
            return {"": "", "T": r"\top ", "or": r"\text{ or }"}.get(text, rf"\text{{{text}}}")
        case "number" if "e" in text:
            return r"{}\times 10^{{{}}}".format(*text.replace("−", "-").split("e"))
    if not text.isascii():
        return _SYMBOLS.get(text) or _compose_accents(text)
    return text.replace("%", r"\%")


def _format_row(row: Row, names: Sequence[str]) -> str:
    return "".join(_format_node(node, names) for node in row)


def _format_math(parts: Iterable[str]) -> str:
    """Return the LaTeX source of the `Math` and `Variable` `parts`."""
    formula, names = join_parts(parts)
    source = _format_row(parse_formula(formula), names)
    # TeX does not break a list of coordinates at its commas.
    return source.replace(", ", r",\allowbreak ") if formula.count(", ") > 3 else source


def _compose_accents(cluster: str) -> str:
    """Return commands for a Latin or Greek letter with accents, or else `cluster` unchanged."""
    base, *accents = list(unicodedata.normalize("NFD", cluster))
    is_latin = base.isascii() and base.isalpha()
    if not (is_latin or base in _SYMBOLS) or set(accents) - {*_ACCENTS_ABOVE, *_ACCENTS_BELOW}:
        return cluster
    above = [_ACCENTS_ABOVE[accent] for accent in accents if accent in _ACCENTS_ABOVE]
    latex = base if is_latin else _SYMBOLS[base]
    if is_latin and above:
        latex = f"\\{above.pop(0)[0]}{{{('\\' if base in 'ij' else '')}{base}}}"
    if above or not is_latin:  # text-mode accents neither stack nor apply to Greek letters
        latex = rf"\text{{{latex}}}" if is_latin else latex
        for _, command in above:
            latex = f"\\{command}{{{latex}}}"
        latex = rf"\ensuremath{{{latex}}}"
    for accent in accents:
        latex = f"\\{_ACCENTS_BELOW[accent]}{{{latex}}}" if accent in _ACCENTS_BELOW else latex
    return latex


def _format_prose(text: str) -> str:
    def format_token(match: re.Match[str]) -> str:
        part = match[0]
        if part[0] in _ESCAPES:
            return _ESCAPES[part[0]] + part[1:]
        is_accented = any(map(unicodedata.combining, unicodedata.normalize("NFD", part)))
        if is_accented and part not in _SYMBOLS and _UNSUPPORTED_CHARACTER.search(part):
            return _compose_accents(part)
        if part[0] in _SYMBOLS or part[0] in SUPERSCRIPTS + SUBSCRIPTS:
            return rf"\ensuremath{{{_SYMBOLS.get(part) or _format_math([part])}}}"
        return "-{}-{}" if part == "--" else part

    return _TOKEN.sub(format_token, unicodedata.normalize("NFC", escape_control_characters(text)))


def _format_cell(cell: Cell) -> str:
    if isinstance(cell, Matrix):
        body = r" \\ ".join(" & ".join(_format_math([entry]) for entry in row) for row in cell.rows)
        return rf"$\left[\begin{{array}}{{{'r' * len(cell.rows[0])}}} {body} \end{{array}}\right]$"
    fragments = []
    for is_math, parts in groupby(
        [cell] if isinstance(cell, str) else cell, lambda part: type(part) is not str
    ):
        if is_math:
            fragments.append(f"${_format_math(parts)}$")
        else:
            fragments += map(_format_prose, parts)
    return "".join(fragments)


def _estimate_length(text: str) -> float:
    """Return the width of `text` in digits. A minus sign is wider, and an exponent becomes a power of 10."""
    return len(text) + 0.6 * text.count("−") + 3.5 * len(re.findall("[0-9]e[−0-9]", text))


def _estimate_width(cell: Cell) -> float:
    if isinstance(cell, Matrix):
        return sum(max(map(_estimate_length, column)) + 2 for column in zip(*cell.rows)) + 6
    return _estimate_length(get_plain_text(cell)) + 3


def _format_table(table: TableBlock) -> str:
    """Return `table`, followed by each of its matrices that is too large for a cell."""
    max_width = 1.2 * PAGE_WIDTH - max(_estimate_width(row[0]) for row in table.rows)
    table, extracted = extract_matrices(
        table,
        lambda matrix: (
            len(matrix.rows) > MAX_INLINE_SHAPE[0]
            or len(matrix.rows[0]) > MAX_INLINE_SHAPE[1]
            or _estimate_width(matrix) > max_width
        ),
    )
    matrices = (
        f"\\noindent {', '.join(map(_format_cell, headings))}:\\nopagebreak\n{_format_tabulars(entries)}"
        for *headings, entries in extracted
    )
    return "\n\n".join([_format_tabulars(table), *matrices])


def _format_tabulars(table: TableBlock) -> str:
    row_height = max(len(cell.rows) if isinstance(cell, Matrix) else 1 for row in table.rows for cell in row)
    rows_per_page = MAX_TABLE_LINES // row_height
    heading_width, *widths = (max(map(_estimate_width, column)) for column in zip(*table.rows))
    groups: list[list[int]] = []
    for index, width in enumerate(widths):
        if not groups or heading_width + sum(widths[c] for c in groups[-1]) + width > PAGE_WIDTH:
            groups.append([])
        groups[-1].append(index)
    parts = []
    for group in groups:
        # The empty group keeps a name that starts with [ or * from being read as part of \\.
        header, *body = (
            "{}" + " & ".join(map(_format_cell, [row[0], *(row[c + 1] for c in group)])) + r" \\"
            for row in table.rows
        )
        excess = (heading_width + widths[group[0]]) / PAGE_WIDTH
        size = r"\tiny" if excess > 1.3 else r"\scriptsize" if excess > 1 else ""
        for first in range(0, len(body), rows_per_page):
            rows = "\n".join([header + r" \hline", *body[first : first + rows_per_page]])
            tabular = f"\\begin{{tabular}}{{l{'r' * len(group)}}}\n{rows}\n\\end{{tabular}}"
            spacing = r"\renewcommand{\arraystretch}{1.3}" if r"\frac" in rows else ""
            parts.append(f"\\begin{{center}}{size}{spacing}\n{tabular}\n\\end{{center}}")
    return "\n".join(parts)


def _format_paragraph(paragraph: Paragraph) -> str:
    text = _format_cell(paragraph.text)
    length = len(get_plain_text(paragraph.text))
    if paragraph.tone in ("verdict", "heading"):
        if length > 4 * PAGE_WIDTH:  # a heading cannot break across pages
            return rf"\bigskip{{\raggedright\bfseries {text}\par}}"
        alignment = r"\raggedright " if length > 0.7 * PAGE_WIDTH else ""
        return f"\\{('sub' if paragraph.tone == 'heading' else '')}subsection*{{{alignment}{text}}}"
    # A long equation has too few places to break for justified lines.
    return rf"{{\raggedright {text}\par}}" if length > PAGE_WIDTH else rf"\noindent {text}"


def _format_requirements(body: str) -> str:
    """Return the comment lines that name what `body` needs in order to compile."""
    lines = [r"% Needs \usepackage{amsmath}"]
    if characters := sorted(set(_UNSUPPORTED_CHARACTER.findall(body))):
        lines.append(
            r"% Needs LuaLaTeX or XeLaTeX, \usepackage{fontspec}, and \setmainfont with a font that has: "
            + format_list(characters)
        )
    elif _T1_CHARACTER.search(body):
        lines.append(r"% Needs \usepackage[T1]{fontenc}")
    return "\n".join(lines)


def format_latex(blocks: list[Block]) -> str:
    """Return `blocks` as a fragment for the body of a LaTeX document."""
    body = "\n\n".join(
        _format_table(block) if isinstance(block, TableBlock) else _format_paragraph(block)
        for block in blocks
    )
    return f"{_format_requirements(body)}\n{body}\n"
