from driver import LEFT
from PySide6.QtTest import QTest

from quadrica.model.io.scenes.examples import load_example


def test_exact_forms_are_hidden_only_during_a_drag(app):
    app.open_scene(load_example("parabola"))
    report = app.window.boundaries_panel.report
    assert "(3/16)x₁²" in app.read_report(report)
    app.drag((3, 6), (4, 6), release=False)
    assert "(3/16)" not in app.read_report(report)
    app.press_keys("Esc")
    QTest.mouseRelease(app.plot.viewport(), LEFT)
    assert "(3/16)x₁²" in app.read_report(report)
