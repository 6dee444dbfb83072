"""One-line Unicode formulas as Typst mathematics."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from ..blocks import Variable

_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿⁱᵀ", "₀₁₂₃₄₅₆₇₈₉₋₊ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_TO_SUBSCRIPTS = str.maketrans("0123456789", _SUBSCRIPTS[:10])
_FIRST_PLACEHOLDER = 0xF0000
"""This private-use code point stands for `names[0]`, the next for `names[1]`, and so on."""
_TOKEN = re.compile(
    rf"[0-9]+(?:\.[0-9]+)?(?:e[−+-]?[0-9]+)?|[{_SUPERSCRIPTS}]+|[{_SUBSCRIPTS}]+|_[A-Za-z0-9]+"
    r"|[A-Za-z][a-z]{2,}|ln|\b(?:or|if|of|at)\b|\|[^\s|()]+\||.[\u0302\u0304]?",
    re.DOTALL,
)
_FINAL_ZERO = re.compile(r" \\u\{3d\} 0$")
"""A closing "= 0", which must not be alone on a line."""
_BRACKETS = frozendict({"(": ")", "[": "]"})
_ACCENTS = frozendict({"\u0302": "hat", "\u0304": "macron"})
_FUNCTIONS = frozenset({"ln", "log", "exp", "max", "min", "det", "sum"})
_SYMBOLS = frozendict(
    {"-": "−", "·": "dot.op", "½": "frac(1, 2)", "|": 'class("normal", bar.v)', "/": 'class("normal", slash)'}
)


@dataclass(frozen=True)
class _Atom:
    """Typst `source`. `content` is that source without its outer parentheses, if it has any."""

    kind: Literal["number", "letter", "name", "function", "group", "fraction", "operator", "space"]
    source: str
    content: str = ""
    is_fraction_group: bool = False

    @property
    def is_operand(self) -> bool:
        return self.kind not in ("operator", "space")


def _escape_character(character: str) -> str:
    return character if character.isalnum() else f"\\u{{{ord(character):x}}}"


def _convert_token(token: str) -> _Atom:
    if token[0] in "0123456789":
        mantissa, _, exponent = token.partition("e")
        return _Atom("number", f"{mantissa} times 10^({exponent})" if exponent else token)
    if token.isspace():
        return _Atom("space", "")
    if ord(token[0]) >= _FIRST_PLACEHOLDER:
        return _Atom("name", f"upright(#names.at({ord(token[0]) - _FIRST_PLACEHOLDER}))")
    if token in _SYMBOLS:
        return _Atom("number" if token == "½" else "operator", _SYMBOLS[token])
    if token[0] == "|":
        return _Atom("group", f"abs({_convert_formula(token[1:-1])})")
    if token[-1] in _ACCENTS and len(token) == 2:
        return _Atom("letter", f"{_ACCENTS[token[1]]}({_escape_character(token[0])})")
    if len(token) > 1:
        return _Atom("function", f'op("{token}")') if token in _FUNCTIONS else _Atom("name", f'"{token}"')
    return _Atom("letter" if token.isalpha() else "operator", _escape_character(token))


def _attach_script(atoms: list[_Atom], operator: str, script: str) -> None:
    base = atoms.pop() if atoms and atoms[-1].kind != "space" else _Atom("letter", '""')
    atoms.append(_Atom(base.kind, f"{base.source}{operator}({script})"))


def _parse_group(tokens: Iterator[str], opening: str) -> list[_Atom]:
    """Return one atom for the brackets that start with `opening`, or loose atoms if they never close."""
    atoms, is_closed = _parse_atoms(tokens, _BRACKETS[opening])
    if not is_closed:
        return [_convert_token(opening), *atoms]
    atoms = _stack_fractions(atoms)
    content = _join_atoms(atoms)
    source = f"{_escape_character(opening)} {content} {_escape_character(_BRACKETS[opening])}"
    is_fraction = opening == "(" and [atom.kind for atom in atoms] == ["fraction"]
    return [_Atom("group", f"lr({source})" if "frac(" in content else source, content, is_fraction)]


def _parse_atoms(tokens: Iterator[str], closing: str = "") -> tuple[list[_Atom], bool]:
    """Return the atoms up to the bracket `closing`, and whether it was found."""
    atoms: list[_Atom] = []
    for token in tokens:
        if token == closing:
            return atoms, True
        if token[0] in _SUPERSCRIPTS + _SUBSCRIPTS:
            script = " ".join(re.findall("[0-9]+|.", unicodedata.normalize("NFKC", token)))
            _attach_script(
                atoms, "^" if token[0] in _SUPERSCRIPTS else "_", script.replace("T", "upright(T)")
            )
        elif token[0] == "_" and len(token) > 1:
            _attach_script(atoms, "_", token[1:] if len(token) == 2 else f'"{token[1:]}"')
        elif token in ("√", "^"):
            following = next(tokens, " ")
            operand, *rest = (
                _parse_group(tokens, following) if following in _BRACKETS else [_convert_token(following)]
            )
            argument = operand.content or operand.source or '""'
            if token == "√":
                atoms.append(_Atom("group", f"sqrt({argument})"))
            else:
                _attach_script(atoms, "^", shrink_fractions(argument))
            atoms += rest
        else:
            atoms += _parse_group(tokens, token) if token in _BRACKETS else [_convert_token(token)]
    return atoms, False


def shrink_fractions(source: str) -> str:
    """Return `source` with small fractions, for a matrix or a fraction. The template defines dfrac."""
    return source.replace("dfrac(", "frac(")


def _join_operand(atoms: list[_Atom]) -> str:
    return atoms[0].content if len(atoms) == 1 and atoms[0].content else _join_atoms(atoms)


def _stack_fractions(atoms: list[_Atom]) -> list[_Atom]:
    """Replace each slash, and the operands that touch it, with a fraction. An ambiguous slash stays."""
    atoms, index = list(atoms), 0
    while index < len(atoms):
        if atoms[index].source == _SYMBOLS["/"]:
            start, stop = index, index + 1
            while start and atoms[start - 1].is_operand:
                start -= 1
            while stop < len(atoms) and atoms[stop].is_operand:
                stop += 1
            above, below = atoms[start:index], atoms[index + 1 : stop]
            follows_function = (
                start > 1 and atoms[start - 1].kind == "space" and atoms[start - 2].kind == "function"
            )
            is_ambiguous = follows_function or (
                bool(below)
                and (below[-1].kind == "function" or (len(below) > 1 and below[0].kind == "number"))
            )
            if above and below and not is_ambiguous:
                source = "dfrac({}, {})".format(
                    *(shrink_fractions(_join_operand(side)) for side in (above, below))
                )
                atoms[start:stop], index = [_Atom("fraction", source)], start
        index += 1
    return atoms


def _join_atoms(atoms: list[_Atom]) -> str:
    """Return the source of `atoms`, without the dots and parentheses that only one-line text needs."""
    sources, padding = [], _Atom("space", "")
    for previous, atom, following in zip([padding, *atoms], atoms, [*atoms[1:], padding]):
        if atom.is_fraction_group and not previous.is_operand and following.kind != "number":
            atom = replace(atom, source=atom.content)
        elif atom.source == _SYMBOLS["·"] and following.kind == "letter" and previous.kind != "name":
            continue
        elif atom.kind == "space" and previous.is_operand and following.is_operand:
            atom = replace(atom, source="" if "function" in (previous.kind, following.kind) else "thin")
        sources.append(atom.source)
    return " ".join(filter(None, sources))


@lru_cache(maxsize=4096)
def _convert_formula(formula: str) -> str:
    formula = re.sub("(?<=ω)[0-9]+", lambda match: match[0].translate(_TO_SUBSCRIPTS), formula)
    return _join_atoms(_stack_fractions(_parse_atoms(iter(_TOKEN.findall(formula)))[0]))


def convert_math(parts: Sequence[str]) -> tuple[str, list[str]]:
    """Return the Typst source of the `Math` and `Variable` `parts`, and the `names` that it refers to.

    Users' names never enter the source, except for one letter with digits, such as x1.
    """
    formula, names = "", list[str]()
    for part in parts:
        if not isinstance(part, Variable):
            formula += part
        elif re.fullmatch("[A-Za-z][0-9]*", part):
            formula += part.translate(_TO_SUBSCRIPTS)
        else:
            formula += chr(_FIRST_PLACEHOLDER + len(names))
            names.append(str(part))
    source = _convert_formula(formula)
    if formula.count(", ") > 3:  # Typst breaks a formula only after an operator or a relation
        source = source.replace(_escape_character(","), 'class("binary", \\,)')
    return _FINAL_ZERO.sub(' class("normal", thick = thick 0)', source), names
