"""Commands whose code is imported when they are first used, so that a project opens quickly."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any


def deferred(name: str, *arguments: object) -> Callable[[], Any]:
    """Return a command that calls the function or class with this name, given as "module:attribute"."""
    return lambda: resolve_name(name)(*arguments)
