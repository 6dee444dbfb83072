"""The dialog of typed training points belongs to one scene."""

from driver import click_button


def open_dialog(app, answer):
    app.window.answer_tabs.setCurrentWidget(app.window.data_panel)
    app.expect_dialogs(answer)
    click_button(app.window, "Type…")


def test_text_is_kept_for_its_own_scene_and_cleared_by_new(app, qtbot):
    app.window.documents.confirm_discard = lambda: True
    initial_texts = []

    def fit_points(text):
        def answer(dialog):
            qtbot.waitUntil(dialog.isActiveWindow)
            initial_texts.append(dialog.editor.toPlainText())
            app.type_text(text)
            click_button(dialog, "Fit")

        open_dialog(app, answer)
        app.activate_window()

    first = "A = {1, 2, 3}\nB = {7, 8, 9}"
    fit_points(first)
    fit_points("")
    app.trigger_menu("File", "New")
    fit_points("C = {0, 2}\nD = {10, 14}")
    assert initial_texts == ["", first, ""]
    assert [spec.mean for spec in app.scene.classes] == [(1,), (12,)]
