"""Colours and fonts. Colour-blind users can tell the colours apart, and text always repeats their meaning."""

from dataclasses import asdict, dataclass
from functools import cache
from itertools import chain
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources
from core.i18n import language

ICONS = resources.FOLDER / "icons"
# Chinese fonts set quotation marks full width, which looks wrong in English.
_LATIN = ("Segoe UI", "Noto Sans")
_CHINESE = ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "WenQuanYi Micro Hei")


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    sunken: str
    border: str
    outline: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_soft: str
    on_accent: str
    null: str
    null_soft: str
    danger: str
    danger_soft: str
    series: tuple[str, ...]


LIGHT = Colours(
    window="#f3f5f8",
    panel="#ffffff",
    sunken="#edf0f4",
    border="#dfe3ea",
    outline="#c2c9d4",
    text="#1b2430",
    muted="#5a6575",
    faint="#8892a0",
    accent="#1565b8",
    accent_soft="#e2eefb",
    on_accent="#ffffff",
    null="#9a5200",
    null_soft="#fdecd0",
    danger="#a5231a",
    danger_soft="#fde7e4",
    series=("#0072b2", "#d98a00", "#009e73", "#cc79a7", "#56b4e9", "#5a6575"),
)
DARK = Colours(
    window="#15191f",
    panel="#1f252d",
    sunken="#2a313b",
    border="#323a46",
    outline="#4a5565",
    text="#e7ebf0",
    muted="#a3adbb",
    faint="#778292",
    accent="#6db3f8",
    accent_soft="#213a55",
    on_accent="#0d1b2a",
    null="#f3b75f",
    null_soft="#47351a",
    danger="#ffa69c",
    danger_soft="#4a2320",
    series=("#56b4e9", "#e69f00", "#2fc79b", "#e096bf", "#f0e442", "#a3adbb"),
)
_current = LIGHT


def colours() -> Colours:
    return _current


def _font_choices() -> tuple[tuple[str, ...], ...]:
    return (_LATIN, _CHINESE) if language() == "en" else (_CHINESE,)


def families_for_any_machine() -> str:
    """Return every font that the interface may use, as a CSS list."""
    return ", ".join([*chain(*_font_choices()), "sans-serif"])


@cache
def _first_installed(families: tuple[str, ...]) -> str:
    """Choose a font. If Qt were left to choose, it would read every installed font first."""
    return next(filter(QFontDatabase.hasFamily, families), families[0])


def font(pixels: int, bold: bool = False) -> QFont:
    """Return the interface's font in a size. The result is shared, so copy it before changing it."""
    return _font(_font_choices(), pixels, bold)


@cache
def _font(choices: tuple[tuple[str, ...], ...], pixels: int, bold: bool) -> QFont:
    made = QFont(list(map(_first_installed, choices)))
    made.setPixelSize(pixels)
    # Chinese fonts have no semibold, and Qt would search every installed font for one.
    made.setBold(bold)
    return made


def app_icon() -> QIcon:
    return QIcon(str(ICONS / "jiancheng.svg"))


def apply_theme(application: QApplication, name: str) -> None:
    """Style the application as "light" or "dark". Any other name follows the system."""
    global _current
    system = DARK if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    _current = {"light": LIGHT, "dark": DARK}.get(name, system)
    palette = QPalette(QColor(_current.panel), QColor(_current.window))
    role = QPalette.ColorRole
    for roles, colour in (
        (
            (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
            _current.text,
        ),
        ((role.Base, role.ToolTipBase), _current.panel),
        ((role.AlternateBase,), _current.window),
        ((role.Highlight,), _current.accent_soft),
        ((role.Link, role.Accent), _current.accent),
        ((role.PlaceholderText,), _current.faint),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(_current.faint))
    template = Template((resources.FOLDER / "style.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(_current), icons=ICONS.as_posix())
    if (sheet, font(14).families()) != (application.styleSheet(), application.font().families()):
        application.setStyle("Fusion")
        application.setFont(font(14))
        application.setPalette(palette)
        application.setStyleSheet(sheet)
