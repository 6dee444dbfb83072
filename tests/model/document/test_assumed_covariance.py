"""Nothing that depends on the covariance that an svd LDA discards is shown."""

import pytest
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from quadrica import build_report, load_scene, make_scene, plot_scene, save_scene
from quadrica.model.api.figure_options import apply_view_options
from quadrica.model.errors import InputError
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.page import build_page

X, y = load_iris(return_X_y=True)
PARTIAL = LinearDiscriminantAnalysis().fit(X, y)
COMPLETE = LinearDiscriminantAnalysis(store_covariance=True).fit(X, y)


@pytest.mark.parametrize(
    "request_result",
    [
        lambda model: plot_scene(model, projection="marginal"),
        lambda model: plot_scene(model, "pairs"),
        lambda model: plot_scene(model, shade="density"),
        lambda model: plot_scene(model, compare="euclidean"),
        lambda model: make_scene(model, [5, 3, None, 1]),
    ],
)
def test_dependent_result_is_refused_with_a_remedy_that_works(request_result):
    with pytest.raises(InputError, match="store_covariance=True"):
        request_result(PARTIAL)
    request_result(COMPLETE)


def test_report_of_a_saved_scene_has_only_the_determined_results(tmp_path):
    save_scene(make_scene(PARTIAL, note="Iris"), tmp_path / "lda.json")
    report = build_report(load_scene(tmp_path / "lda.json"))
    keys, expected = report.to_dict(), build_report(COMPLETE).to_dict()
    assert keys["error"]["value"] == pytest.approx(expected["error"]["value"], abs=1e-3)
    assert keys["eigensystems"] is keys["rule_errors"]["euclidean"] is None
    assert "covariances" not in report.tables
    assert "Σ" not in str(report)


def test_fisher_plane_has_the_true_errors_and_no_loadings():
    partial, complete = (
        create_view_plots(
            apply_view_options(make_scene(model), projection="fisher"),
            build_page().get_style(is_vector=False),
        )[0]
        for model in (PARTIAL, COMPLETE)
    )
    assert partial.build_captions()[0] == complete.build_captions()[0]
    assert [entry.text for entry in complete.build_legend()][-1] == "largest loadings"
    assert "largest loadings" not in [entry.text for entry in partial.build_legend()]
