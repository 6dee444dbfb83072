import math

import numpy as np
import pytest
from oracles import build_scene

from quadrica.model.api.animations import build_animation
from quadrica.model.geometry.viewport import ViewLimits, Viewport
from quadrica.model.plots.box_plot import share_box
from quadrica.model.plots.registry import create_plot


@pytest.mark.parametrize(("name", "size"), [("surface", 2), ("space", 3)])
def test_box_holds_still_in_a_motion_and_an_orbit(name, size):
    scenes = [build_scene([[0] * size, [x] * size], [x * np.eye(size)] * 2) for x in (1, 4)]
    animation, page = build_animation(scenes, plot=name, orbit=True, frames=5)
    frames = [animation.build_scene(index) for index in range(5)]
    plots = [create_plot(name, scene, scene.view, page.get_style(False)) for scene in frames]
    viewport = Viewport(ViewLimits(0, 1, 0, 1), 1200, 600)
    layouts = [share_box(plot, plots).layout_box(viewport, lambda *_: 20) for plot in plots]
    ((box, _, _),) = {(axes.box, axes.view.scale, axes.view.origin) for axes in layouts}
    assert len({axes.view.camera for axes in layouts}) == 5
    if name == "surface":
        assert box.high[2] == pytest.approx(1.08 * 0.5 / (2 * math.pi))
