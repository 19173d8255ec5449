"""HTTP with retries: which failures a retry can cure, and how long to wait before it."""

import logging
import re
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import urlsplit

import httpx

from numkb.config.settings import PullSettings
from numkb.engine.context import Stopped, stop
from numkb.errors import NumkbError, Retryable

log = logging.getLogger("numkb")

Result = TypeVar("Result")
PASSING = {408, 425, 429, 500, 502, 503, 504}
ABSENT = {403, 404, 410}
"""A bucket that cannot be listed answers 403 for a file that it lacks."""
LONGEST_BACKOFF = 120.0
LONGEST_RETRY_AFTER = 3600.0


class Transient(Exception):
    """A failure that may not happen again."""

    def __init__(self, cause: str, retry_after: float = 0.0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Unreachable(NumkbError):
    """The server has not given what was asked for, even after retries."""


class Outage(Unreachable, Retryable):
    """It failed in a way that may pass."""


class Absent(Unreachable):
    """The server says that it has no such file."""


def redacted(url: str) -> str:
    """A URL without the parts that can hold a password or a token."""
    return re.sub("(?<=://)[^/]*@", "", re.split("[?#]", url)[0], count=1)


def check_url(url: str, what: str = "The URL") -> None:
    """Refuse an address that no request could be sent to. No server is asked."""
    cause = "it is not well formed"
    try:
        parts = urlsplit(url)
        cause = "its port is not a number from 1 to 65535"
        if parts.port != 0:
            cause = "it is too long, or has a character that no URL may have"
            parsed = httpx.URL(url)
            cause = "it has no valid host"
            if parsed.host and parsed.raw_host.decode().encode("idna"):
                if parsed.scheme in ("http", "https"):
                    return
                cause = "it does not start with http:// or https://"
    except (ValueError, httpx.InvalidURL):
        pass
    # In a faulty URL a password may have any character, so all before the last @ is hidden.
    safe = redacted(re.sub("(?s)(?<=://).*@", "", url))
    raise NumkbError(f"{what} {printable(safe)}: {cause}. Write it like https://HOST/PATH or http://HOST:PORT/PATH.")


def printable(text: str) -> str:
    """What a user typed, fit for a message."""
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    return text if len(text) <= 200 else f"{text[:150]}...{text[-40:]}"


def connect(settings: PullSettings) -> httpx.Client:
    headers = {"Accept-Encoding": "identity", "User-Agent": "numkb"}
    return httpx.Client(follow_redirects=True, timeout=settings.timeout, headers=headers)


def expect_success(response: httpx.Response) -> None:
    cause = f"the server answered {response.status_code} {response.reason_phrase}"
    if response.status_code in PASSING:
        raise Transient(cause, _seconds(response.headers.get("Retry-After", "0")))
    if not response.is_success:
        kind = Absent if response.status_code in ABSENT else Unreachable
        raise kind(f"{redacted(str(response.url))}: {cause}. Check the address, or set pull.mirror.")


def retrying(
    url: str, attempt: Callable[[], Result], settings: PullSettings, gained: Callable[[], int] = lambda: 0
) -> Result:
    """Repeat `attempt` with growing pauses. A failure that left more bytes than any before starts the count anew."""
    failures, most = 0, gained()
    while True:
        try:
            return attempt()
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects, UnicodeError) as error:
            raise NumkbError(f"{redacted(url)}: {error}. Check the address.") from error
        except (Transient, httpx.TransportError, httpx.DecodingError) as error:
            cause = str(error) or type(error).__name__
            if gained() > most:
                failures, most = 0, gained()
            asked = error.retry_after if isinstance(error, Transient) else 0.0
            if asked > LONGEST_RETRY_AFTER:
                raise Unreachable(
                    f"{redacted(url)}: {cause}, and asks to wait {asked:,.0f} s. Run again then."
                ) from error
            if failures >= settings.retries:
                raise Outage(
                    f"{redacted(url)}: {cause} ({failures + 1} tries). Run again to resume, or set pull.mirror."
                ) from error
            pause = max(asked, min(settings.backoff * 2**failures, LONGEST_BACKOFF))
            failures += 1
            log.warning("%s: %s; trying again in %.3g s", redacted(url), cause, pause)
            if stop.wait(pause):
                raise Stopped("pull") from error


def _seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0.0
