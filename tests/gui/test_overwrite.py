"""The PDF files that the commands replace."""

import pypdfium2
import pytest

from quadrica.main import main


@pytest.mark.parametrize("command", [["report", "case1", "--pdf"], ["export", "case1"]])
def test_pdf_is_replaced_only_if_quadrica_wrote_it(tmp_path, capfd, command):
    document = pypdfium2.PdfDocument.new()
    document.new_page(100, 100)
    document.save(path := tmp_path / "thesis.pdf")
    content = path.read_bytes()
    assert main([*command, str(path)]) == 2
    assert (path.read_bytes(), "Quadrica did not write" in capfd.readouterr().err) == (content, True)
    assert [main([*command, str(tmp_path / "own.pdf")]) for _ in range(2)] == [0, 0]
