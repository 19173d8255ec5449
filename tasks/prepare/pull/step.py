"""The `pull` step: lists the dump's files with their checksums, and writes the default KB if that is the source."""

from collections.abc import Mapping

from numkb.engine.context import Context
from numkb.storage.files import read_json, sha256_of, write_json
from numkb.storage.manifest import Report, Table, Version
from numkb.storage.source_files import SourceFile, legible, locate, stamps_of
from numkb.storage.stamps import Stamps
from numkb.storage.store import Store
from numkb.tasks.prepare.pull.geonames import write_geonames


def pull(context: Context) -> Report:
    files: list[SourceFile] = context.external["dumps"]
    listed, paths = [], {}
    for file in files:
        path, sha256 = file.path, file.sha256
        if path is None:
            write_geonames(path := context.out / file.name)
            sha256 = sha256_of(path)
        else:
            paths[file.name] = legible(str(path))
        listed.append((file.name, path.stat().st_size, sha256))
    columns = ["name", "size", "sha256"]
    write_json(context.out / "sources.json", [dict(zip(columns, row, strict=True)) for row in listed])
    return Report(
        counts={"files": len(listed), "bytes": sum(size for _, size, _ in listed)},
        tables=[Table(title="Files", columns=columns, rows=listed)],
        details={"paths": paths},
    )


def pulled_files(version: Version, store: Store) -> list[SourceFile]:
    """Each file of a version of `pull`, in its present place."""
    inside = {file.sha256: version / name for name, file in version.manifest.files.items()}
    paths = version.manifest.details.get("paths", {})
    listed = [(each["name"], each["sha256"]) for each in read_json(version / "sources.json")]
    return [
        SourceFile(name, sha256, inside[sha256]) if sha256 in inside else locate(name, sha256, store, paths.get(name))
        for name, sha256 in listed
    ]


def dump_stamps(inputs: Mapping[str, Version], store: Store) -> Stamps:
    """A version of `pull` only lists the dumps, which stay where they lie and may be written to."""
    return stamps_of(pulled_files(inputs["pull"], store))
