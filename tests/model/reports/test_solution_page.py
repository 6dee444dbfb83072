from dataclasses import replace

import pytest
from oracles import build_scene

from quadrica.model.analysis.results import Results
from quadrica.model.geometry.viewport import ViewLimits
from quadrica.model.reports.solution_page import build_solution_page
from quadrica.model.reports.write_up import ReportFigure


@pytest.mark.parametrize(("top", "is_kept"), [(30, True), (4, False)])
def test_the_figure_keeps_only_limits_that_show_every_class(top, is_kept):
    scene, limits = build_scene([[0, 0], [4, 3]]), ViewLimits(-30, 30, -30, top)
    scene = replace(scene, view=replace(scene.view, limits=limits))
    items = build_solution_page(Results(scene), []).items
    (figure,) = (item for item in items if isinstance(item, ReportFigure))
    assert figure.scene.view.limits == (limits if is_kept else None)
