"""Formulas and matrices as MathML, which a browser sets with no script and no network."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from ..blocks import Matrix
from .formulas import BRACKETS, Node, Row, iterate_neighbours, join_parts, parse_formula

_OPERATORS = frozenset("=<>≤≥≠≈+−±×→")


def _format_node(node: Node, names: Sequence[str]) -> str:
    text, rows = escape(node.text), [_format_row(row, names) for row in node.rows]
    match node.kind:
        case "group":
            stretchy = "true" if node.has_fraction else "false"
            left, right = (f'<mo stretchy="{stretchy}">{item}</mo>' for item in (text, BRACKETS[text]))
            return f"<mrow>{left}{rows[0]}{right}</mrow>"
        case "fraction":
            return f"<mfrac>{''.join(rows)}</mfrac>"
        case "root":
            return f"<msqrt>{rows[0]}</msqrt>"
        case "script" if text == "^" and (base := node.rows[0][0]).kind == "script" and base.text == "_":
            return f"<msubsup>{''.join(_format_row(row, names) for row in base.rows)}{rows[1]}</msubsup>"
        case "script":
            return ("<msup>{}{}</msup>" if text == "^" else "<msub>{}{}</msub>").format(*rows)
        case "name":
            return f"<mtext>{escape(names[int(text)])}</mtext>"
        case "number" if text == "½":
            return '<mfrac displaystyle="false"><mn>1</mn><mn>2</mn></mfrac>'
        case "number" if "e" in text:
            return "<mn>{}</mn><mo>×</mo><msup><mn>10</mn><mn>{}</mn></msup>".format(*text.split("e"))
        case "number":
            return f"<mn>{text}</mn>"
        case "letter" | "function":
            return f'<mi mathvariant="normal">{text}</mi>' if "Α" <= text <= "Ω" else f"<mi>{text}</mi>"
        case "space":
            return '<mspace width="0.17em"></mspace>'
    return f"<mtext>{text}</mtext>"


def _iterate_elements(row: Row, names: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Yield the markup of each node of `row`, and whether a line may break before it."""
    for previous, node, following in iterate_neighbours(row):
        if node.text in _OPERATORS:
            is_sign = node.text in "+−±" and previous.kind == "space" and following.kind != "space"
            form = 'form="prefix" lspace="0" rspace="0"' if is_sign else 'form="infix"'
            yield f"<mo {form}>{escape(node.text)}</mo>", not is_sign
        elif node.kind != "space" or not {previous.text, following.text} & _OPERATORS:
            yield _format_node(node, names), False


def _format_row(row: Row, names: Sequence[str] = ()) -> str:
    return f"<mrow>{''.join(markup for markup, _ in _iterate_elements(row, names))}</mrow>"


def format_formula(parts: Iterable[str]) -> str:
    """Return a run of `Math` and `Variable` parts as one element per term, between which a line can break."""
    formula, names = join_parts(parts)
    terms = [""]
    for markup, is_break in _iterate_elements(parse_formula(formula), names):
        terms += [""] if is_break else []
        terms[-1] += markup
    return "<wbr>".join(f"<math>{term}</math>" for term in terms if term)


def format_matrix(matrix: Matrix) -> str:
    """Return `matrix` in square brackets."""
    rows = (
        "".join(f"<mtd>{_format_row(parse_formula(entry))}</mtd>" for entry in row) for row in matrix.rows
    )
    body = "".join(f"<mtr>{row}</mtr>" for row in rows)
    return f"<math><mrow><mo>[</mo><mtable>{body}</mtable><mo>]</mo></mrow></math>"
