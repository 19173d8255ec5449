import os
import shutil
from types import SimpleNamespace

import pytest
import yaml
from filelock import FileLock
from hypothesis import settings

from numkb.flows.deploy.server import QUIET
from numkb.storage.files import read_json, write_json
from tests.helpers import PLANNING, TINY, Built, ntriples, numkb, world, write_questions

for name in [name for name in os.environ if name.startswith(("PREFECT_", "NUMKB_", "AWS_", "FSSPEC_"))]:
    del os.environ[name]
os.environ.update(QUIET | {"HF_HUB_DISABLE_TELEMETRY": "1", "AWS_EC2_METADATA_DISABLED": "true"})
os.environ.setdefault("OMP_NUM_THREADS", "1")  # The tests themselves run side by side.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


LONGEST = "operations cli crashes dbpedia_run geoquery prefect reproduce correlation released shards registry packaging"


def pytest_collection_modifyitems(items):
    """The longest files start first, so that the workers end together."""
    longest = [f"test_{name}.py" for name in LONGEST.split()]
    items.sort(key=lambda item: [*longest, item.path.name].index(item.path.name))


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["NUMKB_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def build(tmp_path):
    """Runs steps on a KB, in a new store each time."""
    made = []

    def run(content, until="normalise", **options):
        made.append(tmp_path / f"build{len(made)}")
        return Built(made[-1], content, until, **options)

    return run


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Every step, run without Prefect on a small KB. Tests must not change it."""
    return Built(tmp_path_factory.mktemp("tiny"), ntriples(*world(8)[0]), None, **TINY)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A folder in which a user has run the whole pipeline from the command line. Tests must not change it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "trained"
    command = ["run", "small.yaml", "--dump", "kb.nt", "--questions", "questions"]
    with FileLock(folder.with_suffix(".lock")):
        if not (said := folder.with_suffix(".json")).exists():
            _write_project(folder)
            first = numkb(*command, cwd=folder, env={"PREFECT_HOME": str(folder / "home")})
            write_json(said, {"stdout": first.stdout, "stderr": first.stderr})
    return SimpleNamespace(folder=folder, command=command, first=SimpleNamespace(**read_json(said)), towns=world()[1])


def _write_project(folder):
    folder.mkdir()
    statements, towns = world()
    (folder / "kb.nt").write_text(
        ntriples(*statements, 'x:country0 x:motto "<img src=x> | **bold**"') + "<b>bad ![x](y)\n"
    )
    (folder / "small.yaml").write_text(yaml.safe_dump(PLANNING))
    (folder / "questions").mkdir()
    rows = [
        {"id": f"q{number}", "question": f"what is the largest town in Land{number}", "topic_entities": [country]}
        | {"answers": [names[-1]], "kind": "superlative"}
        for number, (country, names) in enumerate(towns.items())
    ]
    for row, names in zip(rows[:6], towns.values(), strict=False):  # Wording that no composed question has.
        census = {
            "id": f"{row['id']}-census",
            "question": row["question"].replace("what is the largest town in", "census of"),
        }
        rows.insert(0, census | {"values": [len(names)]})
    rows[-1]["answers"] = ["http://x/not-in-the-kb"]
    for split, part in {"train": rows[:21], "dev": rows[21:25], "test": rows[25:]}.items():
        write_questions(folder / "questions" / f"{split}.jsonl", part)
    (folder / "questions" / "test_other.jsonl").write_text("not part of a split\n")
    (folder / "home").mkdir()


@pytest.fixture
def copied(trained, tmp_path):
    """A copy of that folder, to change at will."""
    return shutil.copytree(trained.folder, tmp_path / "a copy é", ignore=shutil.ignore_patterns("ui"))
