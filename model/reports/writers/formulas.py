"""One-line Unicode formulas as trees, from which each writer sets real mathematics."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..blocks import SUBSCRIPT_DIGITS, Variable

SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿⁱᵀ", "₀₁₂₃₄₅₆₇₈₉₋₊ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_FIRST_PLACEHOLDER = 0xF0000
"""This private-use code point stands for the first name, the next for the second, and so on."""
_TOKEN = re.compile(
    rf"[0-9]+(?:\.[0-9]+)?(?:e[−+-]?[0-9]+)?|[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+|_[A-Za-z0-9]+"
    r"|[A-Za-z][a-z]{2,}|ln|\b(?:or|if|of|at)\b|\|[^\s|()]+\||‖[^‖]+‖|.[\u0302\u0304]?",
    re.DOTALL,
)
_FUNCTIONS = frozenset({"ln", "log", "exp", "max", "min", "det", "sum"})
BRACKETS = frozendict({"(": ")", "[": "]", "|": "|", "‖": "‖"})

type Row = tuple[Node, ...]


@dataclass(frozen=True)
class Node:
    """One element of a formula.

    Attributes:
        text: A token; the opening bracket of a group; "^" or "_" for a script; the index of a name.
        rows: The content of a group or root; the two parts of a fraction; the base and the script.
    """

    kind: Literal[
        "number",
        "letter",
        "word",
        "name",
        "function",
        "operator",
        "space",
        "group",
        "fraction",
        "root",
        "script",
    ]
    text: str = ""
    rows: tuple[Row, ...] = ()

    @property
    def is_operand(self) -> bool:
        return self.kind not in ("operator", "space")

    @property
    def base_kind(self) -> str:
        """The kind of the node without its scripts."""
        return self.rows[0][0].base_kind if self.kind == "script" else self.kind

    @property
    def has_fraction(self) -> bool:
        return self.kind == "fraction" or any(node.has_fraction for row in self.rows for node in row)


_SPACE = Node("space", " ")


def iterate_neighbours(row: Row) -> Iterator[tuple[Node, Node, Node]]:
    """Yield each node of `row` between its neighbours. A space stands in for one that is absent."""
    return zip((_SPACE, *row), row, (*row[1:], _SPACE))


def _parse_token(token: str) -> Node:
    if token[0] in "0123456789½":
        return Node("number", token)
    if token.isspace():
        return _SPACE
    if ord(token[0]) >= _FIRST_PLACEHOLDER:
        return Node("name", str(ord(token[0]) - _FIRST_PLACEHOLDER))
    if token[0] in "|‖" and len(token) > 2:
        return Node("group", token[0], (parse_formula(token[1:-1]),))
    if len(token) > 1 and token.isalpha():
        return Node("function" if token in _FUNCTIONS else "word", token)
    return Node("letter" if token[0].isalpha() else "operator", token)


def _remove_parentheses(row: Row) -> Row:
    return row[0].rows[0] if len(row) == 1 and (row[0].kind, row[0].text) == ("group", "(") else row


def _parse_item(token: str, tokens: Iterator[str]) -> list[Node]:
    """Return one node for `token` or for the brackets that it opens, or loose nodes if they never close."""
    if token not in ("(", "["):
        return [_parse_token(token)]
    nodes, is_closed = _parse_nodes(tokens, BRACKETS[token])
    return [Node("group", token, (_arrange_nodes(nodes),))] if is_closed else [_parse_token(token), *nodes]


def _parse_nodes(tokens: Iterator[str], closing: str = "") -> tuple[list[Node], bool]:
    """Return the nodes up to the bracket `closing`, and whether it was found."""
    nodes: list[Node] = []

    def attach_script(operator: str, script: Row) -> None:
        base = nodes.pop() if nodes and nodes[-1].kind != "space" else Node("word")
        nodes.append(Node("script", operator, ((base,), script)))

    for token in tokens:
        if token == closing:
            return nodes, True
        if token[0] in SUPERSCRIPTS + SUBSCRIPTS:
            texts = re.findall("[0-9]+|.", unicodedata.normalize("NFKC", token))
            script = tuple(Node("word", text) if text == "T" else _parse_token(text) for text in texts)
            attach_script("^" if token[0] in SUPERSCRIPTS else "_", script)
        elif token[0] == "_" and len(token) > 1:
            attach_script("_", (_parse_token(token[1]) if len(token) == 2 else Node("word", token[1:]),))
        elif token in ("√", "^"):
            operand, *rest = _parse_item(next(tokens, " "), tokens)
            if token == "√":
                nodes.append(Node("root", rows=(_remove_parentheses((operand,)),)))
            else:
                attach_script("^", _remove_parentheses((operand,)))
            nodes += rest
        else:
            nodes += _parse_item(token, tokens)
    return nodes, False


def _stack_fractions(nodes: list[Node]) -> Row:
    """Replace each slash, and the operands that touch it, with a fraction. An ambiguous slash stays."""
    nodes, index = list(nodes), 0
    while index < len(nodes):
        if nodes[index].text == "/":
            start, stop = index, index + 1
            while start and nodes[start - 1].is_operand:
                start -= 1
            while stop < len(nodes) and nodes[stop].is_operand:
                stop += 1
            above, below = tuple(nodes[start:index]), tuple(nodes[index + 1 : stop])
            is_argument = [node.kind for node in nodes[max(start - 2, 0) : start]] == ["function", "space"]
            is_product = len(below) > 1 and below[0].kind == "number"
            if above and below and not (is_argument or is_product or below[-1].kind == "function"):
                parts = _remove_parentheses(above), _remove_parentheses(below)
                nodes[start:stop], index = [Node("fraction", rows=parts)], start
        index += 1
    return tuple(nodes)


def _arrange_nodes(nodes: list[Node]) -> Row:
    """Stack the fractions, and omit the dots and parentheses that only one-line text needs."""
    arranged = []
    for previous, node, following in iterate_neighbours(_stack_fractions(nodes)):
        content = _remove_parentheses((node,))
        is_fraction = [item.kind for item in content] == ["fraction"]
        if is_fraction and not previous.is_operand and following.kind != "number":
            arranged.append(content[0])
        elif node.text != "·" or following.base_kind != "letter" or previous.base_kind in ("name", "word"):
            arranged.append(node)
    return tuple(arranged)


@lru_cache(maxsize=4096)
def parse_formula(formula: str) -> Row:
    """Return the nodes of the `Math` text `formula`."""
    formula = re.sub("(?<=ω)[0-9]+", lambda match: match[0].translate(SUBSCRIPT_DIGITS), formula)
    return _arrange_nodes(_parse_nodes(iter(_TOKEN.findall(formula)))[0])


def join_parts(parts: Iterable[str]) -> tuple[str, list[str]]:
    """Return one formula for the `Math` and `Variable` `parts`, and the names that its name nodes index.

    Users' names are never parsed, except for one letter with digits, such as x1.
    """
    formula, names = "", list[str]()
    for part in parts:
        if not isinstance(part, Variable):
            formula += part
        elif re.fullmatch("[A-Za-z][0-9]*", part):
            formula += part.translate(SUBSCRIPT_DIGITS)
        else:
            formula += chr(_FIRST_PLACEHOLDER + len(names))
            names.append(str(part))
    return formula, names
