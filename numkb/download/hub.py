"""Asks the Hugging Face Hub for a model, and tells a Hub that lacks it from one that is only down."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from numkb.config.settings import PullSettings
from numkb.download.http import ABSENT, PASSING, Outage, Transient, redacted, retrying
from numkb.errors import Retryable

Result = TypeVar("Result")

CONFIG = "config.json"
_WEIGHTS = (r"model[^/]*\.safetensors(\.index\.json)?", r"pytorch_model[^/]*\.bin(\.index\.json)?")
_VARIANT = re.compile(r"(pytorch_)?model[._](?!safetensors|bin)")
_WHOLE = re.compile(r"(model\.safetensors|pytorch_model\.bin)(\.index\.json)?")
_VOCABULARY = re.compile(r"tokenizer\.json|vocab\.\w+|.+\.model")
_SMALL = re.compile(r"[^/]+(?<!\.index)\.(json|txt|model|codes|spm|tokenizer)")


class NotOnHub(Exception):
    """The Hub says that it has no such model for this user, or offline mode is on and no copy is here."""


def cached_commit(name: str, revision: str | None) -> str | None:
    folder = _snapshot(name, revision)
    return folder.name if folder else None


def commit_of(name: str, revision: str | None, settings: PullSettings) -> str:
    """That of the copy on this machine, or else the one that the Hub has now."""
    return cached_commit(name, revision) or _fetch(name, CONFIG, revision, settings).parent.name


def download_model(name: str, commit: str, settings: PullSettings) -> None:
    """Fetch the weights and the tokenizer, unless they are here.

    Left to itself, transformers takes a file that it fails to fetch for one that the model does not have, and may
    then build another tokenizer. The files that mark a copy as whole come last, so half a copy is never loaded.
    """
    from huggingface_hub import model_info

    held = [path.name for path in folder.iterdir() if path.exists()] if (folder := _snapshot(name, commit)) else []
    if any(map(_WHOLE.fullmatch, held)) and any(map(_VOCABULARY.fullmatch, held)):
        return
    with suppress(NotOnHub):  # A mirror may serve files and list none. Loading then asks for each by name.
        info = _asking(name, partial(model_info, name, revision=commit, timeout=_timeout(settings)), settings)
        for file in _needed([each.rfilename for each in info.siblings or []]):
            if file not in held:
                _fetch(name, file, commit, settings)


def passing_fault(error: BaseException) -> Transient | None:
    """The fault behind an error, if it is one that may pass."""
    cause = _network_cause(error)
    if (response := getattr(cause, "response", None)) is not None:
        status, headers = response.status_code, response.headers
        if status not in PASSING and status < 500 and headers.get("X-Error-Code") != "EgressLimitReached":
            return None
        limited = status == 429 and re.search(r"\bt=(\d+)", headers.get("RateLimit", ""))
        asked = limited[1] if limited else headers.get("Retry-After", "")
        return Transient(f"it answered {status} {response.reason_phrase}", float(asked) if asked.isdecimal() else 0.0)
    return None if cause is None or _is_offline(cause) else Transient(str(cause) or type(cause).__name__)


def outage(name: str, fault: object) -> Retryable:
    from huggingface_hub import constants

    return Retryable(
        f"The Hugging Face Hub ({redacted(constants.ENDPOINT)}) did not serve {name}: {str(fault).rstrip('. ')}. "
        "Run again later. On a machine with no internet, copy the model's folder there and set encoder.name to it."
    )


def _needed(files: list[str]) -> list[str]:
    """The configuration, the tokenizer, and the weights in one format, in the order in which they are fetched."""
    formats = ([file for file in files if re.fullmatch(kind, file) and not _VARIANT.match(file)] for kind in _WEIGHTS)
    chosen = [*filter(_SMALL.fullmatch, files), *next(filter(None, formats), [])]
    return sorted(chosen, key=lambda file: (bool(_WHOLE.fullmatch(file)), bool(_VOCABULARY.fullmatch(file))))


def _snapshot(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, CONFIG, revision=revision)
    return Path(config).parent if isinstance(config, str) else None


def _fetch(name: str, file: str, revision: str | None, settings: PullSettings) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    def attempt() -> str:
        # This fails at once, where a download would add pauses of its own that no interrupt cuts short.
        get_hf_file_metadata(hf_hub_url(name, file, revision=revision), timeout=_timeout(settings))
        return hf_hub_download(name, file, revision=revision, etag_timeout=_timeout(settings))

    return Path(_asking(name, attempt, settings))


def _timeout(settings: PullSettings) -> float:
    from huggingface_hub import constants

    return max(settings.timeout, constants.HF_HUB_ETAG_TIMEOUT)


def _asking(name: str, request: Callable[[], Result], settings: PullSettings) -> Result:
    from huggingface_hub import constants
    from huggingface_hub.utils.tqdm import disable_progress_bars

    def attempt() -> Result:
        try:
            return request()
        except Exception as error:  # The Hub's client passes on the errors of several libraries.
            if fault := passing_fault(error):
                raise fault from error
            if reason := _absence(error):
                raise NotOnHub(reason) from error
            raise

    disable_progress_bars()
    try:
        return retrying(f"{constants.ENDPOINT}/{name}", attempt, settings)
    except Outage as error:
        raise outage(name, error.__cause__) from error


def _absence(error: BaseException) -> str | None:
    """To a user with no token, the Hub answers 401 for a model that it lacks. A bad token is another matter."""
    cause = _network_cause(error)
    if _is_offline(cause):
        return "HF_HUB_OFFLINE is set, and it has not been downloaded"
    if (response := getattr(cause, "response", None)) is None:
        return None
    bad_token = "Invalid credentials" in response.headers.get("X-Error-Message", "")
    if response.status_code in ABSENT or (response.status_code == 401 and not bad_token):
        return f"the Hub has no such model or revision, or none that is open to you (status {response.status_code})"
    return None


def _network_cause(error: BaseException | None) -> BaseException | None:
    """The client wraps a fault in LocalEntryNotFoundError, and transformers wraps that in OSError.

    Its HTTP library differs between its releases, so the base class of that library's faults is told by name.
    """
    from huggingface_hub.errors import HfHubHTTPError

    while error is not None:
        broken = any(kind.__name__ == "TransportError" for kind in type(error).__mro__)
        if broken or isinstance(error, HfHubHTTPError | ConnectionError | TimeoutError):
            return error
        error = error.__cause__
    return None


def _is_offline(cause: BaseException | None) -> bool:
    from huggingface_hub.errors import OfflineModeIsEnabled

    return isinstance(cause, OfflineModeIsEnabled)
