"""The Rows tab, its dialogs, the paint tool and the pairs plot."""

import json

import numpy as np
import pytest
from driver import LEFT, click_button, get_pixels
from oracles import build_scene
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from row_builders import compute_posteriors, write_birds

from quadrica.gui.widgets.row_table import DECISION, LABEL, LINE, SET, TYPICALITY


@pytest.fixture
def birds(app, tmp_path):
    """The window shows the Rows tab of the fit to mass and wing."""
    birds = write_birds(tmp_path / "birds.csv")

    def choose_features(dialog):
        app.select_option(dialog.label, "species")
        dialog.features.setFocus()
        for index in (1, 5):
            dialog.features.item(index).setCheckState(Qt.CheckState.Unchecked)
            QApplication.processEvents()
        click_button(dialog, "Fit")

    app.expect_dialogs(choose_features)
    app.window.documents.open_file(birds.path)
    assert app.scene.features == ("mass", "wing")
    app.activate_window()
    app.press_keys("Ctrl+5")
    return birds


def read_column(app, column):
    panel = app.window.rows_panel
    for _ in range(2000):
        QTest.qWait(5)
        if panel.task.is_finished:
            model = panel.table.model()
            return [model.index(row, column).data() for row in range(model.rowCount())]
    raise TimeoutError


def click_check_box(tree, row, column, modifier=Qt.KeyboardModifier.NoModifier):
    rect = tree.visualRect(tree.model().index(row, column))
    QTest.mouseClick(tree.viewport(), LEFT, modifier, QPoint(rect.left() + 10, rect.center().y()))


def test_rows_tab_is_hidden_without_data(app):
    app.press_keys("Ctrl+5")
    tabs = app.window.answer_tabs
    assert not tabs.isTabVisible(4) and tabs.currentIndex() == 0
    assert not app.window.plot_panel.paint_bar.isVisible()


def test_sorting_finds_the_outlier_and_delete_excludes_it_until_undo(app, birds):
    table, original = app.window.rows_panel.table, app.scene
    assert read_column(app, LINE) == [f"secret{index}" for index in range(90)]
    assert "line 2<" in table.model().index(0, LINE).data(Qt.ItemDataRole.ToolTipRole)
    header = table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(TYPICALITY) + 20, 8))
    assert read_column(app, LINE)[0] == "secret10"
    app.click_cell(table)
    app.press_keys("Del")
    assert read_column(app, SET)[:2] == ["out", "fit"]
    gulls = np.delete(birds.values[1::3, :2], 3, axis=0)
    assert app.scene.classes[1].mean == pytest.approx(gulls.mean(axis=0))
    app.press_keys("Ctrl+Z")
    assert app.scene == original
    app.press_keys("Ctrl+Y")
    read_column(app, SET)
    click_button(app.window.rows_panel, "Restore")
    assert app.scene == original


def test_wrong_filter_lists_and_selects_wrong_rows(app, birds):
    values, expected = birds.values[:, :2], []
    for index in range(90):
        others = np.delete(np.arange(90), index)
        if compute_posteriors(values[others], birds.species[others], values[index], 1).argmax() != index % 3:
            expected.append(index)
    read_column(app, LINE)
    app.select_option(app.window.rows_panel.filter_box, f"Wrong ({len(expected)})")
    assert read_column(app, LINE) == [f"secret{index}" for index in expected]
    assert all(map(str.__ne__, read_column(app, LABEL), read_column(app, DECISION)))
    assert app.store.selected_rows.tolist() == expected[:1]


def test_selection_links_the_table_and_the_plot(app, birds):
    table = app.window.rows_panel.table
    read_column(app, LINE)
    before = get_pixels(app.plot.viewport().grab().toImage())
    app.click_cell(table, 10)
    changed = np.argwhere((get_pixels(app.plot.viewport().grab().toImage()) != before).any(axis=2))
    assert changed.mean(axis=0)[::-1] == pytest.approx(
        app.get_position(birds.values[10, :2]).toTuple(), abs=3
    )
    app.press_keys("Del")  # later rows now have other indices in the fit than in the table
    heaviest = int(birds.values[:, 0].argmax())
    read_column(app, LINE)
    app.click(birds.values[heaviest, :2])
    assert heaviest > 10 and table.get_selected_rows().tolist() == [heaviest] and not app.scene.points


def test_columns_dialog_ticks_a_range_and_rows_come_back(app, birds):
    def choose_columns(dialog):
        click_button(dialog, "None")
        click_button(dialog, "Apply")
        assert "No feature is chosen" in dialog.problem.text()
        click_check_box(dialog.columns, 2, 0)
        click_check_box(dialog.columns, 4, 0, Qt.KeyboardModifier.ShiftModifier)
        click_check_box(dialog.columns, 0, 0)
        click_check_box(dialog.columns, 0, 0)
        click_check_box(dialog.columns, 2, 1)
        click_button(dialog, "Apply")

    app.expect_dialogs(choose_columns)
    click_button(app.window.rows_panel, "Columns…")
    assert app.scene.features == ("ln(mass)", "wing", "tail") and len(read_column(app, LINE)) == 84
    assert app.store.view.limits.x0 < np.log(birds.values[6:, 0].min()) < 0
    app.trigger_menu("Edit", "Remove a feature")
    assert app.scene.data.values[:, 0] == pytest.approx(np.log(birds.values[:, 0]))


