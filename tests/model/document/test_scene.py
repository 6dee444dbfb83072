"""A scene or a view that could not be saved and opened again cannot be constructed."""

from dataclasses import replace

import pytest

from quadrica import InputError, load_scene
from quadrica.model.document import edits
from quadrica.model.document.fit import Fit, FitState
from quadrica.model.document.sampling import sample_scene
from quadrica.model.document.view import View
from quadrica.model.rules.spec import RuleSpec

SCENE = load_scene("case5")
FIRST, *OTHERS = SCENE.classes


@pytest.mark.parametrize(
    "build_changes",
    [
        lambda: {"features": ("x", "x")},
        lambda: {"features": ("x",)},
        lambda: {"features": ("x", " y")},
        lambda: {"classes": (FIRST,)},
        lambda: {"classes": (FIRST, FIRST, FIRST)},
        lambda: {"classes": (replace(FIRST, mean=(0, float("inf"))), *OTHERS)},
        lambda: {"classes": (replace(FIRST, mean=(0, 0, 0)), *OTHERS)},
        lambda: {"classes": (replace(FIRST, colour="red"), *OTHERS)},
        lambda: {"classes": (replace(FIRST, prior=-1), *OTHERS)},
        lambda: {"rule": RuleSpec("best")},
        lambda: {"rule": "linear"},
        lambda: {"rule": RuleSpec(costs=((0, 1), (1, 0)))},
        lambda: {"rule": RuleSpec(positive_index=0)},
        lambda: {"points": ((1,),)},
        lambda: {"points": ((None, None),)},
        lambda: {"fit": Fit(FitState.FITTED)},
        lambda: {"rows": sample_scene(load_scene("circle"), 5, 0).rows},
        lambda: {"pinned": load_scene("numerical")},
        lambda: {"view": View(shade="dark")},
        lambda: {"view": View(axes=(1, 1))},
        lambda: {"view": View(limits=(1, 0, 0, 1))},
        lambda: {"view": View(layers=frozenset({"grid"}))},
        lambda: {"view": View(point=-1)},
    ],
)
def test_impossible_values_are_refused(build_changes):
    with pytest.raises(InputError):
        replace(SCENE, **build_changes())


def test_repr_is_one_short_line():
    assert (
        repr(replace(edits.remove_points(SCENE, range(9)), title=""))
        == "<Scene: 3 classes, 2 features, case full>"
    )
