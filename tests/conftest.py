import os
import shutil
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import settings

from numkb.flows.server import QUIET
from tests.helpers import PLANNING, Built, ntriples, numkb, world, write_questions

for name in [name for name in os.environ if name.startswith(("PREFECT_", "NUMKB_"))]:
    del os.environ[name]
os.environ.update(QUIET | {"HF_HUB_DISABLE_TELEMETRY": "1"})

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def build(tmp_path):
    """Runs steps on a KB, in a new store each time."""
    made = []

    def run(content, until="normalise", **options):
        made.append(tmp_path / f"build{len(made)}")
        return Built(made[-1], content, until, **options)

    return run


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A folder in which a user has run the whole pipeline from the command line. Tests must not change it."""
    folder = tmp_path_factory.mktemp("trained")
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
    command = ["run", "small.yaml", "--dump", "kb.nt", "--questions", "questions"]
    first = numkb(*command, cwd=folder, env={"PREFECT_HOME": str(folder / "home")})
    return SimpleNamespace(folder=folder, command=command, first=first, towns=towns)


@pytest.fixture
def copied(trained, tmp_path):
    """A copy of that folder, to change at will."""
    return shutil.copytree(trained.folder, tmp_path / "a copy é", ignore=shutil.ignore_patterns("ui"))
