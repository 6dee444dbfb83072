import pytest
from driver import click_button


@pytest.mark.parametrize(
    ("text", "variances", "message"),
    [
        ("diag(0.5,2)", [0.5, 2], "Read as [0.5 0; 0 2]. In R it means [0.5 0; 0 0.5]"),
        ("S <- 2 * diag(1/2, 2)", [1, 4], "Read as [1 0; 0 4]. In R it means [1 0; 0 1]"),
        ("diag(0.5, nrow = 2)", [0.5, 0.5], None),
        ("diag(c(0.5, 2))", [0.5, 2], None),
        ("diag(2, 2)", [2, 2], None),
    ],
)
def test_ambiguous_diagonal_shows_both_readings(app, card, text, variances, message):
    messages = []
    app.store.status_message_posted.connect(lambda text, _: messages.append(text))
    app.click_cell(card.covariance.table)
    app.paste_text(text)
    assert app.scene.covariances[0].matrix.diagonal().tolist() == variances
    assert [text for text in messages if "In R" in text] == ([f"{message}."] if message else [])
    assert card.covariance.offer_button.isVisible() == bool(message)


def test_button_applies_the_reading_of_r(app, card):
    app.click_cell(card.covariance.table)
    app.type_text("diag(0.5,2)\n")
    click_button(card, "Use R's [0.5 0; 0 0.5]")
    assert app.scene.covariances[0].matrix.tolist() == [[0.5, 0], [0, 0.5]]
    assert not card.covariance.offer_button.isVisible()


def test_undo_withdraws_the_offer(app, card):
    app.click_cell(card.covariance.table)
    app.type_text("diag(0.5,2)\n")
    app.press_keys("Ctrl+Z")
    assert not card.covariance.offer_button.isVisible()
