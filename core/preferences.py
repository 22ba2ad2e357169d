"""Settings that belong to the person and the machine, not to a project."""

import getpass
import json
import os
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from core.errors import UserError
from core.files import replacing

MAX_RECENT = 8


def home() -> Path:
    if chosen := os.environ.get("JIANCHENG_HOME"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("Jiancheng", appauthor=False)


def documents_folder() -> Path:
    """Return the folder in which file dialogs start."""
    import platformdirs

    return home() if os.environ.get("JIANCHENG_HOME") else platformdirs.user_documents_path()


def projects_folder() -> Path:
    """Return the default folder for new projects.

    It is beside Documents, not in it: OneDrive often syncs Documents, and syncing can damage an open project.
    """
    return home() / "projects" if os.environ.get("JIANCHENG_HOME") else Path.home() / "Jiancheng Projects"


def installation_mark() -> str:
    """Return this installation's random id, made at first use. It tells the user from namesakes."""
    path = home() / "installation"
    with suppress(OSError):
        if not path.exists():
            home().mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="ascii") as file:
                file.write(secrets.token_hex(8))
    with suppress(OSError, ValueError):
        return path.read_text("ascii").strip()[:16]
    return ""


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "annotator"


@dataclass
class Preferences:
    annotator: str = field(default_factory=_login_name)
    # Namesakes in projects who are this same person, on another computer.
    also_me: list[str] = field(default_factory=list)
    # Empty means "as the system".
    language: str = ""
    theme: str = ""
    recent: list[str] = field(default_factory=list)
    folder: str = ""
    geometry: str = ""
    page: int = 0
    # How a language model was last asked. The key is in the system's credential store.
    ask_on_server: bool = False
    ask_assistant: str = ""
    ask_address: str = ""
    ask_model: str = ""

    @classmethod
    def load(cls) -> "Preferences":
        preferences = cls()
        with suppress(OSError, ValueError, AttributeError):
            stored = json.loads((home() / "preferences.json").read_bytes())
            for each in fields(cls):
                if type(stored.get(each.name)) is type(getattr(preferences, each.name)):
                    setattr(preferences, each.name, stored[each.name])
        return preferences

    def save(self) -> None:
        # Failing to remember a window size must not interrupt anyone's work.
        with suppress(OSError, UserError):
            home().mkdir(parents=True, exist_ok=True)
            with replacing(home() / "preferences.json") as temporary:
                temporary.write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")

    def new_projects_folder(self) -> Path:
        """Return the folder that was chosen last, or the default.

        Release 0.2.0 stored its own default as if it had been chosen, so that value is ignored.
        """
        is_chosen = self.folder and Path(self.folder) != documents_folder() / "Jiancheng"
        return Path(self.folder) if is_chosen else projects_folder()

    def remember(self, location: str) -> None:
        self.recent = [location, *(each for each in self.recent if each != location)][:MAX_RECENT]
        self.save()
