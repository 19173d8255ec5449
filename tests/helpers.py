"""Small KBs, and short ways to run steps on them."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright
from safetensors.numpy import load_file

from numkb.answering.base_model.folder import CONFIG, SHIPPED
from numkb.config.settings import Settings
from numkb.engine.scheduler import run_steps
from numkb.flows.deploy.server import free_port
from numkb.kb.attribute_values import attribute_values, property_values
from numkb.kb.relational.database import Database
from numkb.registry.loading import indexed
from numkb.storage.files import read_json, write_json
from numkb.storage.manifest import NOT_UNDERSTOOD, Report
from numkb.storage.store import Recipe, Store
from numkb.storage.tables import read_table
from numkb.tasks.dag import DAG, select

ROOT = Path(__file__).parent.parent
X = "http://x/"
PREFIXES = {
    "x": X,
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "dbt": "http://dbpedia.org/datatype/",
    "dbo": "http://dbpedia.org/ontology/",
    "dbr": "http://dbpedia.org/resource/",
    "fb": "http://rdf.freebase.com/ns/",
}
VOCABULARIES = {
    "s": "http://schema.org/",
    "q": "http://qudt.org/schema/qudt/",
    "unit": "http://qudt.org/vocab/unit/",
    "om": "http://www.ontology-of-units-of-measure.org/resource/om-2/",
    "cdt": "http://w3id.org/lindt/custom_datatypes#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "geo": "http://www.opengis.net/ont/geosparql#",
    "georss": "http://www.georss.org/georss/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "psv": "http://www.wikidata.org/prop/statement/value/",
    "psn": "http://www.wikidata.org/prop/statement/value-normalized/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
    "wikibase": "http://wikiba.se/ontology#",
}
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL = {
    "encoder": {"name": ENCODER},
    "questions": {"generated": 500},
    "subgraphs": {"nodes": 40},
    "number_graphs": {"train": 1000, "dev": 100, "test": 100, "max_size": 20},
    "question_graphs": {"train": 400, "dev": 40, "test": 40, "max_size": 20},
    "gnn": {"epochs": 2},
    "transformer": {"epochs": 16},
    "reasoner": {"epochs": 4},
    "plugin": {"epochs": 5},
    "planner": {"enabled": False},
}
PLANNING = SMALL | {
    "compose": {"train": 100, "dev": 1, "test": 3},
    "planner": {"enabled": None},
}
TINY = SMALL | {
    "questions": {"generated": 60},
    "subgraphs": {"nodes": 20},
    "number_graphs": {"train": 64, "dev": 8, "test": 8, "max_size": 8},
    "question_graphs": {"train": 16, "dev": 4, "test": 4, "max_size": 8},
    "gnn": {"epochs": 1, "dim": 10},
    "transformer": {"epochs": 1, "layers": 1},
    "reasoner": {"epochs": 2, "dim": 8},
    "plugin": {"epochs": 1},
    "compose": {"train": 100, "dev": 0, "test": 1},
    "planner": {"enabled": True},
    "tuning": {"rounds": 0},
}
"""Every step, in the least time."""


def shared(relative):
    path = ROOT.parent / "shared" / "data" / relative
    if not path.exists():
        pytest.skip(f"the public data set {relative} is not beside the checkout")
    return path


def silent_base_model(folder):
    """The shipped one, but never sure enough to answer."""
    shutil.copytree(SHIPPED, folder)
    write_json(folder / CONFIG, read_json(folder / CONFIG) | {"threshold": 2})
    return str(folder)


def term(text):
    """`x:a`, `_:b`, or a literal whose datatype may be prefixed, in N-Triples' spelling."""
    if text.startswith('"'):
        body, marks, datatype = text.rpartition('"^^')
        return f'{body}"^^{term(datatype)}' if marks else text
    prefix, _, name = text.partition(":")
    return f"<{PREFIXES[prefix]}{name}>" if prefix in PREFIXES else text


def ntriples(*statements):
    return "".join(" ".join(map(term, each.split(" ", 2))) + " .\n" for each in statements)


def turtle(text):
    """The statements, after the prefixes that they may use."""
    return "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (PREFIXES | VOCABULARIES).items()) + text


def world(countries=24, seed=0):
    """Countries in a ring, each with towns. Returns the statements, and each country's towns by population."""
    rng = random.Random(seed)
    statements, towns = [], {}
    for index in range(countries):
        country = f"x:country{index}"
        statements += [
            f"{country} rdf:type x:Country",
            f'{country} rdfs:label "Land{index}"@en',
            f'{country} x:area "{rng.randrange(1000, 900_000)}"^^dbt:squareKilometre',
            *(f"{country} x:borders x:country{(index + step) % countries}" for step in (-2, -1, 1, 2)),
        ]
        sizes = sorted(rng.sample(range(1000, 3_000_000), rng.randrange(6, 14)))
        names = [f"town{index}_{number}" for number in rng.sample(range(len(sizes)), len(sizes))]
        towns[f"{X}country{index}"] = [X + name for name in names]
        for name, size in zip(names, sizes, strict=True):
            statements += [
                f"x:{name} rdf:type x:Town",
                f'x:{name} rdfs:label "{name.title()}"@en',
                f"x:{name} x:country {country}",
                f'x:{name} x:population "{size}"^^xsd:integer',
                f'x:{name} x:elevation "{rng.randrange(3000)} m"',
            ]
    return statements, towns


