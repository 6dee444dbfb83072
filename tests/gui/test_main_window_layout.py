"""Many features at 1366×768, the digits setting, and views in which the user could get lost."""

import numpy as np
import pytest
from driver import LEFT, click_button
from oracles import build_scene
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QLabel
from scipy.stats import multivariate_normal, norm
from sklearn.datasets import load_breast_cancer, load_iris

from quadrica.gui.app import make_window
from quadrica.model.document import edits
from quadrica.model.reports.digits import get_digit_count, set_digit_count

IRIS_FEATURES = ["Sepal.Length", "Sepal.Width", "Petal.Length", "Petal.Width"]


def build_table_scene(load_table, features=None):
    table = load_table()
    groups = [table.data[table.target == index] for index in range(len(table.target_names))]
    return build_scene(
        [rows.mean(axis=0) for rows in groups],
        [np.cov(rows.T) for rows in groups],
        names=table.target_names.tolist(),
        features=features or list(table.feature_names),
        points=[table.data[70].tolist()],
    )


@pytest.mark.parametrize("case_key", "53")
@pytest.mark.parametrize("arguments", [(load_iris, IRIS_FEATURES), (load_breast_cancer,)])
def test_nothing_scrolls_sideways_and_names_are_whole(app, arguments, case_key):
    app.open_scene(build_table_scene(*arguments))
    app.plot.setFocus()
    app.press_keys(case_key)
    window, panel = app.window, app.window.classes_panel
    click_button(panel, "Decision")
    for show_tab in (lambda: None, lambda: app.read_report(window.boundaries_panel.report)):
        show_tab()
        QTest.qWait(30)
        for area in window.findChildren(QAbstractScrollArea):
            assert not area.isVisible() or area.horizontalScrollBar().maximum() == 0, area.accessibleName()
    assert all(name == text for name, text in panel.cards[0].mean.elided_headings[0].items())
    costs = panel.decision.costs.table
    assert window.rect().contains(costs.mapTo(window, costs.rect().bottomRight()))
    assert list(costs.elided_headings[1].values()) == list(app.scene.names)


def test_quadric_of_four_features_is_shown_as_matrices(app):
    app.open_scene(scene := build_table_scene(load_iris, IRIS_FEATURES))
    text = app.read_report(app.window.boundaries_panel.report)
    first, second = map(np.linalg.inv, scene.classifier.covariances[:2])
    assert ("xᵀAx + bᵀx" in text, "·Sepal" in text) == (True, False)
    assert f"{(second - first)[1, 1] / 2:.4g}".replace("-", "−") in text


def test_merged_columns_show_the_decided_posterior_and_edit_the_whole_point(app):
    app.open_scene(scene := build_table_scene(load_iris, IRIS_FEATURES))
    table, model = app.window.points_panel.table, scene.classifier
    app.click_cell(table)
    app.type_text("6, 3, 4.8, 1.7\n")
    assert app.scene.points == ((6, 3, 4.8, 1.7),)
    densities = [
        multivariate_normal(*item).pdf([6, 3, 4.8, 1.7]) for item in zip(model.means, model.covariances)
    ]
    assert table.get_text(0, 2, 9) == f"{max(densities) / sum(densities):.4f}"
    app.click_cell(table)
    app.type_text("1, 2\n")
    assert app.scene.points == ((6, 3, 4.8, 1.7),)


def test_large_covariance_is_edited_by_variances_and_in_its_dialog(app):
    def edit_matrix(dialog):
        app.click_cell(dialog.table, 0, 4)
        app.type_text("9\n")
        click_button(dialog, "Close")
        assert dialog.isVisible()  # the matrix is indefinite
        app.click_cell(dialog.table, 0, 4)
        app.type_text("0.5\n")
        app.press_keys("Esc")

    app.open_scene(build_scene([[0] * 6, [1] * 6]))
    card = app.window.classes_panel.cards[1]
    app.click_cell(card.covariance.table, 2)
    app.type_text("7\n")
    app.expect_dialogs(edit_matrix)
    click_button(card, "Σ…")
    expected = np.diag([1, 1, 7, 1, 1, 1.0])
    expected[0, 4] = expected[4, 0] = 0.5
    assert app.scene.classifier.covariances[1].tolist() == expected.tolist()


@pytest.fixture
def restore_digits():
    yield
    set_digit_count(None)


def test_digits_apply_to_answers_and_copies_and_are_remembered(app, restore_digits):
    app.open_scene(build_scene([[-1], [1]], points=[[0.5]]))
    app.trigger_menu("View", "Digits", "8")
    table, posterior = app.window.points_panel.table, f"{1 / (1 + np.exp(-1)):.8f}"
    assert posterior in app.window.points_panel.report_view.get_text()
    assert table.get_text(0, len(table.columns) - 1, 20) == posterior
    assert f"True error {norm.cdf(-1):.8f}\n" in app.read_report(app.window.errors_panel.report)
    app.trigger_menu("Edit", "Copy as", "Solution as text")
    assert posterior in QApplication.clipboard().text()
    set_digit_count(3)
    window = make_window(app.scene)
    assert get_digit_count() == 8
    window.close()


