"""Users' regular expressions, under limits that keep any of them from freezing the program."""

import math
import re
import time
from collections.abc import Sequence

from core.chinese import folded, ordinary
from core.errors import UserError
from core.i18n import _
from core.progress import Progress, Reporter, silent

# The `regex` library writes counted repeats out when it compiles them, and that cannot be timed out.
_MOST_REPEATS = 100_000
_SECONDS, _SECONDS_A_TEXT = 1.0, 2e-5
# The window stands still while one text is searched.
_SECONDS_FOR_ONE = 0.25
_PIECES = re.compile(r"(?P<set>\[\^?\]?(?:\\.|[^\]\\])*\])|\\[\x00-\x7f]|\\?(?P<wide>[^\x00-\x7f])")
_SET_PIECES = re.compile(r"(?P<range>[^\x00-\x7f]-[^\x00-\x7f])|\\[\x00-\x7f]|\\?(?P<wide>[^\x00-\x7f])")


def _folded_piece(match: re.Match[str]) -> str:
    if match.lastgroup == "set":
        return _SET_PIECES.sub(_folded_piece, match[0])
    if match.lastgroup == "range":
        # Simplifying the ends of a range would move them far apart.
        return "-".join(re.escape(ordinary(end)) for end in match[0][::2])
    return re.escape(folded(match["wide"])) if match.lastgroup else match[0]


def _too_costly() -> UserError:
    return UserError(_("This regular expression takes too long. Make it simpler, with fewer repeats."))


class Expression:
    """A regular expression that searches folded text, so script, width and letter case do not matter."""

    def __init__(self, pattern: str) -> None:
        import regex

        # In verbose mode, spaces and comments may stand between a count's digits.
        counts = re.findall(r"\{(\d+)", re.sub(r"#.*\n|\s", "", pattern))
        if math.prod(max(int(count), 1) for count in counts) > _MOST_REPEATS:
            raise _too_costly()
        # Ignoring case is slow, and the text is in lower case already.
        flags = regex.IGNORECASE if pattern != pattern.lower() else 0
        try:
            self._search = regex.compile(_PIECES.sub(_folded_piece, pattern), flags).search
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            message = _(
                "This is no regular expression ({reason}). Put \\ before a sign to find the sign itself."
            )
            raise UserError(message.format(reason=getattr(error, "msg", error))) from None

    def matches(self, texts: Sequence[str], report: Reporter = silent) -> list[bool]:
        """Say of each text whether it holds a match."""
        search, found = self._search, list[bool]()
        # The thread's own time, so that a busy machine does not make a plain expression fail.
        limit = time.thread_time() + _SECONDS + _SECONDS_A_TEXT * len(texts)
        next_check = 0.0
        try:
            for text in texts:
                if (now := time.monotonic()) > next_check:
                    next_check = now + 0.05
                    report(Progress(_("Searching"), len(found) / len(texts)))
                    if time.thread_time() > limit:
                        raise TimeoutError
                # The last three: keep the interpreter's lock, take no partial match, and the timeout.
                # Named, they would double the time of a search.
                found.append(search(text, None, None, False, False, _SECONDS_FOR_ONE) is not None)
        except (TimeoutError, MemoryError):
            raise _too_costly() from None
        return found
