"""Recognises the files of ready-made subgraphs, by their names and their first bytes."""

import re
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from numkb.errors import NumkbError
from numkb.io.streams import open_members

OWN = "numkb"
"""The folder, and the field of each record, in which an export keeps what its layout cannot hold."""
LISTS = ("entities", "entity_name", "relations", "entities_expanded", "relations_expanded")

_PACKED = r"(?P<packed>\.(?:gz|gzip|bz2|xz|zst|zstd|zip))?"
_SPLIT = r"(?P<prefix>.*[-_.])??(?P<split>train|dev|val|valid|validation|test)"
_DATA = re.compile(
    rf"(?!\.){_SPLIT}(?P<simple>_simple)?(?:-\d+-of-\d+(?:-\w+)?)?\.(?P<kind>json|jsonl|ndjson|parquet){_PACKED}", re.I
)


@dataclass(frozen=True)
class Files:
    data: list[tuple[str | None, Path]]
    """Each file of records, with its split. A file that is named alone has none."""
    lists: dict[str, Path]
    """Those of `LISTS` that lie beside them."""
    numbers: list[Path]
    """NumKBQA's `.num_new` files."""
    own: Path | None

    @property
    def paths(self) -> list[Path]:
        own = sorted(self.own.glob("*.parquet")) if self.own else []
        return [*(path for _, path in self.data), *self.lists.values(), *self.numbers, *own]


def files_at(path: Path) -> Files:
    data: list[tuple[str | None, Path]] = [(None, path)] if path.is_file() else [*_split_files(path)]
    if not data:
        raise NumkbError(
            f"Subgraphs {path}: this folder holds no train, dev or test file, such as train_simple.json, "
            "dev.json or validation.parquet. Name a file."
        )
    folder = data[0][1].parent
    lists = {name: found for name in LISTS if (found := _beside(folder, f"{name}.txt"))}
    named = [match for _, each in data if (match := _DATA.fullmatch(each.name))]
    stems = dict.fromkeys((match["prefix"] or "") + match["split"] for match in named)
    numbers = [found for stem in stems if (found := _beside(folder, f"{stem}.num_new"))]
    return Files(data, lists, numbers, folder / OWN if (folder / OWN / "entities.parquet").is_file() else None)


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _split_files(folder: Path) -> list[tuple[str, Path]]:
    """Where a split is there in several forms, the quickest to read is taken. The Hub keeps its files in `data`."""
    forms: dict[tuple[str, str], dict[tuple[bool, bool, str, str], list[Path]]] = {}
    for path in sorted(folder.iterdir()):
        if path.is_file() and (match := _DATA.fullmatch(path.name)):
            split, kind = match["split"].lower(), match["kind"].lower()
            form = (not match["simple"], kind != "parquet", match["packed"] or "", kind)
            part = (split if split in ("train", "test") else "dev", match["prefix"] or "")
            forms.setdefault(part, {}).setdefault(form, []).append(path)
    if not forms and (folder / "data").is_dir():
        return _split_files(folder / "data")
    found = [(split, path) for (split, _), each in forms.items() for path in each[min(each)]]
    return sorted(found, key=lambda pair: ("train", "dev", "test").index(pair[0]))


def _beside(folder: Path, name: str) -> Path | None:
    pattern = re.compile(re.escape(name) + _PACKED, re.I)
    return next((path for path in sorted(folder.iterdir()) if pattern.fullmatch(path.name) and path.is_file()), None)


def holds_subgraphs(path: Path) -> bool:
    """A file that cannot be read is left to the step that it was meant for, which says what is wrong with it."""
    try:
        if path.is_dir():
            return any(holds_subgraphs(each) for _, each in _split_files(path))
        if not path.is_file():
            return False
        if is_parquet(path):
            return "q_entity" in pq.read_schema(path).names
        for stream in open_members(path.name, path, lambda name: False):
            head = stream.read(1 << 20) + stream.read(1 << 20) if stream.head.lstrip()[:1] in b"{[" else b""
            return bool(re.search(rb'"(subgraph|q_entity)"\s*:', head)) and b'"topic_entities"' not in head
    except (NumkbError, OSError, pa.ArrowException):
        pass
    return False