def test_off_screen_mean_has_an_arrow_that_brings_it_into_view(app, card):
    app.click_cell(card.mean)
    app.type_text("(900, 1)\n")
    area = app.plot.get_logical_area()
    position = QPoint(round(area.right()) - 9, round(area.center().y()))
    image = app.plot.viewport().grab().toImage()
    assert image.pixelColor(position * image.devicePixelRatio()).name() == app.scene.classes[0].colour
    QTest.mouseClick(app.plot.viewport(), LEFT, pos=position)
    assert (app.plot.axes.viewport.limits.x1 > 900, len(app.scene.points)) == (True, 1)


@pytest.mark.parametrize(("table_name", "text", "peak"), [("prior", "0.99", 0.99), ("covariance", "0.01", 5)])
def test_vertical_axis_follows_the_curves(app, table_name, text, peak):
    app.open_scene(build_scene([[-1], [1]]))
    card, limits = app.window.classes_panel.cards[0], app.plot.axes.viewport.limits
    app.click_cell(card.prior if table_name == "prior" else card.covariance.table)
    app.type_text(f"{text}\n")
    assert 1 < app.plot.axes.viewport.limits.y1 / (peak * norm.pdf(0)) < 1.5
    assert app.plot.axes.viewport.limits[:2] == limits[:2]


def test_aspect_is_saved_only_once_the_user_chose_it(app):
    assert (app.store.view.equal_axes, app.store.scene_to_save.view.equal_axes) == (True, None)
    for _ in range(2):
        app.trigger_menu("View", "Zoom", "Equal axes")
    assert app.store.scene_to_save.view.equal_axes is True


@pytest.mark.parametrize(("arguments", "width"), [((load_iris,), 1280), ((load_breast_cancer,), 1100)])
def test_window_fits_a_scaled_laptop_screen(app, arguments, width):
    app.open_scene(build_table_scene(*arguments))
    app.window.resize(width, 660)
    QTest.qWait(30)
    toolbar = app.window.toolbar
    assert app.window.width() == width
    assert all(toolbar.widgetForAction(action).isVisible() for action in toolbar.actions())


@pytest.mark.parametrize("features", [IRIS_FEATURES, None])
def test_plot_of_four_features_has_about_half_of_the_width(app, features):
    app.open_scene(build_table_scene(load_iris, features))
    assert app.plot.width() > 0.46 * app.window.width()


@pytest.mark.parametrize(
    ("feature_count", "plot", "beside", "expected"),
    [
        (3, "space", None, False),
        (3, "space", "regions", True),
        (4, "space", None, True),
        (4, "roc", None, False),
    ],
)
def test_slice_bar_is_shown_only_if_a_plot_hides_features(app, feature_count, plot, beside, expected):
    app.open_scene(build_scene([[0] * feature_count, [1] * feature_count]))
    app.store.set_view(plot=plot, beside=beside)
    assert app.window.plot_panel.slice_bar.isVisible() == expected


def test_new_scene_resets_scroll_positions_and_the_export_title(app):
    app.open_scene(build_scene([[index, index % 2] for index in range(9)], points=[[1, 1]]))
    QTest.qWait(30)
    areas = app.window.classes_panel.scroll_area, app.window.points_panel.report_view
    for area in areas:
        area.verticalScrollBar().setValue(20)
        assert area.verticalScrollBar().value() == 20
    (title := app.window.documents.export_dialog.title).setText("Nine classes")
    app.open_scene(app.scene)
    assert ([area.verticalScrollBar().value() for area in areas], title.text()) == ([0, 0], "")


def test_cards_of_one_feature_have_no_matrix_notation(app):
    app.open_scene(build_scene([[0], [2]], [[[1]], [[9]]]))
    for key, expected in (("5", {"σ²", "σ=3"}), ("3", {"σ², shared by all classes"})):
        app.press_keys(key)
        texts = {label.text() for label in app.window.classes_panel.findChildren(QLabel) if label.isVisible()}
        assert (expected <= texts, "Σ" in "".join(texts)) == (True, False)


def test_axis_handles_do_not_cover_a_distant_mean(app):
    for distance, expected_count in ((3, 4), (250, 0)):
        app.open_scene(build_scene([[0, 0], [distance, 0]]))
        app.click((distance, 0))
        assert (app.store.selected_class, len(app.plot.tool.handles.locate("axis"))) == (1, expected_count)


def test_message_about_the_feature_count_ends_when_the_count_changes(app):
    app.open_scene(build_scene([[0, 0], [1, 0]]))
    app.press_keys("Ctrl+T")
    app.type_text("1\n")
    assert "2 features" in app.window.points_panel.error_label.text()
    assert app.window.points_panel.error_label.isVisible()
    app.store.try_edit("Add feature", edits.add_features)
    assert not app.window.points_panel.error_label.isVisible()


def test_slice_is_not_said_to_pass_through_a_point_with_a_missing_feature(app):
    for point, expected in (([1, 2, 3], "Slice through A at x3 = 3"), ([1, 2, None], "Slice at x3 = 0.5")):
        app.open_scene(build_scene([[0, 0, 0], [1, 1, 1]], points=[point]))
        assert expected in app.plot.axes.caption
