"""Writes the small store that later releases must open. Run it once for each new format, and never for an old one.

python -m tests.stores.make
"""

import os
import shutil
import tempfile
from pathlib import Path

from numkb import Model
from numkb.engine.runner import versions_of
from numkb.registry.promotion import promote_if_no_worse
from numkb.storage.files import write_json
from numkb.storage.manifest import FORMAT
from tests.helpers import TINY, Built, ntriples, world

QUESTIONS = ["which town in Land1 has the largest population", "which is the smallest town in Land2"]

if __name__ == "__main__":
    out = Path(__file__).parent / f"format-{FORMAT}"
    with tempfile.TemporaryDirectory() as folder:
        smaller = {"questions": {"generated": 30}}
        built = Built(Path(folder), ntriples(*world(5)[0]), "evaluate", **TINY | smaller)
        promote_if_no_worse(built.store, "production", versions_of(built.outcomes))
        shutil.copytree(built.store.root, out, ignore=shutil.ignore_patterns("cache", "claims", "locks", "stamps"))
        for path in out.rglob("*.json"):
            if folder in (text := path.read_text()):
                path.write_text(text.replace(folder + os.sep, ""))
        models = {name: Model(built.store.root, name) for name in ("production", "train-plugin", "train-reasoner")}
        answers = {
            name: {question: [(first := model.ask(question)[0]).iri, first.probability] for question in QUESTIONS}
            for name, model in models.items()
        }
        write_json(out / "expected.json", answers)
