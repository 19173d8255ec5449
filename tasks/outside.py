"""What steps read from outside the store, and how each such thing is identified in a key."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numkb.storage.store import Store
from numkb.tasks.embed.source import locate_encoder
from numkb.tasks.normalise.profile import load_profiles
from numkb.tasks.pull.download import NotFetched
from numkb.tasks.pull.sources import dump_files, question_files
from numkb.tasks.settings import Settings

__all__ = ["NotFetched", "Outside", "resolve"]


@dataclass(frozen=True)
class Outside:
    identity: Any
    """JSON for the key. It holds no path and no address."""
    value: Any
    """What the step is given."""


def _dumps(settings: Settings, store: Store, fetch: bool) -> Outside:
    files = dump_files(settings.pull, store, fetch)
    return Outside([[file.name, file.sha256] for file in files], files)


def _question_files(settings: Settings, store: Store, fetch: bool) -> Outside:
    files = question_files(settings.questions.path, settings.pull, store, fetch)
    return Outside([[split, file.sha256] for split, file in files], files)


def _profile(settings: Settings, store: Store, fetch: bool) -> Outside:
    profiles = load_profiles(settings.normalise)
    return Outside(profiles.digest, profiles)


def _encoder(settings: Settings, store: Store, fetch: bool) -> Outside:
    source = locate_encoder(settings.encoder, store)
    return Outside({"commit": source.commit, "pooling": source.pooling}, source)


RESOLVERS: dict[str, Callable[[Settings, Store, bool], Outside]] = {
    "dumps": _dumps,
    "question_files": _question_files,
    "ready_subgraphs": lambda settings, store, fetch: Outside(None, None),
    "profile": _profile,
    "encoder": _encoder,
}


def resolve(name: str, settings: Settings, store: Store, fetch: bool = True) -> Outside:
    """With `fetch` off, raises `NotFetched` where a download would be needed."""
    return RESOLVERS[name](settings, store, fetch)
