"""Running heavy work in a child process. CRFsuite holds the GIL, so a thread would stall the window."""

import multiprocessing
import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from core import i18n
from core.errors import Cancelled, UserError
from core.i18n import _
from core.logs import message_for
from core.progress import Progress, Reporter

Result = TypeVar("Result")
_POLL_SECONDS = 0.1
# In a child, its end of the pipe.
_to_parent: Any = None


class _Event(NamedTuple):
    value: object


def send_to_parent(event: object) -> None:
    """Send an event from a child process to its parent's `on_event`."""
    _to_parent.send(_Event(event))


def run_in_child(
    function: Callable[..., Result],
    *arguments: Any,
    report: Reporter,
    cancelled: Callable[[], bool],
    on_event: Callable[[Any], object] = str,
) -> Result:
    """Call `function(*arguments, report=...)` in a new process, and relay its progress and events."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    # Unpickling may import NumPy, which fixes its threads on import. So the child does it after the limit.
    call = pickle.dumps((function, arguments))
    child = context.Process(target=_serve, args=(sender, i18n.language(), call), daemon=True)
    child.start()
    sender.close()
    try:
        while not cancelled():
            if receiver.poll(_POLL_SECONDS):
                message = receiver.recv()
                if isinstance(message, Progress):
                    report(message)
                elif isinstance(message, _Event):
                    on_event(message.value)
                elif isinstance(message, UserError):
                    raise message
                else:
                    return message[0]
        raise Cancelled
    except (EOFError, ConnectionError) as error:
        raise UserError(
            _("The background process stopped unexpectedly; memory may have run out. No label was lost.")
        ) from error
    finally:
        child.kill()
        child.join()
        # A cancel may have come just after the child saved its work.
        with suppress(EOFError, OSError):
            while receiver.poll():
                if isinstance(message := receiver.recv(), _Event):
                    on_event(message.value)
        receiver.close()


def _serve(sender: Any, language: str, call: bytes) -> None:
    global _to_parent
    _to_parent = sender
    # Leave a core, and first claim on the others, to the window.
    threads = str(max(1, min(4, (os.cpu_count() or 2) - 1)))
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = threads
    import psutil

    with suppress(psutil.Error):
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 10)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    i18n.set_language(language)
    try:
        function, arguments = pickle.loads(call)
        sender.send((function(*arguments, report=sender.send),))
    except Exception as error:
        sender.send(UserError(message_for(error)))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
