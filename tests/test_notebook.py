"""The example notebook runs in a real kernel."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK_PATH = Path(__file__).parents[1] / "docs" / "example.ipynb"


def test_example_notebook_shows_its_figures(tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "MPLBACKEND"):
        monkeypatch.delenv(name, raising=False)
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # hides the user's profile and kernels
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(NOTEBOOK_PATH, as_version=4)
    grid, scene, figure = cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    assert len(grid.source.splitlines()) < 15
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": str(tmp_path)}}).execute()
    assert "image/png" in grid.outputs[-1].data
    assert scene.outputs[-1].data["text/plain"].startswith("<Scene")
    assert figure.outputs[-1].data["image/png"].startswith("iVBOR")
    assert figure.outputs[-1].metadata["image/png"] == {"width": 960}
