"""Fuzz tests of the formulas in users' text, and of the slides of random scenes."""

from dataclasses import replace

import numpy as np
from fuzz_strategies import generate_mutations
from hypothesis import strategies as st
from random_scenes import draw_scene

from quadrica.model.reports.slides import describe_slide
from quadrica.model.reports.user_text import split_paragraphs
from quadrica.model.reports.writers.html import format_clipboard_html
from quadrica.model.reports.writers.latex import format_latex
from quadrica.model.reports.writers.text import format_text
from quadrica.model.reports.writers.typst import TypstDocument

FRAME_FIELDS = {
    "font": "DejaVu Sans",
    "font_size": 8,
    "is_bold": False,
    "text_colour": "#000000",
    "muted_colour": "#505050",
    "width": 200,
    "height": None,
    "width_factor": 1.2,
}
ATOMS = [
    *"x1+-=,;.|/()[]'!<>*~#\"@&_^ é",
    "1.5",
    "12",
    "{}",
    r"\\",
    r"\,",
    r"\!",
    r"\{",
    r"\%",
    r"\mu",
    r"\sum",
]
ATOMS += [
    r"\max",
    r"\ln",
    r"\mid",
    r"\top",
    r"\quad",
    r"\displaystyle ",
    r"\not",
    r"\limits",
    r"\big(",
    r"\bf ",
]
TEMPLATES = ["{@}^{@}", "@_@", r"\frac{@}{@}", r"\sqrt[@]{@}", r"\binom{@}{@}", r"\overset{@}{@}", "@ @"]
TEMPLATES += [
    rf"\{name}{{@}}@" for name in ("sqrt", "hat", "text", "mathbf", "mathrm", "cancel", "underbrace")
]
TEMPLATES += [r"\left(@\right.@", r"\color{red}{@}@", r"\hspace{@}@", r"\operatorname{@}@"]
TEMPLATES += [rf"\begin{{{name}}}@&@\end{{{name}}}" for name in ("bmatrix", "cases", "aligned")]


def is_written_in_every_format(blocks):
    for format_blocks in (format_text, format_latex, format_clipboard_html):
        format_blocks(blocks)
    document = TypstDocument()
    fields = FRAME_FIELDS | {"steps": [document.convert_items(blocks)]}
    return document.compile_screen_text(fields).startswith(b"\x89PNG")


def test_formulas_in_user_text(fuzz):
    def extend(inner):
        templates = st.sampled_from([template.replace("@", "%s") for template in TEMPLATES])
        return st.builds(str.__mod__, templates, st.tuples(inner, inner))

    formulas = st.recursive(st.sampled_from(ATOMS), extend, max_leaves=5)
    texts = formulas.map("$${}$$".format) | generate_mutations(
        r"If $\Sigma_i = \sigma^2 I$, then $$\frac{a}{b}$$ costs \$5", pieces=(*ATOMS, *"${}\n\\", "")
    )
    fuzz(texts, lambda text: is_written_in_every_format(split_paragraphs(text)), 1, example_count_divisor=3)


def test_every_step_of_random_slides(request):
    """Each scene takes as long as about 50 inputs of a parser."""
    panels = frozenset({"parameters", "equation", "derivation", "solution"})
    for seed in range(request.config.getoption("--fuzz") // 50):
        scene = draw_scene(np.random.default_rng(seed))
        steps = describe_slide(replace(scene, view=replace(scene.view, panels=panels)), 99, True)
        assert is_written_in_every_format([block for step in steps for block in step]), f"{seed=}"
