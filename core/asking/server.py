"""Talking to a server that speaks OpenAI's chat protocol. Every wait has a limit, and can be cancelled."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

import openai

from core.asking.addresses import checked_address, is_local
from core.errors import UserError
from core.i18n import _, run_on

# Seconds to wait for the next piece of a reply. The empty lines that a busy server sends do not count.
PATIENCE = 120.0
_PATIENCE_FOR_MODELS = 15.0
# A whole reply may take this many times as long.
_PATIENCES_A_REPLY = 10
# Seconds before each new try, unless the server names them, and the most that it may name.
RETRY_WAITS = (1.0, 2.0, 4.0, 8.0)
_LONGEST_WAIT = 120
_MOST_CHARACTERS, _MOST_BYTES = 100_000, 32 << 20
_TICK = 0.05
# Providers report an empty account under 400, 403 or 429 as well as 402.
_NO_BALANCE = re.compile(r"insufficient_quota|current.quota|balance|arrearage|余额|欠费", re.IGNORECASE)

# Called all through a wait, with a remark if there is one. It may raise, to stop the wait.
Tick = Callable[[str], None]


class ServerProblem(UserError):
    """The server gave no whole reply."""


class _Busy(ServerProblem):
    """The server is busy, so trying again may help."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass
class Completion:
    """A reply, as far as it has arrived."""

    text: str = ""
    is_whole: bool = False
    # As the server counts them; 0 if it does not.
    tokens_sent: int = 0
    tokens_received: int = 0


@dataclass
class _Exchange:
    """One request, as the watchdog sees it."""

    heard_at: float = field(default_factory=time.monotonic)
    response: Any = None

    async def keep(self, response: Any) -> None:
        self.response = response


