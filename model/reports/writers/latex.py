"""Blocks as a LaTeX fragment, whose first lines name the packages and the engine that it needs."""

import re
import unicodedata
from itertools import groupby

from ...formatting import escape_control_characters, format_list
from ..blocks import Block, Cell, Matrix, Paragraph, TableBlock, Variable, extract_matrices, get_plain_text
from .formulas import BRACKETS, Node, Row, parse_formula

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
_SYMBOLS |= {"−": "-", "·": r"\,", "×": r"\times ", "±": r"\pm ", "½": r"\tfrac{1}{2}", "∞": r"\infty "}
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
_SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺⁼⁽⁾ⁿⁱᵀ", [*"0123456789-+=()ni", r"{\top}"]))
_SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₋₊₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "0123456789-+=()aehijklmnoprstuvx"))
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
_TOKEN = re.compile(
    f".[\u0300-\u036f]+|ω[0-9]+|[{''.join(_SUPERSCRIPTS)}]+|[{''.join(_SUBSCRIPTS)}]+|--|.", re.DOTALL
)


def _format_structure(row: Row) -> str:
    """Return `row` with commands for its fractions, roots and scripts, and its other symbols unchanged."""

    def format_node(node: Node) -> str:
        rows = list(map(_format_structure, node.rows))
        match node.kind:
            case "group" if node.has_fraction:
                return rf"\left{node.text}{rows[0]}\right{BRACKETS[node.text]}"
            case "group":
                return f"{node.text}{rows[0]}{BRACKETS[node.text]}"
            case "fraction":
                return (r"\dfrac" if r"\frac" in "".join(rows) else r"\frac") + "{{{}}}{{{}}}".format(*rows)
            case "root":
                return rf"\sqrt{{{rows[0]}}}"
            case "script":
                script = r"{\top}" if rows[1] == "T" else rows[1]
                return f"{rows[0]}{node.text}{{{script}}}"
        return node.text

    return "".join(map(format_node, row))


def _format_math(formula: str) -> str:
    if "/" in formula or "√" in formula:
        formula = _format_structure(parse_formula(formula))
    formula = re.sub(r"([0-9])e(−?[0-9]+)", r"\1×10^{\2}", formula)
    formula = re.sub(r"·(?=\(?−?[0-9]|\\)", r"\\cdot ", formula)  # a space alone would join two numbers
    formula = re.sub(r"ω([0-9]+)", r"ω_{\1}", formula)
    for operator, table in (("^", _SUPERSCRIPTS), ("_", _SUBSCRIPTS)):
        for run in sorted(set(re.findall(f"[{''.join(table)}]+", formula)), key=len, reverse=True):
            formula = formula.replace(run, f"{operator}{{{''.join(table[c] for c in run)}}}")
    formula = re.sub(
        r"(?<![A-Za-z\\])(ln|exp)\b",
        r"\\\1 ",
        formula.replace("%", r"\%").replace("undefined", r"\text{undefined}"),
    )
    if formula.count(", ") > 3:  # TeX does not break a list of coordinates at its commas
        formula = formula.replace(", ", r",\allowbreak ")
    return "".join(_SYMBOLS.get(c, c) for c in formula)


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
        if part[0] in _SYMBOLS or part[0] in _SUPERSCRIPTS or part[0] in _SUBSCRIPTS:
            return rf"\ensuremath{{{{}}{_format_math(part)}}}".replace(r"\,", r"\cdot ")
        return "-{}-{}" if part == "--" else part

    return _TOKEN.sub(format_token, unicodedata.normalize("NFC", escape_control_characters(text)))


def _format_variable(name: str) -> str:
    if match := re.fullmatch(r"([A-Za-z])([0-9]*)", name):
        return f"{match[1]}_{{{match[2]}}}" if match[2] else name
    return rf"\text{{{_format_prose(name)}}}"


def _format_cell(cell: Cell) -> str:
    if isinstance(cell, Matrix):
        body = r" \\ ".join(" & ".join(map(_format_math, row)) for row in cell.rows)
        return rf"$\left[\begin{{array}}{{{'r' * len(cell.rows[0])}}} {body} \end{{array}}\right]$"
    fragments = []
    for is_math, parts in groupby(
        [cell] if isinstance(cell, str) else cell, lambda part: type(part) is not str
    ):
        if is_math:
            formulas = (
                _format_variable(part) if isinstance(part, Variable) else _format_math(part) for part in parts
            )
            fragments.append(f"${''.join(formulas)}$")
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
