"""The files that the rows of the open scene came from."""

from pathlib import Path

lazy from quadrica.model.document.tables.held_out import get_source

from ..store import Store


def list_source_paths(store: Store) -> list[Path]:
    """Return the scene's own file and the tables that it was fitted and tested with."""
    path = store.document.path
    paths = [path] if path and path.exists() else []
    if store.scene.source and (source := get_source(store.scene)):
        paths += [*source.table.paths, *(source.test_table.paths if source.test_table else ())]
    return paths
