"""Formulas as Typst mathematics."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .formulas import BRACKETS, Node, Row, iterate_neighbours, join_parts, parse_formula

_FINAL_ZERO = re.compile(r" \\u\{3d\} 0$")
"""A closing "= 0", which must not be alone on a line."""
_ACCENTS = frozendict({"\u0302": "hat", "\u0304": "macron"})
_SYMBOLS = frozendict(
    {
        "-": "−",
        "−": "−",
        "·": "dot.op",
        "½": "frac(1, 2)",
        "|": 'class("normal", bar.v)',
        "/": 'class("normal", slash)',
    }
)


def escape_character(character: str) -> str:
    """Return the Typst source of `character`, which has no syntactic meaning in it."""
    return character if character.isalnum() else f"\\u{{{ord(character):x}}}"


def shrink_fractions(source: str) -> str:
    """Return `source` with small fractions, for a matrix or a fraction. The template defines dfrac."""
    return source.replace("dfrac(", "frac(")


def _format_node(node: Node) -> str:
    text, rows = node.text, [_format_row(row) or '""' for row in node.rows]
    match node.kind:
        case "group" if text in "|‖":
            return f"{'abs' if text == '|' else 'norm'}({rows[0]})"
        case "group":
            source = f"{escape_character(text)} {rows[0]} {escape_character(BRACKETS[text])}"
            return f"lr({source})" if "frac(" in source else source
        case "fraction":
            return "dfrac({}, {})".format(*map(shrink_fractions, rows))
        case "root":
            return f"sqrt({rows[0]})"
        case "script":
            return f"{rows[0]}{text}({shrink_fractions(rows[1])})"
        case "name":
            return f"upright(#names.at({text}))"
        case "function":
            return f'op("{text}")'
        case "word":
            return f'"{text}"'
        case _ if text in _SYMBOLS:
            return _SYMBOLS[text]
        case "number":
            mantissa, _, exponent = text.partition("e")
            return f"{mantissa} times 10^({exponent})" if exponent else mantissa
    source = escape_character(text[0])
    return f"{_ACCENTS[text[1]]}({source})" if len(text) == 2 else source


def _format_row(row: Row) -> str:
    sources = []
    for previous, node, following in iterate_neighbours(row):
        if node.kind != "space":
            sources.append(_format_node(node))
        elif all(item.is_operand and item.kind != "function" for item in (previous, following)):
            sources.append("thin")
    return " ".join(sources)


@lru_cache(maxsize=4096)
def _convert_formula(formula: str) -> str:
    source = _format_row(parse_formula(formula))
    if formula.count(", ") > 3:  # Typst breaks a formula only after an operator or a relation
        source = source.replace(escape_character(","), 'class("binary", \\,)')
    return _FINAL_ZERO.sub(' class("normal", thick = thick 0)', source)


def convert_math(parts: Sequence[str]) -> tuple[str, list[str]]:
    """Return the Typst source of the `Math` and `Variable` `parts`, and the names that it refers to."""
    formula, names = join_parts(parts)
    return _convert_formula(formula), names
