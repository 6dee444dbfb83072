import pytest
from command_line import run_command

import quadrica
from quadrica.main import main


def test_only_the_named_sections_are_printed_in_their_order(capfd):
    text = run_command(capfd, "report line --sections error,boundaries")
    assert text.index("True error") < text.index("Boundaries")
    assert "Confusion" not in text and "Confusion" in run_command(capfd, "report line --sections performance")
    assert "True error" not in run_command(capfd, "report line --sections solution,boundaries --latex")
    assert str(quadrica.build_report("line", sections=["error", "boundaries"])).strip() == text.strip()


@pytest.mark.parametrize(
    ("options", "message"),
    [(["eror"], "boundaries"), (["solution"], "--point"), (["error", "--json"], "JSON"), ([""], "empty")],
)
def test_unusable_sections_are_refused(capfd, options, message):
    assert main(["report", "circle", "--sections", *options]) == 2
    assert message in capfd.readouterr().err
