"""Putting the chosen language and theme into effect."""

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtWidgets import QApplication

from core.i18n import language, set_language
from core.preferences import Preferences
from gui.common.theme import apply_theme


def apply_appearance(preferences: Preferences) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    set_language(preferences.language)
    apply_theme(application, preferences.theme)
    # Qt's own words, as in file choosers and the menus of text boxes.
    translator = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(translator)
    if translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)