def settings_for(*dumps, **sections):
    merged = {name: SMALL.get(name, {}) | sections.get(name, {}) for name in {*SMALL, *sections} - {"seed"}}
    merged["pull"] = {"dumps": list(map(str, dumps))} | merged.get("pull", {})
    return Settings(**merged, seed=sections.get("seed", 0))


class Built:
    """A store in which steps have run, without Prefect."""

    def __init__(self, folder, content, until="normalise", name="kb.nt", **sections):
        folder.mkdir(exist_ok=True)
        self.dump = content if isinstance(content, Path) else folder / name
        if not isinstance(content, Path):
            self.dump.write_bytes(content.encode() if isinstance(content, str) else content)
        self.store, self.settings = Store(folder / "store"), settings_for(self.dump, **sections)
        self.outcomes = run_steps(self.settings, self.store, select(until=until))

    def __getitem__(self, step):
        return self.store.get(step, self.outcomes[step].version)

    def database(self):
        return Database(indexed(self.store, self["normalise"]))

    def counts(self, step):
        return self[step].manifest.counts

    def table(self, step, name):
        return read_table(self[step] / name)

    def texts(self, property_):
        """Pairs of an entity's last segment and a text."""
        rows = property_values(self["normalise"], property_).collect()
        return {(entity.rpartition("/")[2], text) for entity, text in rows.select("entity", "text").rows()}

    def advice(self):
        """What a run would end with, as one text."""
        tables = [each for step in ("parse", "normalise") for each in self[step].manifest.tables]
        return "\n".join(". ".join(row) for each in tables if each.title == NOT_UNDERSTOOD for row in each.rows)

    def triples(self):
        return set(self.table("parse", "triples").rows())

    def values(self, attribute):
        """Entity's last segment to value, ascending."""
        rows = attribute_values(self["normalise"], attribute).collect()
        return {entity.rpartition("/")[2]: value for entity, value in rows.select("entity", "value").rows()}


def make(store, content, step="pull", settings=None, inputs=None):
    with store.draft(Recipe(step, 1, settings or {}, inputs or {})) as draft:
        draft.out.mkdir(parents=True)
        (draft.out / "file").write_text(content)
        return store.commit(draft, Report())


def numkb(*arguments, cwd, env=None, check=True):
    command = [sys.executable, "-P", "-m", "numkb", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True, timeout=900)
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


@contextmanager
def ui(folder):
    command = [sys.executable, "-m", "numkb", "ui", "--port", str(free_port())]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def wait_for(condition, seconds=300, pause=0.2):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return value


@contextmanager
def browser():
    """A page of Chromium that reaches loopback alone."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        yield page


@contextmanager
def small_disk(folder):
    """A real file system, and a function that gives it so many bytes."""

    def mount(options):
        return subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], capture_output=True)

    folder.mkdir()
    if not shutil.which("mount") or mount("size=1m").returncode:
        pytest.skip("a tmpfs cannot be mounted here")
    try:
        yield lambda size: mount(f"remount,size={size}").check_returncode()
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def flip_a_bit(path, unnoticed=False):
    """The size stays, and if it is to go unnoticed, so does the time."""
    before, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    if unnoticed:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def write_questions(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def released(name):
    """A record of the released version, from `tests/released`."""
    return json.loads((ROOT / "tests" / "released" / f"{name}.json").read_text("utf-8"))


def weight_shapes(folder):
    """For each file of weights in a version's folder, each tensor's shape."""
    return {
        path.name: {name: "x".join(map(str, array.shape)) for name, array in sorted(load_file(path).items())}
        for path in sorted(folder.glob("*.safetensors"))
    }


def documented_code(page):
    """Each heading of a page of the docs that has Python code under it, with that code."""
    sections = re.split(r"(?m)^##? ", (ROOT / "docs" / page).read_text("utf-8"))
    blocks = {each.partition("\n")[0]: re.findall(r"(?s)```python\n(.*?)```", each) for each in sections}
    return {heading: "\n".join(code) for heading, code in blocks.items() if code}


def released_store(folder):
    """A copy of the store that the first release wrote."""
    return shutil.copytree(ROOT / "tests" / "stores" / "format-1", folder / ".numkb")


def correlation_store(folder, **sections):
    """Trains and scores the default correlation model without Prefect, with the small encoder and no KB."""
    from numkb.runs.correlation import selected

    settings = Settings(bases={"default": ENCODER}, kb_labels={"source": "none"}, **sections)
    run_steps(settings, Store(folder / ".numkb"), selected(settings))
    return folder / ".numkb"


def internals():
    """What users or stores rely on, though it has no public import. A move changes these lines, and no record."""
    from numkb.answering.legacy_planner.programs.language import Op
    from numkb.correlation.judge import Judgement

    return SimpleNamespace(Judgement=Judgement, Op=Op, steps=DAG.steps)
