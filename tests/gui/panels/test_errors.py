"""The Error tab, and what it leaves to the other tabs."""

from dataclasses import replace

from quadrica.model.document.assumed_covariance import ASSUMED_COVARIANCE_NOTE
from quadrica.model.io.scenes.examples import load_example


def test_error_and_data_tabs_share_no_table(app):
    app.open_scene("heights")
    errors, data = (
        {line for line in app.read_report(panel.report).splitlines() if "\t" in line}
        for panel in (app.window.errors_panel, app.window.data_panel)
    )
    assert errors and data and not errors & data


def test_optional_rule_is_listed_once_compared(app):
    app.open_scene("circle")
    panel = app.window.errors_panel
    assert "Fisher" not in app.read_report(panel.report)
    app.select_option(panel.comparison_box, "Fisher (best threshold)")
    assert "Fisher" in app.read_report(panel.report)


def test_controls_follow_the_scene(app):
    boundaries, data = app.window.boundaries_panel, app.window.data_panel
    assert not boundaries.pair_box.isHidden()
    app.open_scene("fisher")
    assert app.read_report(data.report).startswith("Estimating μ and Σ")
    assert boundaries.pair_box.isHidden() and not data.shrinkage.isVisible()
    app.open_scene("heights")
    assert data.shrinkage.isVisible() and data.pooling.isVisible()


def test_tabs_omit_what_an_assumed_covariance_does_not_determine(app):
    app.open_scene(replace(load_example("case3"), note=ASSUMED_COVARIANCE_NOTE))
    app.store.select_point(0)
    texts = [
        app.window.points_panel.report_view.get_text(),
        app.read_report(app.window.boundaries_panel.report),
        app.read_report(app.window.errors_panel.report),
    ]
    for text in texts:
        assert "are omitted" in text and "Σ" not in text and "Euclidean" not in text
