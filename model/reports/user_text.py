"""Titles, notes and questions, in which `$…$` is a LaTeX formula."""

import re

from .blocks import Block, Latex, Paragraph, Text, Tone
lazy from .writers.latex_input import parse_latex

_FORMULA = re.compile(r"\\\$|\$\$(?:[^$\\]|\\.)+\$\$|\$(?!\s)(?:[^$\\\n]|\\.)+(?<!\s)\$(?![0-9])")
"""Pandoc's rule, by which "$5 or $6" has no formula. The first alternative is an escaped dollar sign."""


def parse_user_text(text: str) -> Text:
    """Return `text` with each valid formula as a `Latex` part. An invalid one stays as typed."""
    parts, start = list[str](), 0
    for match in _FORMULA.finditer(text):
        part = "$" if match[0] == r"\$" else Latex(match[0])
        if not isinstance(part, Latex) or parse_latex(part.source):
            parts += text[start : match.start()], part
            start = match.end()
    return tuple(filter(None, (*parts, text[start:]))) if parts else text


def split_paragraphs(text: str, tone: Tone = "plain") -> list[Block]:
    """Return a paragraph for each line of `text` that is not blank. A `$$` formula may span lines."""
    text = _FORMULA.sub(lambda match: match[0].replace("\n", " "), text)
    return [Paragraph(parse_user_text(line), tone) for line in text.splitlines() if line.strip()]
