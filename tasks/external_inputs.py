"""What steps read from outside the store, and how each such thing is identified in a key."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from numkb.answering.base_model.folder import FILES, SHIPPED
from numkb.config.correlation import BaseSettings
from numkb.config.secrets import unseal
from numkb.config.settings import EncoderSettings, Settings
from numkb.correlation import shipped_head
from numkb.download.encoder import locate, locate_encoder
from numkb.download.given import existing, remote_at, unsealed
from numkb.download.mirror import Forms, is_url, obtain
from numkb.engine.step import ExternalInput
from numkb.errors import NumkbError
from numkb.storage.paths import expanded
from numkb.storage.source_files import checksummed, stamps_of
from numkb.storage.stamps import Stamps, stamp_of
from numkb.storage.store import Store
from numkb.tasks.correlate import sources
from numkb.tasks.prepare.normalise.profile import load_profiles
from numkb.tasks.prepare.pull.question_sets import question_files
from numkb.tasks.prepare.pull.sources import dump_files
from numkb.tasks.prepare.subgraph_import.imported import import_of


def _dumps(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    imported = import_of(settings, store, fetch)
    files = [checksummed(imported.dump, store)] if imported else dump_files(settings.pull, store, fetch)
    return ExternalInput([[file.name, file.sha256] for file in files], files, stamps_of(files))


def _question_files(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    if imported := import_of(settings, store, fetch):
        return ExternalInput(imported.identity, imported)
    files = question_files(settings.questions.path, settings.pull, store, fetch)
    return ExternalInput([[split, file.sha256] for split, file in files], files, stamps_of(file for _, file in files))


def _ready_subgraphs(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    imported = import_of(settings, store, fetch)
    return ExternalInput(imported.identity if imported else None, imported)


def _profile(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    if imported := import_of(settings, store, fetch):
        profiles = imported.profiles(settings.normalise)
        return ExternalInput([profiles.digest, imported.identity], profiles)
    profiles = load_profiles(settings.normalise)
    return ExternalInput(profiles.digest, profiles)


def _table_profiles(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    tables = load_profiles(settings.normalise).tables
    return ExternalInput({name: each.model_dump() for name, each in tables.items()}, tables)


def _encoder(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    source = locate_encoder(settings.encoder, store)
    return ExternalInput({"commit": source.commit, "pooling": source.pooling}, source, _model_stamps(source.name))


def _base(which: str, settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    source = sources.locate_base(which, settings, store)
    return ExternalInput(source.commit, source, _model_stamps(source.name))


def _base_model(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    folder = expanded(settings.base_model.path) if settings.base_model.path else SHIPPED
    if lacking := [name for name in FILES if not (folder / name).is_file()]:
        raise NumkbError(f"{folder} is no base model, as it has no {lacking[0]}. Check base_model.path.")
    return _files(lambda _: [folder / name for name in FILES], settings, store, fetch)


def _spider_files(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    wanted: list[Forms | Path] = []
    for text in map(unseal, settings.base_training.files):
        if is_url(text):
            wanted.append([remote_at(text)])
        elif (path := existing(text, "base_training.files", ("nothing, for Spider's own",))).is_dir():
            wanted += sorted([*path.rglob("*.sqlite"), *path.rglob("train_spider.json")])
        else:
            wanted.append(path)
    files = obtain(wanted, unsealed(settings.pull), store, fetch)
    return ExternalInput([[file.name, file.sha256] for file in files], files, stamps_of(files))


def _bert(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    source = locate(EncoderSettings(name=settings.base_training.encoder), [], store, settings.pull, lambda: None)
    return ExternalInput(source.commit, source, _model_stamps(source.name))


def _model_stamps(name: str) -> Stamps:
    """A model from the Hub is pinned by its commit, but one in a folder can be saved over."""
    folder = Path(name)
    return {path: stamp_of(path) for path in folder.glob("[!.]*") if path.is_file()} if folder.is_absolute() else {}


def _files(paths_of: Callable[[Settings], list[Path]], settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    paths = paths_of(settings)
    files = [checksummed(path, store) for path in paths]
    return ExternalInput([[file.name, file.sha256] for file in files], paths, stamps_of(files))


def _shipped_head(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    paths = [shipped_head.SHIPPED / name for name in shipped_head.FILES]
    return _files(lambda _: paths * sources.starts_from_shipped(settings, store), settings, store, fetch)


def _stored_kb(settings: Settings, store: Store, fetch: bool) -> ExternalInput:
    version = store.current("normalise")
    return ExternalInput(version.manifest.digest, version)


RESOLVERS: dict[str, Callable[[Settings, Store, bool], ExternalInput]] = {
    "dumps": _dumps,
    "question_files": _question_files,
    "ready_subgraphs": _ready_subgraphs,
    "profile": _profile,
    "table_profiles": _table_profiles,
    "encoder": _encoder,
    "stored_kb": _stored_kb,
    "shipped_head": _shipped_head,
    "base_model": _base_model,
    "spider_files": _spider_files,
    "bert": _bert,
    **{f"{which}_base": partial(_base, which) for which in BaseSettings.model_fields},
    **{name: partial(_files, paths_of) for name, paths_of in sources.FILES.items()},
}
