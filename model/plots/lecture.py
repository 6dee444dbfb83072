"""The built-in lecture, made from the examples."""

from dataclasses import replace
from typing import Any

from ..document.scene import Scene
from ..io.scenes.decks import Deck, Slide
from ..io.scenes.examples import load_example
from ..plotting.projection import Projection

ZOOM_OUT_FACTOR = 4
_CASES = (
    (
        "Case 1: every class has Σ = σ²I",
        "The quadratic term cancels, so each boundary is a line at right angles to the segment between two "
        "means. With equal priors the nearest mean wins.",
        "Three equal round hills. Where do they meet?",
        "Straight boundaries stay straight: every region is convex and in one piece.",
        "Far from all three means, can a class win in a second place?",
    ),
    (
        "Case 2: one diagonal Σ",
        "The boundaries are still lines. Each feature is measured in its own standard deviations, so a step "
        "along x2 counts for less than a step along x1.",
        "The hills are stretched along x2. Which way do the boundaries turn?",
        "This is case 1 after rescaling each axis, so far away nothing new appears.",
        "Which change of units would make the hills round again?",
    ),
    (
        "Case 3: one full Σ",
        "A shared matrix always cancels the quadratic term. The boundary's normal is Σ⁻¹(μᵢ − μⱼ), and with "
        "equal priors the least Mahalanobis distance wins.",
        "The features are now correlated. Do the boundaries bend?",
        "Three half-lines from one point. Changing a prior shifts a line, but never turns it.",
        "If ω1 becomes twice as likely, do its boundaries turn or shift?",
    ),
    (
        "Case 4: each class has its own σᵢ²I",
        "The quadratic terms no longer cancel. Each boundary is an arc of a circle around the tighter class.",
        "One hill is tall and narrow, another low and wide. What shape is their boundary?",
        "The widest class has the heaviest tails, so it surrounds the others and wins everywhere far away.",
        "Walk away from the means in any direction. Which class wins in the end?",
    ),
    (
        "Case 5: each class has its own Σᵢ",
        "In general a boundary is any conic. Here they are a parabola and two hyperbolas.",
        "Every hill has its own shape. Must a class's region be in one piece?",
        "A class can win again far from its mean, wherever its density falls off most slowly.",
        "Would you trust a decision made this far from all the data?",
    ),
)


def _build_scene(example: str, title: str, note: str, question: str, *panels: str, **view: Any) -> Scene:
    scene = load_example(example)
    return replace(
        scene,
        title=title,
        note=note,
        question=question,
        view=replace(scene.view, panels=frozenset(panels), **view),
    )


def _zoom_out(scene: Scene) -> Scene:
    view = Projection(scene, scene.view).fit_view()
    limits = view.limits and view.limits.scale_spans(ZOOM_OUT_FACTOR, ZOOM_OUT_FACTOR)
    return replace(scene, points=(), view=replace(scene.view, limits=limits, point=None))


def build_lecture() -> Deck:
    """Return the discriminant, the five cases, the numerical example and the conclusions."""
    scenes = [
        _build_scene(
            "threshold",
            "The discriminant: decide for the largest prior × density",
            "The logarithm of prior × density is gᵢ(x) = −½ (x − μᵢ)ᵀ Σᵢ⁻¹ (x − μᵢ) − ½ ln|Σᵢ| + ln "
            "P(ωᵢ), up to a constant. "
            "A boundary lies where the two largest are equal, and no other rule makes fewer errors.",
            "Where would you put the threshold, and which way does it move if one class becomes rarer?",
            *("equation", "error", "sliders"),
        )
    ]
    for number, (title, note, question, far_note, far_question) in enumerate(_CASES, start=1):
        example = f"case{number}"
        scenes.append(_build_scene(example, title, note, question, plot="surface", beside="regions"))
        scenes.append(_zoom_out(_build_scene(example, f"Case {number}, zoomed out", far_note, far_question)))
    scenes += [
        _build_scene(
            "numerical",
            "A numerical example with three features",
            "The shared σ²I makes the boundary a plane. The larger prior of ω2 pushes it from the midpoint "
            "towards ω1.",
            "To which class does A = (0.1, 0.7, 0.8) belong?",
            *("parameters", "equation"),
            plot="space",
        ),
        _build_scene(
            "case1",
            "Conclusion: when is the Euclidean classifier optimal?",
            "When the classes are Gaussian and equally likely, and share Σ = σ²I. Then the nearest mean is "
            "the Bayes decision. Move a prior, and the two rules part.",
            "What must be true of the classes for the nearest mean to be the best decision?",
            *("error", "sliders"),
            compare="euclidean",
        ),
        _build_scene(
            "case3",
            "Conclusion: when is the Mahalanobis classifier optimal?",
            "When the classes are Gaussian and equally likely, and share any one Σ. With unequal priors it "
            "lacks ln P(ωᵢ), and with unequal matrices it lacks −½ ln|Σᵢ|.",
            "Which assumption of the Euclidean classifier can be dropped, and which must stay?",
            *("error", "sliders"),
            compare="mahalanobis",
        ),
    ]
    return Deck(tuple(Slide(scene.title, scene) for scene in scenes))
