"""Finds the encoder and the commit that identifies it, without loading it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from numkb.config.settings import EncoderSettings, PullSettings
from numkb.download import hub
from numkb.engine.context import Stopped
from numkb.errors import NumkbError, Retryable
from numkb.storage.files import digest_of
from numkb.storage.manifest import Version
from numkb.storage.paths import expanded
from numkb.storage.source_files import checksummed
from numkb.storage.store import Store

COPY = "encoder"
"""The step under which an exported model keeps its encoder."""
PATIENCE = PullSettings()

_settled: dict[tuple[str | None, ...], tuple[str, str]] = {}
"""A process settles a model's name and commit once, so that all its steps have the same one."""


@dataclass(frozen=True)
class EncoderSource:
    name: str
    """A name on the Hub, or an absolute folder."""
    commit: str
    """The Hub's commit, or a hash of the folder's files."""
    pooling: str

    @property
    def revision(self) -> str | None:
        return None if Path(self.name).is_absolute() else self.commit


def cannot_load(name: str, cause: object) -> NumkbError:
    first_line = (str(cause).strip().splitlines() or [type(cause).__name__])[0].rstrip(". ")
    return NumkbError(
        f"The encoder {name} cannot be loaded: {first_line}. Check encoder.name. On a machine with no internet, "
        "copy the model's folder there and set encoder.name to it."
    )


@contextmanager
def loading(name: str) -> Iterator[None]:
    """The Hub's client and transformers pass on the errors of several libraries. Each becomes one message."""
    try:
        yield
    except (NumkbError, Stopped):
        raise
    except Exception as error:
        fault = hub.passing_fault(error)
        raise (hub.outage(name, fault) if fault else cannot_load(name, error)) from error


def locate_encoder(settings: EncoderSettings, store: Store, patience: PullSettings = PATIENCE) -> EncoderSource:
    def in_use() -> str | None:
        made = store.versions("embed-schema")
        return store.current("embed-schema").manifest.details["encoder"]["commit"] if made else None

    is_default = settings.name == EncoderSettings().name and not settings.revision
    stand_ins = [settings.fallback] if is_default and settings.fallback else []
    return locate(settings, stand_ins, store, patience, in_use)


def locate(
    asked: EncoderSettings,
    stand_ins: Sequence[str],
    store: Store,
    patience: PullSettings,
    in_use: Callable[[], str | None],
) -> EncoderSource:
    """A folder, or a model of the Hub. `in_use` gives the commit of the one that the store was last made with."""
    folder = expanded(asked.name)
    with loading(asked.name):
        if folder.is_dir():
            if not (folder / hub.CONFIG).exists():
                raise cannot_load(asked.name, "the folder has no config.json")
            files = [checksummed(path, store) for path in sorted(folder.iterdir()) if path.is_file()]
            commit = digest_of([[file.name, file.sha256] for file in files])[:40]
            return EncoderSource(str(folder.resolve()), commit, asked.pooling)
        if asked.name.startswith((".", "~")) or folder.anchor:
            raise cannot_load(asked.name, "there is no such folder")
        if (key := (store.address, asked.revision, asked.name, *stand_ins)) not in _settled:
            _settled.setdefault(key, _on_hub([asked.name, *stand_ins], asked.revision, patience, in_use))
    return EncoderSource(*_settled[key], asked.pooling)


def _on_hub(
    names: list[str], revision: str | None, patience: PullSettings, in_use: Callable[[], str | None]
) -> tuple[str, str]:
    """The first name that the Hub has, and its commit.

    A passing fault changes nothing: a store that was made with a stand-in goes on with it, and any other waits.
    """
    refusals = []
    for place, name in enumerate(names):
        if commit := hub.cached_commit(name, revision):
            return name, commit
        copies = [(each, copy) for each in names[place + 1 :] if (copy := hub.cached_commit(each, None))]
        kept = next((pair for pair in copies if pair[1] == in_use()), None)
        try:
            return name, hub.commit_of(name, revision, patience.model_copy(update={"retries": 0}) if kept else patience)
        except hub.NotOnHub as refusal:
            refusals.append(refusal)
        except Retryable:
            if kept:
                return kept
            raise
    raise cannot_load(names[0], refusals[0])


def download(source: EncoderSource, patience: PullSettings = PATIENCE) -> None:
    """Bring a model of the Hub to this machine."""
    if source.revision:
        with loading(source.name):
            hub.download_model(source.name, source.commit, patience)


def pinned(settings: EncoderSettings, store: Store) -> EncoderSettings:
    """Settings under which another machine finds the very encoder that this one does."""
    source = locate_encoder(settings, store)
    return settings.model_copy(update={"name": source.name, "revision": source.revision})


def encoder_of(store: Store, schema: Version) -> EncoderSource:
    """The encoder behind a version of `embed-schema`. An export has its own copy, and a folder may have moved."""
    source = EncoderSource(**schema.manifest.details["encoder"])
    for copy in store.versions(COPY):
        if copy.manifest.settings["commit"] == source.commit:
            return replace(source, name=str(copy.path))
    if not Path(source.name).is_absolute():
        return source
    named = ([run.settings["encoder"]["name"], *run.settings.get("bases", {}).values()] for run in store.runs())
    for name in dict.fromkeys(chain([source.name], *named)):
        if (Path(name) / "config.json").exists():
            found = locate_encoder(EncoderSettings.model_validate({"name": name, "pooling": source.pooling}), store)
            if found.commit == source.commit:
                return found
    raise cannot_load(source.name, "the folder has moved or changed since the model was trained")


def about_base(error: NumkbError, which: str) -> NumkbError:
    """The encoder's error, but naming the setting that is at fault."""
    return type(error)(str(error).replace("encoder.name", f"bases.{which}"))
