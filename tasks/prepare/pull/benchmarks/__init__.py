"""The benchmarks that are built from pinned public files. Only this package knows their schemas."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from numkb.config.settings import PullSettings
from numkb.download.converted import converted
from numkb.download.parts import WEBQSP_PARTS, Part, part_files
from numkb.download.transfer import Remote
from numkb.storage.store import Store


@dataclass(frozen=True)
class Recipe:
    function: str
    """`module:function` in this package. It is given each part's path by name, and the folder to fill."""
    parts: tuple[Part, ...]
    revision: int = 1
    """Raise this when a change to the code changes the result."""


def _github(repository: str, commit: str, path: str, sha256: str) -> Part:
    return Part(path.rpartition("/")[2], f"sha256:{sha256}", f"{_RAW}/{repository}/{commit}/{path}")


_RAW = "https://raw.githubusercontent.com"
_TEXT2SQL = ("jkkummerfeld/text2sql-data", "5050bad2309a93636ea4788d3660c9202bf11e0e")
_LITERALE = Remote(
    f"{_RAW}/SmartDataAnalytics/LiteralE/0b0c48fd9b74bf000400199610275ea5c159a44c/datasets/FB15k-237.tar.gz",
    "FB15k-237.tar.gz",
)

GEO_DATABASE = _github(
    *_TEXT2SQL,
    "data/geography-db.added-in-2020.sqlite",
    "98955372123cd9a8e761b00c2c67fbf221f1b8699927add538b53154c702dd3c",
)
GEO_QUERIES = _github(
    *_TEXT2SQL, "data/geography.json", "b20ad8ed357029c9efa49aa64434729f624591850f66b1137cabcc0e45273c1b"
)
FB_LINKS = (
    Part("train.txt", "sha256:6e4c2782169af21e9743f3b1d200886f5d595bf6bc504ec1351720949c5cdfae", _LITERALE),
    Part("valid.txt", "sha256:cf6309010852f6a8d47a45df830a426415d1ee6f7a3970a8376ff1fb81db4a5c", _LITERALE),
    Part("test.txt", "sha256:5711cf41623ceb4eacc50eb6108a3ca6565c7492e3caaf82a3e355cc660d1574", _LITERALE),
)
FB_NUMBERS = _github(
    "mniepert/mmkb",
    "dc1c89cac110ddbb9944d6ed5ab2b3c2339d320c",
    "FB15K/FB15K_NumericalTriples.txt",
    "9fd4f2dfe95af2bc4caa6ce1db84641168f42be759217dfbfcf95ca79d5aa0f3",
)
FB_NAMES = _github(
    "yao8839836/kg-bert",
    "0b8f625108efcb9b43603b6840f2548ff3d3c973",
    "data/FB15k-237/FB15k_mid2name.txt",
    "4da94b8059a83bc7e08c832f573d34221d38e85030576e332a0d0e9726d13d73",
)
FB_LABELS = _github(
    "villmow/datasets_knowledge_embedding",
    "9e392453d6804d1f51c13e5650ae58ed48b638d5",
    "FB15k-237/entity2wikidata.json",
    "80e74bb002fb9ca0ecd3d63879a3a51121db855d312a101917a1ffb6aed2fea9",
)
# No commit is known for this file, so the checksum alone pins it.
FB_REVERSES = _github(
    "dki-lab/GrailQA",
    "HEAD",
    "ontology/reverse_properties",
    "8c120e0f7ee074fa528f4732ede588597a9c3df767a59b7c8e02114ed39b35ac",
)

DUMPS = {
    "geoquery": Recipe("geoquery_kb:write_kb", (GEO_DATABASE,)),
    "freebase-small": Recipe("freebase_kb:write_kb", (*FB_LINKS, FB_NUMBERS, FB_NAMES, FB_LABELS)),
}
"""Each writes `kb.nt`."""
QUESTIONS = {
    "geoquery": Recipe("geoquery_questions:write_questions", (GEO_DATABASE, GEO_QUERIES)),
    "freebase-small": Recipe("freebase_questions:write_questions", (*FB_LINKS, FB_REVERSES, *WEBQSP_PARTS.values())),
}
"""Each writes `train.jsonl`, `dev.jsonl` and `test.jsonl`."""


def built(recipe: Recipe, settings: PullSettings, store: Store, fetch: bool = True) -> Path:
    """The folder that holds what the recipe writes."""
    files = part_files(recipe.parts, settings, store, fetch)
    module, function = recipe.function.split(":")

    def write(folder: Path) -> None:
        convert: Callable[..., None] = getattr(import_module(f"{__name__}.{module}"), function)
        convert({file.name: file.path for file in files}, folder)

    return converted(f"{module}-{recipe.revision}", files, write, store)