@dataclass(frozen=True)
class Server:
    address: str
    key: str = field(default="", repr=False)
    patience: float = PATIENCE

    def __post_init__(self) -> None:
        checked_address(self.address)
        if not re.fullmatch("[!-~]*", self.key):
            raise UserError(_("The key holds a space or a character that no key has. Copy it again."))

    def models(self, tick: Tick) -> list[str]:
        """Return the names of the server's models. This tests the address and the key, and sends no term."""
        names: list[str] = []

        async def request(client: openai.AsyncOpenAI, _exchange: _Exchange) -> None:
            listed = json.loads((await client.models.with_raw_response.list()).content)["data"]
            names.extend(sorted(str(each["id"]) for each in listed or ()))

        asyncio.run(self._watched(request, min(self.patience, _PATIENCE_FOR_MODELS), tick))
        return names

    def complete(self, model: str, question: str, completion: Completion, tick: Tick) -> None:
        """Fill `completion` with the model's reply. What has arrived is there even if this raises."""

        async def request(client: openai.AsyncOpenAI, exchange: _Exchange) -> None:
            stream = await client.chat.completions.create(
                model=model,
                messages=[{"role": "user", "content": question}],
                stream=True,
                stream_options={"include_usage": True},
            )
            async with stream:
                if "event-stream" not in stream.response.headers.get("content-type", ""):
                    _take(json.loads(await stream.response.aread()), completion)
                    return
                async for chunk in stream:
                    if _take(chunk.to_dict(warnings=False), completion):
                        exchange.heard_at = time.monotonic()
                    if len(completion.text) >= _MOST_CHARACTERS:
                        return

        for wait in (*RETRY_WAITS, None):
            try:
                return asyncio.run(self._watched(request, self.patience, tick))
            except _Busy as busy:
                if completion.text:
                    return None
                if wait is None or (busy.seconds or 0) > _LONGEST_WAIT:
                    raise ServerProblem(run_on(str(busy), _("Try again later."))) from None
                for left in _countdown(busy.seconds or wait):
                    tick(_("The server is busy. Trying again in {seconds} s").format(seconds=int(left) + 1))
        return None

    async def _watched(
        self, request: Callable[[openai.AsyncOpenAI, _Exchange], Awaitable[None]], patience: float, tick: Tick
    ) -> None:
        exchange = _Exchange()
        async with self._client(exchange) as client:
            exchange.heard_at = started = time.monotonic()
            task = asyncio.ensure_future(request(client, exchange))
            try:
                while not (await asyncio.wait([task], timeout=_TICK))[0]:
                    tick("")
                    now = time.monotonic()
                    if now - exchange.heard_at > patience or now - started > _PATIENCES_A_REPLY * patience:
                        message = _(
                            "The server did not finish its reply in {seconds:.0f} s. Try again later."
                        )
                        raise ServerProblem(message.format(seconds=now - started))
                    if exchange.response and exchange.response.num_bytes_downloaded > _MOST_BYTES:
                        raise ServerProblem(_("The server sent far more than a reply could need."))
            finally:
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)
        if error := task.exception():
            # The library's error may quote the key, so it is not chained, and never reaches a log.
            raise self._problem(error) from None

    def _client(self, exchange: _Exchange) -> openai.AsyncOpenAI:
        # A question goes where the user was shown: it follows no redirect, and a local one uses no proxy.
        http_client = openai.DefaultAsyncHttpxClient(
            follow_redirects=False,
            trust_env=not is_local(self.address),
            event_hooks={"response": [exchange.keep]},
        )
        # Given no key or account, the library would send those in its own environment variables.
        key = self.key or "none"
        headers: dict[str, Any] = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        headers["Authorization"] = f"Bearer {key}"
        return openai.AsyncOpenAI(
            base_url=self.address,
            api_key=key,
            default_headers=headers,
            max_retries=0,
            timeout=openai.Timeout(None, connect=10),
            http_client=http_client,
        )

    def _problem(self, error: BaseException) -> ServerProblem:
        if isinstance(error, openai.APIStatusError):
            return self._refusal(error)
        if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
            message = _("Could not connect to {address}. Check the address, and that the server is running.")
            return ServerProblem(message.format(address=self.address))
        if isinstance(error, ValueError | LookupError | TypeError | AttributeError | RecursionError):
            message = _("{address} does not answer in OpenAI's chat protocol. Check the address.")
            return ServerProblem(message.format(address=self.address))
        return _Busy(
            _with_remark(_("The server broke off its reply."), self._quoted(getattr(error, "body", None)))
        )

    def _refusal(self, error: openai.APIStatusError) -> ServerProblem:
        status, said = error.status_code, self._quoted(error.body)
        if status == 401:
            return ServerProblem(
                _("The server refused the key. Check it.") if self.key else _("The server needs a key.")
            )
        if status == 402 or (status in (400, 403, 429) and _NO_BALANCE.search(str(error.body)[:2000])):
            return ServerProblem(_with_remark(_("The account has no balance or quota left."), said))
        if status == 404:
            return ServerProblem(
                _with_remark(_("The server has no such model, or the address is wrong."), said)
            )
        if status in (408, 429) or status >= 500:
            message = _with_remark(_("The server is busy or failing ({status}).").format(status=status), said)
            return _Busy(message, _retry_after(error.response.headers.get("retry-after", "")))
        return ServerProblem(
            _with_remark(_("The server refused the question ({status}).").format(status=status), said)
        )

    def _quoted(self, body: object) -> str:
        """Return the server's own message on one short line, without the key."""
        said = body.get("message") if isinstance(body, dict) else None
        if not isinstance(said, str):
            return ""
        said = said.replace(self.key, "***") if self.key else said
        printable = "".join(each if each.isprintable() else " " for each in said[:200])
        return _("It says: “{message}”").format(message=printable)


def _with_remark(message: str, remark: str) -> str:
    return run_on(message, remark).strip()


def _take(part: dict[str, Any], completion: Completion) -> bool:
    """Add a whole reply or one piece of it, and say whether the model wrote anything, reasoning included."""
    if usage := part.get("usage"):
        completion.tokens_sent = int(usage.get("prompt_tokens") or 0)
        completion.tokens_received = int(usage.get("completion_tokens") or 0)
    for choice in (part.get("choices") or ())[:1]:
        written = choice.get("delta") or choice.get("message") or {}
        completion.text = (completion.text + (written.get("content") or ""))[:_MOST_CHARACTERS]
        ending = choice.get("finish_reason") or ("message" in choice and "stop")
        completion.is_whole |= ending == "stop" and len(completion.text) < _MOST_CHARACTERS
        return any(written.get(name) for name in ("content", "reasoning_content", "reasoning"))
    return False


def _retry_after(header: str) -> float | None:
    """Read the header, which holds seconds or a date."""
    if re.fullmatch(r"\d+(\.\d+)?", header, re.ASCII):
        return float(header)
    with suppress(ValueError):
        return max(parsedate_to_datetime(header).timestamp() - time.time(), 0)
    return None


def _countdown(seconds: float) -> Iterator[float]:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        yield left
        time.sleep(min(left, _TICK))
