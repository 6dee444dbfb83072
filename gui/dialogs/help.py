"""The help pages."""

from importlib import metadata, resources

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor, QTextDocument, QTextLength, QTextTable
from PySide6.QtWidgets import QDialog, QMessageBox, QTabWidget, QTextBrowser, QWidget

from ..theme import em_to_pixels
from ..widgets.key_names import localise_key_names
from ..widgets.layouts import make_column
from ..widgets.messages import ask_choice

PAGES = {"gestures": "Gestures and keys", "theory": "Theory"}


def _adjust_spacing(document: QTextDocument, gap: int) -> None:
    """Set heading margins and table widths, since Markdown documents accept no style sheet."""
    block = document.begin().next()
    while block.isValid():
        if (block_format := block.blockFormat()).headingLevel():
            block_format.setTopMargin(1.5 * gap)
            block_format.setBottomMargin(0.5 * gap)
            QTextCursor(block).setBlockFormat(block_format)
        block = block.next()
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            table_format = table.format()
            table_format.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
            if table.columns() == 2:
                table_format.setColumnWidthConstraints(
                    [QTextLength(QTextLength.Type.PercentageLength, percentage) for percentage in (38, 62)]
                )
            table.setFormat(table_format)


class HelpDialog(QDialog):
    """One tab for each of PAGES, opened at `page`."""

    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Quadrica help")
        self.tabs = QTabWidget()
        for name, title in PAGES.items():
            browser = QTextBrowser(openLinks=False)
            browser.setAccessibleName(title)
            browser.document().setDocumentMargin(em_to_pixels(self, 1.2))
            markdown = (resources.files("quadrica.resources") / f"{name}.md").read_text("utf-8")
            browser.setMarkdown(localise_key_names(markdown))
            _adjust_spacing(browser.document(), em_to_pixels(self, 1))
            self.tabs.addTab(browser, title)
        self.tabs.setCurrentIndex(list(PAGES).index(page))
        self.setLayout(make_column(self.tabs, margin=8))
        self.resize(em_to_pixels(self, 66), em_to_pixels(self, 54))


def show_help(parent: QWidget, page: str) -> None:
    """Open the help at `page`, a key of PAGES."""
    dialog = HelpDialog(parent, page)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()


def show_about(parent: QWidget) -> None:
    """Show the version and the licence."""
    text = (
        f"Quadrica {metadata.version('quadrica')}\n\nBayes classifiers of Gaussian classes, after "
        "R. Gutierrez-Osuna's lecture “Quadratic classifiers”.\n\nMIT licence."
    )
    ask_choice(parent, text, "OK", icon=QMessageBox.Icon.Information)
