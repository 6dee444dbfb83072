import pytest


def test_longer_mean_offers_to_add_features_by_keyboard(app, card):
    before = app.scene
    app.click_cell(card.mean, 1)
    app.type_text("(1, 2, 3, 4)\n")
    assert (app.scene, card.mean_offer_button.text()) == (before, "Add 2 features")
    app.press_keys("Tab", "Space")
    assert [spec.mean for spec in app.scene.classes] == [(1, 2, 3, 4), (3, 2, 0, 0)]
    assert (card.mean_offer_button.isVisible(), card.mean.hasFocus()) == (False, True)
    app.press_keys("Ctrl+Z")
    assert app.scene == before


@pytest.mark.parametrize(("example", "text"), [("heights", "(1, 2, 3)"), ("case5", "[1 2; 3 4]")])
def test_no_offer_for_fitted_classes_or_a_matrix(app, example, text):
    app.open_scene(example)
    card = app.window.classes_panel.cards[0]
    app.click_cell(card.mean)
    app.paste_text(text)
    assert (bool(card.mean.edit_buffer.validation_error), card.mean_offer_button.isVisible()) == (True, False)
