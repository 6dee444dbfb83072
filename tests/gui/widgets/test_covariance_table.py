import pytest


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
    assert [text.partition("; for")[0] for text in messages if "In R" in text] == (
        [message] if message else []
    )
