import pytest
from driver import click_button
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from quadrica.model.stats.cases import FULL

TABLE_CSV = "x,y,class\n0,0,A\n2,0,A\n0,2,A\n2,2,A\n4,0,B\n6,0,B\n4,2,B\n6,2,B\n"


def test_pasted_table_is_fitted_modified_and_refitted(app):
    QApplication.clipboard().setText(TABLE_CSV.replace(",", "\t") + "5\t1\tA\n")
    app.expect_dialogs("Fit")
    app.press_keys("Ctrl+Shift+V")
    fitted = app.scene
    assert "Training error 11.1% (1 of 9)" in app.read_report(app.window.errors_panel.report)
    app.read_report(app.window.data_panel.report)
    assert app.plot.axes.plot.annotations.misclassified_rows.tolist() == [8]
    QTest.mouseMove(app.plot.viewport(), app.get_position((6, 2)))
    assert app.plot.class_tool.row_note[0] == "Row 9: B"
    app.drag(fitted.classes[0].mean, (0, 1))
    assert "modified" in app.window.data_panel.state_label.text()
    click_button(app.window, "Refit")
    assert app.scene == fitted
    app.select_option(app.window.data_panel.divisor, "n (maximum likelihood)")
    assert app.scene.classifier.covariances[1].tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("remedy", "posterior"), [("Share one covariance", 0.830238), ("Add shrinkage 0.1", 0.131344)]
)
def test_singular_class_offers_remedy_buttons(app, tmp_path, remedy, posterior):
    (tmp_path / "line.csv").write_text(TABLE_CSV.replace("2,0,A\n0,2,A", "1,1,A"))

    def answer(dialog):
        assert "the fit uses case 3" in dialog.summary.text()
        app.select_option(dialog.case, FULL.title)
        click_button(dialog, remedy)

    app.expect_dialogs(answer)
    app.drop_file(tmp_path / "line.csv")
    assert app.scene.classifier.predict_proba([[2.5, 1]])[0, 0] == pytest.approx(posterior, abs=1e-6)


def test_import_dialog_merges_labels_and_selects_features(app, tmp_path):
    def merge_labels(dialog):
        assert not dialog.fit_button.isEnabled()
        click_button(dialog, "Merge them")
        dialog.features.setCurrentRow(1)
        QTest.keyClicks(dialog.features, " ")
        QApplication.processEvents()
        click_button(dialog, "Fit")

    (tmp_path / "case.csv").write_text(TABLE_CSV + "1,1,a\n")
    app.expect_dialogs(merge_labels)
    app.drop_file(tmp_path / "case.csv")
    assert (app.scene.names, app.scene.features) == (("A", "B"), ("x",))


def test_sample_save_and_classify(app, tmp_path, qtbot):
    app.expect_dialogs("Sample", tmp_path / "rows.csv")
    app.trigger_menu("Table", "Sample from")
    app.trigger_menu("Table", "Save the data")
    qtbot.waitUntil(lambda: app.plot.axes.plot.analysis is not None)
    error_count = len(app.plot.axes.plot.annotations.misclassified_rows)

    def check_summary(dialog):
        assert f"Classified 300 rows, with {error_count} errors" in dialog.report_view.get_text()
        click_button(dialog, "Save as CSV…")

    app.expect_dialogs(tmp_path / "rows.csv", check_summary, tmp_path / "out.csv")
    app.trigger_menu("Table", "Classify")
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert (lines[0], len(lines), 25 < error_count < 65) == (
        "x1,x2,class,decision,P(ω1),P(ω2),P(ω3),typicality",
        301,
        True,
    )


def test_import_preview_shows_line_numbers_and_dialogs_reuse_the_last_directory(app, tmp_path):
    (tmp_path / "fish.csv").write_text("Catch\n\nx,class\n1,a\n2,a\n\nNA,a\n4,b\n6,b\n")
    (tmp_path / "figures").mkdir()
    observed = []

    def inspect_preview(dialog):
        rows = range(dialog.preview.rowCount())
        observed.append([dialog.preview.verticalHeaderItem(r).text() for r in rows])
        tints = [dialog.preview.item(r, 0).background().color() for r in rows]
        observed.append([tint != tints[0] for tint in tints])
        click_button(dialog, "Fit")

    app.expect_dialogs(inspect_preview)
    app.drop_file(tmp_path / "fish.csv")
    assert observed == [["4", "5", "7", "8", "9"], [False, False, True, False, False]]
    app.expect_dialogs("Save…", tmp_path / "figures" / "one.png", lambda dialog: dialog.accept())
    app.press_keys("Ctrl+E", "Ctrl+S")
    assert app.store.document.path == tmp_path / "figures" / "fish.json"


def test_editing_works_after_the_classification_dialog_is_deleted(app, tmp_path):
    (tmp_path / "new.csv").write_text("x1,x2\n3,2\n5,4\n")
    app.window.show_tab(3)
    app.expect_dialogs(tmp_path / "new.csv", "Close")
    click_button(app.window, "Classify…")
    app.delete_closed_dialogs()
    app.drag((5, 4), (7, 4))
    app.press_keys("3")
    assert (app.scene.case.number, app.store.history.step_count) == (3, 2)
