"""File dialogs, and the recent files and directory that they remember."""

import os
from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from quadrica.model.formatting import quote_text
from quadrica.model.io.files import TABLE_SUFFIXES, make_portable_stem

from ..widgets.messages import ask_choice

MAX_RECENT_FILES = 8
TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)


def get_recent_files() -> list[Path]:
    """Return the files that were opened or saved, most recent first."""
    entries = filter(None, str(QSettings().value("recent", "")).split("\n"))
    return [Path.from_uri(entry) if entry.startswith("file:") else Path(entry) for entry in entries]


def add_recent_file(path: Path) -> None:
    """Put `path` first among the recent files, and start the next dialog in its directory."""
    _set_last_directory(path)
    paths = dict.fromkeys([path.absolute(), *get_recent_files()])
    # A URI preserves line breaks, and bytes that are not UTF-8.
    QSettings().setValue("recent", "\n".join(map(Path.as_uri, list(paths)[:MAX_RECENT_FILES])))


def get_last_directory() -> str:
    """Return the directory in which the next file dialog starts."""
    return str(QSettings().value("folder", Path.cwd()))


def _set_last_directory(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def choose_input_path(parent: QWidget, title: str, name_filter: str) -> Path | None:
    """Ask for an existing file. Return None if the dialog is cancelled."""
    name, _ = QFileDialog.getOpenFileName(
        parent, title, get_last_directory(), f"{name_filter};;All files (*)"
    )
    if not name:
        return None
    _set_last_directory(Path(name))
    return Path(name)


def choose_output_path(
    parent: QWidget, title: str, stem: str, suffix: str, other_suffixes: Collection[str] = ()
) -> Path | None:
    """Ask for a file to write, suggesting `stem`.`suffix`. Return None if the dialog is cancelled.

    `suffix` is appended to a name that ends in neither it nor one of `other_suffixes`.
    """
    name = f"{make_portable_stem(stem)}.{suffix}"
    while True:
        dialog = QFileDialog(parent, title, get_last_directory(), f"{suffix.upper()} files (*.{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # Qt takes the ".3" of "exercise 2.3" for an extension, and would confirm the wrong name.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.selectFile(name)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path is None:
            return None
        if path.suffix[1:].lower() not in (suffix, *other_suffixes):
            path = path.with_name(f"{path.name.removesuffix('.')}.{suffix}")
        _set_last_directory(path)
        name = path.name
        if not os.path.lexists(path):
            return path
        choice = ask_choice(
            parent, f"{quote_text(name)} already exists.", "Choose another name", "Replace", "Cancel"
        )
        if choice != "Choose another name":
            return path if choice == "Replace" else None
