import pytest

from quadrica.gui.state.view import ViewState
from quadrica.model.document import edits
from quadrica.model.geometry.viewport import ViewLimits
from quadrica.model.io.scenes.examples import load_example


@pytest.mark.parametrize(("removed_feature", "keeps_limits"), [(2, True), (0, False)])
def test_limits_are_reset_only_if_a_displayed_feature_is_removed(removed_feature, keeps_limits):
    scene, limits = load_example("numerical"), ViewLimits(100, 101, 100, 101)
    state = ViewState(scene)
    state.update(scene, limits=limits)
    state.update(edits.remove_feature(scene, removed_feature))
    assert (state.view.limits == limits) == keeps_limits
    assert len(state.projection.scene.features) == 2
