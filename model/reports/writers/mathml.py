"""Formulas and matrices as MathML, which a browser sets with no script and no network."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape

from ..blocks import Matrix, Variable

_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿⁱᵀ", "₀₁₂₃₄₅₆₇₈₉₋₊ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_TOKEN = re.compile(
    rf"(?P<superscript>[{_SUPERSCRIPTS}]+)|(?P<subscript>[{_SUBSCRIPTS}]+|_[A-Z]|(?<=ω)[0-9]+)"
    r"|(?P<number>[0-9]+(?:\.[0-9]+)?(?:e[−+]?[0-9]+)?)|(?P<fraction>[¼-¾⅐-⅞])"
    r"|(?P<word>ln|exp|max|min|[a-z]{3,})|(?P<space>\s+)|.[\u0300-\u036f]*",
    re.DOTALL,
)
_OPERATORS = frozenset("=<>≤≥≠≈+−±×→")
_BRACKETS = frozendict({"(": ")", "[": "]"})
_THIN_SPACE = '<mspace width="0.17em"></mspace>'


@dataclass(frozen=True)
class _Node:
    """One MathML element. `content` is that of a bracketed group without its brackets."""

    kind: str
    markup: str
    text: str = ""
    content: str = ""


def _join_nodes(nodes: Iterable[_Node]) -> str:
    return "".join(node.markup for node in nodes)


def _format_token(kind: str, text: str) -> str:
    plain = unicodedata.normalize("NFKC", text)
    match kind:
        case "superscript" | "subscript":
            return f"<mrow>{_join_nodes(_parse_nodes(_iterate_tokens([plain.removeprefix('_')])))}</mrow>"
        case "number" if "e" in text:
            mantissa, exponent = text.split("e")
            return f"<mrow><mn>{mantissa}</mn><mo>×</mo><msup><mn>10</mn><mn>{exponent}</mn></msup></mrow>"
        case "number":
            return f"<mn>{text}</mn>"
        case "fraction":
            numerator, denominator = plain.split("\N{FRACTION SLASH}")
            return f"<mfrac><mn>{numerator}</mn><mn>{denominator}</mn></mfrac>"
        case "space":
            return _THIN_SPACE
        case "word" | "letter":
            variant = ' mathvariant="normal"' if "Α" <= text <= "Ω" else ""
            return f"<mi{variant}>{escape(text)}</mi>"
    return f"<mo>{escape(text)}</mo>" if text in _OPERATORS else f"<mtext>{escape(text)}</mtext>"


def _iterate_tokens(parts: Iterable[str]) -> Iterator[_Node]:
    for part in parts:
        if not isinstance(part, Variable):
            for token in _TOKEN.finditer(part):
                kind = token.lastgroup or ("letter" if token[0][0].isalpha() else "symbol")
                yield _Node(kind, _format_token(kind, token[0]), token[0])
        elif match := re.fullmatch("([A-Za-z])([0-9]*)", part):
            yield _Node("letter", f"<mi>{match[1]}</mi>")
            if match[2]:
                yield _Node("subscript", f"<mn>{match[2]}</mn>")
        else:
            yield _Node("letter", f"<mtext>{escape(part)}</mtext>")


def _make_group(opening: str, nodes: list[_Node], closing: str) -> _Node:
    content = f"<mrow>{_join_nodes(nodes)}</mrow>"
    stretchy = "true" if "<mfrac>" in content else "false"
    left, right = (f'<mo stretchy="{stretchy}">{bracket}</mo>' for bracket in (opening, closing))
    is_fraction = [node.kind for node in nodes] == ["fraction"]
    return _Node(
        "coefficient" if is_fraction else "group", f"<mrow>{left}{content}{right}</mrow>", "", content
    )


def _attach_scripts(nodes: list[_Node]) -> list[_Node]:
    attached: list[_Node] = []
    for node in nodes:
        if node.kind not in ("subscript", "superscript"):
            attached.append(node)
            continue
        base = attached.pop() if attached else _Node("letter", "<mrow></mrow>")
        if node.kind == "subscript":
            scripted = base.markup + node.markup
            attached.append(_Node("indexed", f"<msub>{scripted}</msub>", scripted))
        elif base.kind == "indexed":
            attached.append(_Node("letter", f"<msubsup>{base.text}{node.markup}</msubsup>"))
        else:
            kind = "number" if base.kind == "number" else "letter"
            attached.append(_Node(kind, f"<msup>{base.markup}{node.markup}</msup>"))
    return attached


def _attach_roots(nodes: list[_Node]) -> list[_Node]:
    attached: list[_Node] = []
    for node in nodes:
        if attached and attached[-1].text == "√" and node.kind not in ("space", "symbol"):
            attached.pop()
            factor = attached.pop().markup if attached and attached[-1].kind == "number" else ""
            node = _Node("number", f"<mrow>{factor}<msqrt>{node.content or node.markup}</msqrt></mrow>")
        attached.append(node)
    return attached


def _stack_fractions(nodes: list[_Node]) -> list[_Node]:
    """Stack each quotient of single terms. One with a function or a longer denominator keeps its slash."""
    stacked: list[_Node] = []
    for index, node in enumerate(nodes):
        following = nodes[index + 1].kind if index + 1 < len(nodes) else "space"
        if len(stacked) > 1 and stacked[-1].text == "/" and following in ("space", "symbol"):
            numerator, earlier = stacked[-2], {item.kind for item in stacked[-4:-2]}
            is_argument = "word" in earlier or (
                numerator.content and len(stacked) > 2 and stacked[-3].kind not in ("space", "symbol")
            )
            if not is_argument and not {numerator.kind, node.kind} & {"space", "symbol", "word"}:
                del stacked[-2:]
                top, bottom = (item.content or item.markup for item in (numerator, node))
                node = _Node("fraction", f"<mfrac>{top}{bottom}</mfrac>")
        stacked.append(node)
    return stacked


def _parse_nodes(tokens: Iterable[_Node]) -> list[_Node]:
    """Return the top-level nodes of `tokens`. A bracket without a partner stays a symbol."""
    nodes: list[_Node] = []
    openings: list[int] = []
    for token in tokens:
        if openings and token.text == _BRACKETS[nodes[openings[-1]].text]:
            start = openings.pop()
            nodes[start:] = [_make_group(nodes[start].text, _arrange_nodes(nodes[start + 1 :]), token.text)]
            continue
        if token.text in _BRACKETS:
            openings.append(len(nodes))
        nodes.append(token)
    return _arrange_nodes(nodes)


def _arrange_nodes(nodes: list[_Node]) -> list[_Node]:
    """Build scripts, roots and fractions, and set the spacing of operators as the source has it."""
    nodes, arranged = _stack_fractions(_attach_roots(_attach_scripts(nodes))), list[_Node]()
    for index, node in enumerate(nodes):
        before = nodes[index - 1] if index else None
        after = nodes[index + 1] if index + 1 < len(nodes) else None
        if node.kind == "space" and any(item and item.text in _OPERATORS for item in (before, after)):
            continue
        if node.text in _OPERATORS:
            is_sign = (
                node.text in "+−±"
                and (not before or before.kind == "space")
                and after
                and after.kind != "space"
            )
            form = 'form="prefix" lspace="0" rspace="0"' if is_sign else 'form="infix"'
            node = _Node("sign" if is_sign else "operator", f"<mo {form}>{escape(node.text)}</mo>")
        elif (
            node.kind == "coefficient"
            and after
            and (
                after.kind in ("letter", "indexed")
                or [item.text for item in nodes[index + 1 : index + 3]][-1] == "ln"
            )
            and (not before or before.kind in ("space", "symbol"))
        ):
            node = _Node("fraction", node.content)
        arranged.append(node)
    return arranged


def format_formula(parts: Iterable[str]) -> str:
    """Return a run of `Math` and `Variable` parts as one element per term, between which a line can break."""
    terms: list[list[_Node]] = [[]]
    for node in _parse_nodes(_iterate_tokens(parts)):
        if node.kind == "operator" and terms[-1]:
            terms.append([])
        terms[-1].append(node)
    return "<wbr>".join(f"<math>{_join_nodes(term)}</math>" for term in terms if term)


def format_matrix(matrix: Matrix) -> str:
    """Return `matrix` in square brackets."""
    rows = (
        "".join(f"<mtd>{_join_nodes(_parse_nodes(_iterate_tokens([entry])))}</mtd>" for entry in row)
        for row in matrix.rows
    )
    body = "".join(f"<mtr>{row}</mtr>" for row in rows)
    return f"<math><mrow><mo>[</mo><mtable>{body}</mtable><mo>]</mo></mrow></math>"
