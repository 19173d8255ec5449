"""Keeps the passwords and tokens in URLs out of all that is written down.

Wherever settings become JSON, a secret gives way to a name like `${NUMKB_SECRET_0A1B}`. To fetch the URL, the name is
looked up in the environment, and then in a file of this user's on this machine.
"""

import hmac
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import PlainSerializer

from numkb.errors import NumkbError
from numkb.storage.files import replacing, user_cache

_NAME = re.compile(r"\$\{(NUMKB_SECRET_\w+)\}", re.ASCII)
_SECRET = re.compile(
    r"""(^https?://) ([^/?\#]+) (?=@)
    | ( [?&] [\w.-]* (?:token|key|sig|secret|credential|pass|pwd|jwt|code|auth|session) [\w.-]* =
      | [?&] [\w.-]+ = (?=[\w%+=-]{24})  # Under any name, a long value that means nothing to a reader
      ) ([^&\#]+)""",
    re.IGNORECASE | re.VERBOSE,
)


def seal(text: str) -> str:
    def hide(found: re.Match[str]) -> str:
        before, secret = found[1] or found[3], found[2] or found[4]
        if _NAME.search(secret):
            return found[0]
        name = "NUMKB_SECRET_" + hmac.digest(_salt(), secret.encode(), "sha256").hex()[:12].upper()
        with suppress(ValueError):  # No variable can hold a NUL. Such a URL is refused when it is checked.
            os.environ[name] = secret
        _keep(name, secret)
        return f"{before}${{{name}}}"

    return _SECRET.sub(hide, text) if re.match("https?://", text, re.IGNORECASE) else text


def unseal(text: str) -> str:
    def reveal(found: re.Match[str]) -> str:
        name = found[1]
        if name not in os.environ and not os.access(_file(name), os.R_OK):
            raise NumkbError(f"A source's URL needs the secret {name}. Set that variable, or give the URL again.")
        return os.environ[name] if name in os.environ else _file(name).read_text("utf-8")

    return _NAME.sub(reveal, text)


@cache
def _salt() -> bytes:
    """So that a name tells nothing of its secret, and is the same each time."""
    with suppress(OSError):
        return _file("salt").read_bytes()
    _keep("salt", salt := os.urandom(16).hex())
    return salt.encode()


def _keep(name: str, secret: str) -> None:
    with suppress(OSError), replacing(_file(name)) as draft:
        draft.touch(0o600)
        draft.write_text(secret, "utf-8")


def _file(name: str) -> Path:
    return user_cache() / "secrets" / name


Address = Annotated[str, PlainSerializer(seal, when_used="json")]
"""A setting that may be a URL."""