def test_test_set_dialog_holds_out_matching_rows(app, birds):
    def choose_condition(dialog):
        app.select_option(dialog.column, "year")
        app.select_option(dialog.comparison, ">=")
        QTest.keyClicks(dialog.value, "2005")
        click_button(dialog, "Apply")

    app.expect_dialogs(choose_condition)
    click_button(app.window.rows_panel, "Test set…")
    assert read_column(app, SET) == ["fit"] * 60 + ["test"] * 30
    decisions = compute_posteriors(birds.values[:60, :2], birds.species[:60], birds.values[60:, :2]).argmax(1)
    error_count = np.count_nonzero(decisions != np.arange(30) % 3)
    assert f"Test error {error_count / 30:.1%}" in app.read_report(app.window.data_panel.report)


def test_painting_and_dragging_move_the_fit(app, birds):
    click_button(app.window.rows_panel, "Paint")
    bar = app.window.plot_panel.paint_bar
    assert bar.button.isChecked() and app.plot.viewport().cursor().shape() == Qt.CursorShape.CrossCursor
    app.select_option(bar.class_box, "tern")
    app.drag((2.5, 5), (4, 7))
    painted = app.scene.data.values[90:]
    assert painted == pytest.approx(np.linspace((2.5, 5), (4, 7), 4), abs=0.05)
    assert app.scene.classes[2].mean == pytest.approx(
        np.vstack([birds.values[2::3, :2], painted]).mean(axis=0)
    )
    app.drag(birds.values[10, :2], (2, 3), release=False)
    gulls = birds.values[1::3, :2].copy()
    gulls[3] = 2, 3
    assert app.scene.classes[1].mean == pytest.approx(gulls.mean(axis=0), abs=0.005)
    app.press_keys("Esc")
    QTest.mouseRelease(app.plot.viewport(), LEFT)
    assert app.store.is_painting and app.store.history.step_count == 1
    app.click_cell(app.window.rows_panel.table)
    app.press_keys("Esc")
    assert not bar.isVisible() and app.plot.viewport().cursor().shape() == Qt.CursorShape.ArrowCursor


def test_painting_on_typed_classes_keeps_them(app):
    classes = app.scene.classes
    app.plot.setFocus()
    app.press_keys("B")
    app.click(app.store.view.limits.centre)
    assert (
        len(app.scene.data) == 1 and app.scene.classes == classes and app.window.answer_tabs.isTabVisible(4)
    )


def test_saving_reports_the_rows_and_a_copy_omits_them(app, birds, tmp_path):
    messages = []
    app.store.status_message_posted.connect(lambda text, _: messages.append(text))
    app.expect_dialogs(tmp_path / "copy.json", tmp_path / "full.json")
    app.trigger_menu("File", "Save a copy")
    assert "data" not in json.loads((tmp_path / "copy.json").read_text()) and app.store.document.is_dirty
    app.trigger_menu("File", "Save as")
    assert "with its 90 rows" in messages[-1]


def test_pairs_panels_show_marginal_regions_and_a_click_opens_one(app):
    means = np.array([[0, 0, 0, 0], [2, -3, 1, 4.0]])
    app.open_scene(build_scene(means.tolist()))
    app.select_option(app.window.toolbar.boxes["Plot"], "Pairs")
    QApplication.processEvents()
    axes, pixels = app.plot.axes, get_pixels(app.plot.viewport().grab().toImage())
    panels = axes.plot.arrange_panels(axes.viewport)
    assert len(panels) == 6
    for panel in panels:
        for point in np.random.default_rng(0).uniform(-1.5, 2, (30, 4)):
            distances = np.linalg.norm((point - means)[:, panel.axes], axis=1)
            x, y = (panel.locate_points(point[None])[0] + axes.area[:2]).astype(int)
            if abs(distances[0] - distances[1]) > 0.3 and distances.min() > 0.6:
                expected = axes.plot.style.get_region_colour(app.scene.classes[distances.argmin()].colour)
                assert "#" + bytes(pixels[y, x].tolist()).hex() == expected
    panel = next(item for item in panels if item.axes == (1, 3))
    QTest.mouseClick(
        app.plot.viewport(), LEFT, pos=QPoint(*panel.origin) + QPoint(*axes.area[:2]) + QPoint(9, 9)
    )
    view = app.store.view
    assert (view.plot, view.axes, view.projection) == ("regions", (1, 3), "marginal")


def test_pairs_plot_states_its_limit_and_keeps_the_best_features(app):
    app.open_scene(build_scene([[0] * 9, [0, 0, 0.1, 5, 0.2, 4, 3, 0.3, 2]]))
    app.store.set_view(plot="pairs")
    assert app.plot.axes.plot.shown_features == [0, 1, 3, 5, 6, 8]
    assert "6 of the 9 features" in app.plot.axes.caption
