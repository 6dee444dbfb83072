"""Light and dark palettes, and sizes relative to the font."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from quadrica.model.plotting.style import mix_colours

THEMES = ("system", "light", "dark")
Role = QPalette.ColorRole
CHECKED_BUTTON_STYLE = (
    "QToolButton:checked { background: palette(highlight); color: palette(highlighted-text);"
    " border: none; border-radius: 3px; padding: 3px; }"
)


def get_saved_theme() -> str:
    """Return the user's choice among THEMES."""
    return str(QSettings().value("theme", "system"))


def select_theme(name: str) -> None:
    """Save and apply the theme `name`."""
    QSettings().setValue("theme", name)
    apply_saved_theme()


def apply_saved_theme() -> None:
    """Set the application's palette from the saved theme."""
    name = get_saved_theme()
    is_dark = name == "dark" or (
        name == "system" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    )
    window, base, foreground = (
        ("#23272f", "#191c22", "#e4e7ec") if is_dark else ("#f1f3f6", "#ffffff", "#1d2330")
    )
    button = mix_colours(window, "#ffffff", 0.07 if is_dark else 0.6)
    palette = QPalette(QColor(button), QColor(window))
    colours = {
        (Role.Base, Role.ToolTipBase): base,
        (Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText): foreground,
        (Role.AlternateBase,): mix_colours(base, foreground, 0.05),
        (Role.PlaceholderText,): mix_colours(foreground, base, 0.38),
        (Role.Mid,): mix_colours(base, foreground, 0.18),
        (Role.Highlight, Role.Accent): "#3b7ddd" if is_dark else "#1b6ac9",
        (Role.HighlightedText,): "#ffffff",
        (Role.BrightText,): "#ff8f7d" if is_dark else "#bd2a12",  # errors and warnings
    }
    for roles, colour in colours.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(mix_colours(foreground, window, 0.58)))
    QApplication.setPalette(palette)
    # Fusion outlines boxes in a darker window colour, which is invisible in the dark theme.
    palette.setColor(Role.Window, QColor(mix_colours(window, foreground, 0.4 * is_dark)))
    for class_name in ("QCheckBox", "QListWidget", "QLineEdit"):
        QApplication.setPalette(palette, class_name)  # type: ignore[arg-type]  # the stub says bytes
    for widget in QApplication.allWidgets():  # a style sheet caches the palette until it is set again
        if style_sheet := widget.styleSheet():
            widget.setStyleSheet(style_sheet)


def get_colour(widget: QWidget, role: Role) -> str:
    """Return the hexadecimal colour of `role` in the palette of `widget`."""
    return widget.palette().color(role).name()


def get_tint(widget: QWidget, role: Role, strength: float = 0.13) -> QColor:
    """Return the base colour, blended with the fraction `strength` of the colour of `role`."""
    return QColor(mix_colours(get_colour(widget, Role.Base), get_colour(widget, role), strength))


def scale_font(font: QFont, factor: float = 1.0, *, bold: bool = False) -> QFont:
    """Return a copy of `font` with its size multiplied by `factor`."""
    font = QFont(font)
    if font.pixelSize() > 0:  # a font that is sized in pixels has a point size of -1
        font.setPixelSize(max(1, round(font.pixelSize() * factor)))
    else:
        font.setPointSizeF(font.pointSizeF() * factor)
    font.setBold(bold)
    return font


def em_to_pixels(widget: QWidget, em_count: float) -> int:
    """Return `em_count` times the font size of `widget`, in pixels."""
    return round(em_count * widget.fontInfo().pixelSize())
