"""A clicker's blank key, and painting, in a presentation."""

import pytest
from driver import LEFT, get_pixels
from PySide6.QtTest import QTest


def start_presentation(app, qtbot):
    app.press_keys("F5")
    qtbot.waitUntil(app.window.presentation.isActiveWindow)
    return app.window.presentation


@pytest.mark.parametrize(("key", "return_key"), [("B", "B"), (".", "."), ("B", "PgDown"), (".", "Esc")])
def test_blank_key_hides_the_page_until_the_next_key(app, qtbot, key, return_key):
    presentation = start_presentation(app, qtbot)
    app.press_keys(key)
    assert not get_pixels(presentation.grab().toImage()).any()
    app.press_keys(return_key)
    assert get_pixels(presentation.grab().toImage()).mean() > 100
    assert (presentation.isVisible(), presentation.page_index, app.store.is_painting) == (True, 0, False)
    assert presentation.plot.hasFocus()


def test_a_click_on_the_blank_screen_edits_nothing(app, qtbot):
    presentation = start_presentation(app, qtbot)
    app.press_keys("B")
    QTest.mouseClick(presentation.windowHandle(), LEFT)
    assert (presentation.blank_screen.isVisible(), app.store.history.step_count) == (False, 0)


def test_a_slide_is_never_painted_on(app, qtbot):
    app.plot.setFocus()
    app.press_keys("B")
    assert app.store.is_painting
    presentation = start_presentation(app, qtbot)
    assert not app.store.is_painting
    app.store.set_painting(True)  # as the main window can, on another screen
    QTest.mouseClick(presentation.plot.viewport(), LEFT)
    assert app.scene.data is None
