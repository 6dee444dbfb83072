import pytest
from driver import LEFT, click_button
from oracles import MARKUP_NAMES
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
)
from pytest import approx


def get_matrix(app, k=0):
    return app.scene.classifier.covariances[k].tolist()


def test_shared_case_shows_one_matrix_and_reports_overwritten_ones(app):
    app.press_keys("1")
    panel = app.window.classes_panel
    assert [item.covariance.table.isVisible() for item in panel.cards] == [False] * 3
    assert not panel.shared.table.is_editable(0, 1)
    app.click_cell(panel.shared.table)
    app.type_text("3\n")
    assert (get_matrix(app, 2), "hiding" in app.window.status_bar.message) == ([[3, 0], [0, 3]], True)


@pytest.mark.parametrize(
    ("typed", "priors"),
    [
        ((".5", ".3", ".2"), [0.5, 0.3, 0.2]),
        (("1", "2", "1"), [0.25, 0.5, 0.25]),
        (("1/2",), [0.5, 0.25, 0.25]),
    ],
)
def test_typed_priors_are_normalised_and_can_be_reset(app, typed, priors):
    for item, text in zip(app.window.classes_panel.cards, typed):
        app.click_cell(item.prior)
        app.type_text(text + "\n")
    assert (app.scene.classifier.priors, app.store.problems.first_message) == (approx(priors), None)
    click_button(app.window, "Equal priors")
    assert app.scene.classifier.priors == approx([1 / 3] * 3)


def test_prior_slider_is_one_undo_step_and_ignores_the_wheel(app):
    slider = app.window.classes_panel.cards[0].slider
    app.turn_wheel(slider, QPoint(5, 5), 2)
    app.turn_wheel(app.window.toolbar.boxes["Rule"], QPoint(5, 5), -2)
    assert app.store.history.step_count == 0
    start = QPoint(round(8 + (slider.width() - 16) / 3), slider.height() // 2)
    QTest.mousePress(slider, LEFT, pos=start)
    for dx in (20, 40, 60):
        QTest.mouseMove(slider, start + QPoint(dx, 0))
    QTest.mouseRelease(slider, LEFT, pos=start + QPoint(60, 0))
    first, second, third = app.scene.classifier.priors
    assert (first > 0.5, second, app.store.history.step_count) == (True, approx(third), 1)


@pytest.mark.parametrize("name", MARKUP_NAMES)
def test_class_names_are_not_interpreted_as_markup(app, card, name):
    card.name.setFocus()
    app.press_keys("Ctrl+A")
    app.type_text(name + "\n")
    assert app.scene.names[0] == app.window.points_panel.table.get_text(0, 2, 20) == name
    assert f"is {name}" in app.window.points_panel.report_view.get_text()


def test_adding_and_removing_classes_and_features_can_be_undone(app):
    start = app.scene
    click_button(app.window, "+ Class")
    click_button(app.window.classes_panel.cards[0], "✕")
    click_button(app.window, "Features (2)")
    click_button(app.window, "+ Feature")
    names = app.window.classes_panel.features.names
    names.setFocus()
    names.setCurrentRow(0)
    app.type_text("height\n")
    QApplication.processEvents()
    assert (app.scene.names, app.scene.features) == (("ω2", "ω3", "ω4"), ("height", "x2", "x3"))
    click_button(app.window, "Remove")
    assert (app.scene.features, app.scene.points) == (("x2", "x3"), ((3, 0),))
    app.press_keys(*["Ctrl+Z"] * 5)
    assert app.scene == start


def test_hidden_selection_does_not_determine_the_removed_feature(app):
    app.window.classes_panel.features.names.setCurrentRow(0)
    app.press_keys("Ctrl+D", "Ctrl+Shift+D")
    assert (app.scene.features, "Removed x3" in app.window.status_bar.message) == (("x1", "x2"), True)


def test_priors_from_data_button_needs_data_and_restores_the_proportions(app):
    panel = app.window.classes_panel
    assert "From data" not in [
        button.text() for button in panel.findChildren(QAbstractButton) if button.isVisible()
    ]
    QApplication.clipboard().setText("x\tclass\n0\tA\n1\tA\n2\tA\n5\tB\n7\tB\n")
    app.expect_dialogs("Fit")
    app.press_keys("Ctrl+Shift+V")
    click_button(panel, "Equal priors")
    assert app.scene.classifier.priors == approx([0.5, 0.5])
    click_button(panel, "From data")
    assert app.scene.classifier.priors == approx([0.6, 0.4])
