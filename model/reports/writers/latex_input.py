"""Users' LaTeX formulas as MathML and as Typst mathematics. Neither output can hold their markup or code."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
lazy from xml.etree import ElementTree

lazy from latex2mathml.converter import convert_to_element

from .typst_math import escape_character

MAX_DEPTH, MAX_LENGTH = 40, 1_000
_DEFINITION = re.compile(r"\\(?:[egx]?def|let|(?:re)?new(?:command|environment))(?![A-Za-z])")
"""A macro could expand without bound."""
_OPERATOR_NAME = re.compile(r"\\operatorname\*?\s*\{((?:[A-Za-z ~]|\\[,;: ])+)\}|\\(arg)(?![A-Za-z])")
"""latex2mathml lacks the command arg, and accepts only letters in a name."""
_SAFE_ATTRIBUTES = re.compile(
    "accent|columnalign|displaystyle|fence|form|line.*|math(?:color|variant)|notation|stretchy|width"
)
_COLOURS = frozenset({"red", "blue", "green", "orange", "purple", "gray"})
_VARIANTS = frozendict(
    {"normal": "upright", "bold": "bold", "bold-italic": "bold", "script": "cal", "sans-serif": "sans"}
    | {"double-struck": "bb", "fraktur": "frak", "monospace": "mono"}
)
_MARKS_ABOVE = frozendict(
    {"^": "hat", "~": "tilde", "¯": "macron", "―": "overline", "→": "arrow", "˙": "dot", "⏞": "overbrace"}
)
_MARKS_BELOW = frozendict({"―": "underline", "⏟": "underbrace"})
_TEMPLATES = frozendict(
    msub="attach({}, b: {})",
    msup="attach({}, t: {})",
    msubsup="attach({}, b: {}, t: {})",
    munder="attach(limits({}), b: {})",
    mover="attach(limits({}), t: {})",
    munderover="attach(limits({}), b: {}, t: {})",
    mfrac="frac({}, {})",
    mroot="root({1}, {0})",
)


@dataclass(frozen=True)
class Formula:
    """One formula as `mathml`, and as `typst` source that refers to the literal strings `names`."""

    mathml: str
    typst: str
    names: tuple[str, ...]


class _TypstConverter:
    """Raises ValueError for an element that it cannot set."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def _quote_text(self, text: str) -> str:
        self.names.append(text)
        return f"#names.at({len(self.names) - 1})"

    def _convert_token(self, element: ElementTree.Element) -> str:
        text = element.text or ""
        if text.startswith("\\") and len(text) > 1:
            raise ValueError(f"unknown command {text}")
        if element.tag == "mtext":
            source = f"upright({self._quote_text(text)})"
        elif re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) or text == "&":
            source = text
        elif len(text) > 1:
            has_limits = text.endswith(("max", "min", "lim"))
            source = f"op({self._quote_text(text)}, limits: #{str(has_limits).lower()})"
        elif text in ("|", "‖", "/"):
            source = f'class("normal", {escape_character(text)})'
        else:
            source = escape_character(text) if text else ""
        variant = _VARIANTS.get(element.get("mathvariant", ""))
        return f"{variant}({source})" if variant and source not in ("", "&") else source

    def _convert_row(self, element: ElementTree.Element, depth: int) -> str:
        sources = [self.convert_element(child, depth) for child in element]
        for index, child in enumerate(element[1:-1], 1):  # the brackets of a matrix are its siblings
            if child.tag == "mtable" and element[index - 1].tag == element[index + 1].tag == "mo":
                sources[index - 1 : index + 2] = "", f"lr({' '.join(sources[index - 1 : index + 2])})", ""
        source = " ".join(sources).strip() or '""'
        return f"lr({source})" if len(element) and element[0].get("fence") == "true" else source

    def convert_element(self, element: ElementTree.Element, depth: int = 0) -> str:
        """Return the Typst source of `element`, which has `depth` ancestors."""
        if (depth := depth + 1) > MAX_DEPTH:
            raise ValueError("nested too deeply")
        if element.tag in _TEMPLATES:
            parts = [self.convert_element(child, depth) or '""' for child in element]
            if len(parts) != _TEMPLATES[element.tag].count("{"):
                raise ValueError(f"{element.tag} has {len(parts)} arguments")
            marks = {"mover": _MARKS_ABOVE, "munder": _MARKS_BELOW}.get(element.tag)
            if marks and element[1].text in marks:
                return f"{marks[element[1].text]}({parts[0]})"
            if element.get("linethickness") == "0":
                return "vec(delim: #none, {}, {})".format(*parts)
            return _TEMPLATES[element.tag].format(*parts)
        match element.tag:
            case "mi" | "mn" | "mo" | "mtext":
                return self._convert_token(element)
            case "mspace" if element.get("linebreak"):
                return "#linebreak() "
            case "mspace":
                width = re.fullmatch(r"-?[0-9]{1,2}(\.[0-9]+)?em", element.get("width", ""))
                return f"#h({width[0]}) " if width else ""
            case "mtable":
                rows = (", ".join(self._convert_row(cell, depth) for cell in row) for row in element)
                return f"mat(delim: #none, {'; '.join(rows)})"
            case "msqrt":
                return f"sqrt({self._convert_row(element, depth)})"
            case "menclose" if "strike" in element.get("notation", ""):
                return f'cancel(stroke: #(0.06em + rgb("d7301f")), {self._convert_row(element, depth)})'
            case "mstyle" if (colour := element.get("mathcolor")) in _COLOURS:
                return f"text(fill: #{colour}, {self._convert_row(element, depth)})"
            case "mstyle" if style := element.get("displaystyle"):
                return f"{'display' if style == 'true' else 'inline'}({self._convert_row(element, depth)})"
            case "math" | "mrow" | "mstyle" | "mpadded" | "menclose":
                return self._convert_row(element, depth)
        raise ValueError(f"unknown element {element.tag}")


def _simplify_operator(match: re.Match[str]) -> str:
    return rf"\operatorname{{{re.sub('[^A-Za-z]', '', match[1] or match[2])}}}"


@lru_cache(maxsize=1024)
def parse_latex(source: str) -> Formula | None:
    """Return the formula whose LaTeX is `source`, or None if it is malformed or has an unknown command."""
    if len(source) > MAX_LENGTH or _DEFINITION.search(source):
        return None
    converter = _TypstConverter()
    try:
        root = convert_to_element(_OPERATOR_NAME.sub(_simplify_operator, source))
        for element in root.iter():
            element.attrib = {key: value for key, value in element.items() if _SAFE_ATTRIBUTES.fullmatch(key)}
            text, element.text = element.text or "", unescape(element.text or "")
            if element.tag == "mi" and element.text != text and element.text.isascii():  # from \mathrm
                element.set("mathvariant", "normal")
        typst = converter.convert_element(root)
    except Exception:  # latex2mathml's errors have no common base class
        return None
    return Formula(ElementTree.tostring(root, "unicode", method="html"), typst, tuple(converter.names))
