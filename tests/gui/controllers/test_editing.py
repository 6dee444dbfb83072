def test_select_next_visits_classes_then_points_and_wraps_around(app):
    selections = []
    for _ in range(5):
        app.press_keys("N")
        selections.append(app.store.selected_class)
    assert selections == [0, 1, 2, None, 0]


def test_deleting_a_point_selects_no_other_and_undo_selects_it_again(app):
    app.click((8, 8))
    app.press_keys("Del", "Del")
    assert (app.scene.points, app.store.view.point) == (((4, 3),), None)
    app.press_keys("Ctrl+Z")
    assert app.window.points_panel.report_view.toPlainText().startswith("B =")
