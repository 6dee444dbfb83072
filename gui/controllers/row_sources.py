"""The files that the rows of the open scene came from."""

from pathlib import Path

lazy from quadrica.model.document.tables.link import get_link

from ..store import Store


def list_source_paths(store: Store) -> list[Path]:
    """Return the scene's own file and the tables that it was fitted and tested with."""
    path = store.document.path
    paths = [path] if path and path.exists() else []
    if (rows := store.scene.rows) and rows.link and (link := get_link(rows)):
        paths += [*link.table.paths, *(link.test_table.paths if link.test_table else ())]
    return paths
