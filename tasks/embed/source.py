"""Finds the encoder and the commit that identifies it, without loading it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path

from numkb.errors import NumkbError
from numkb.storage.files import digest_of
from numkb.storage.manifest import Version
from numkb.storage.store import Store
from numkb.tasks.pull.local import checked
from numkb.tasks.settings import EncoderSettings

COPY = "encoder"
"""The step under which an exported model keeps its encoder."""


@dataclass(frozen=True)
class EncoderSource:
    name: str
    """A name on the Hub, or an absolute folder."""
    commit: str
    """The Hub's commit, or a hash of the folder's files."""
    pooling: str


def cannot_load(name: str, cause: object) -> NumkbError:
    first_line = (str(cause).strip().splitlines() or [type(cause).__name__])[0].rstrip(". ")
    return NumkbError(
        f"The encoder {name} cannot be loaded: {first_line}. Check encoder.name. On a machine with no internet, "
        "copy the model's folder there and set encoder.name to it."
    )


def locate_encoder(settings: EncoderSettings, store: Store) -> EncoderSource:
    folder = Path(settings.name).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").exists():
            raise cannot_load(settings.name, "the folder has no config.json")
        files = [checked(path, store) for path in sorted(folder.iterdir()) if path.is_file()]
        commit = digest_of([[file.name, file.sha256] for file in files])[:40]
        return EncoderSource(str(folder.resolve()), commit, settings.pooling)
    if settings.name.startswith(("/", ".", "~")):
        raise cannot_load(settings.name, "there is no such folder")
    stand_in = settings.fallback if settings.name == EncoderSettings().name and not settings.revision else None
    return EncoderSource(*_on_hub(settings.name, settings.revision, stand_in), settings.pooling)


def pinned(settings: EncoderSettings, store: Store) -> EncoderSettings:
    """Settings under which another machine finds the very encoder that this one does."""
    source = locate_encoder(settings, store)
    revision = None if Path(source.name).is_absolute() else source.commit
    return settings.model_copy(update={"name": source.name, "revision": revision})


@cache
def _on_hub(name: str, revision: str | None, fallback: str | None) -> tuple[str, str]:
    """The name and commit. A process settles them once, so that all its steps have the same encoder."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
        if not isinstance(config, str):
            config = hf_hub_download(name, "config.json", revision=revision)
    except Exception as error:  # The Hub's client passes on the errors of several libraries.
        with suppress(NumkbError):
            if fallback:
                return _on_hub(fallback, None, None)
        raise cannot_load(name, error) from error
    return name, Path(config).parent.name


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
