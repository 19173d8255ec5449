"""Exports: that they come back whole, and that they hold what the other code bases look up."""

import json
import random
import shutil
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from numkb.engine.scheduler import run_steps
from numkb.errors import NumkbError
from numkb.io.exchange.export import export_subgraphs
from numkb.storage.store import Store
from numkb.storage.subgraph import read_subgraphs
from numkb.storage.tables import read_table
from numkb.tasks.dag import select
from numkb.tasks.prepare.subgraph_import.imported import has_numbers
from tests.helpers import Built, X, json_lines, ntriples, numkb, settings_for, world, write_questions

LAYOUTS = ["nsm", "graftnet", "rog"]
FB = "http://rdf.freebase.com/ns/"
NAMES = [
    "Paris",
    "Paris",
    "Paris (2)",
    "1984",
    "None",
    'a "b" \\ c',
    "two\nlines",
    "AC/DC",
    "m.0abc",
    "東京\u2028",
    "<b>",
]


def random_run(folder, seed):
    """A KB with namesakes, mediators, odd ids, units and dates, and questions that lack one thing or another."""
    rng = random.Random(seed)
    statements, towns = world(5, seed)
    nodes = [f"x:n{number}" for number in range(12)] + ["fb:m.0abc", "fb:g.11x", "<http://x/%C3%A9#é>", "_:named"]
    for number, node in enumerate(nodes):
        statements += [
            f"{node} rdfs:label {json.dumps(rng.choice(NAMES))}@en",
            f"{node} x:alias {json.dumps(rng.choice(NAMES))}",
            f"{node} x:{rng.choice(['near', 'twin'])} {rng.choice(nodes)}",
            f"{node} x:country x:country{rng.randrange(5)}",
            f'{node} x:founded "{rng.randrange(-500, 2000):04}-0{rng.randrange(1, 10)}-11"^^xsd:date',
            f'{node} x:size "{rng.uniform(-1, 1) * 10 ** rng.randrange(-5, 20)!r} {rng.choice(["ft", "kg"])}"',
        ]
        for census in (f"_:c{number}_{each}" for each in range(rng.randrange(3))):
            statements += [f"{node} x:census {census}", f'{census} x:number "{rng.randrange(9999)}"']
            statements += [f'{census} x:year "{rng.randrange(1900, 2000)}"^^xsd:gYear']
    statements += ['x:island rdfs:label "Island"', "x:far x:unused x:away", 'x:near rdfs:label "close to"']
    (folder / "kb").mkdir(parents=True)
    (folder / "kb" / "a.nt").write_text(ntriples(*statements))
    (folder / "kb" / "b.tsv").write_text(f"New York\tlies by\t<{X}country0>\nOld {{York}}\tlies by\tNew York\n")
    rows = [
        {"topic_entities": [country], "answers": [names[-1]], "kind": "superlative", "note": {"by": "é"}}
        for country, names in towns.items()
    ] + [
        {"topic_entities": ["m.0abc", "New York"], "answers": ["<http://x/n1>", f"{X}n1", "Paris", f"{X}lacking"]},
        {"topic_entities": [f"{X}island"], "answers": [f"{X}far"], "id": "generated-0" if seed else "apart"},
        {"topic_entities": [], "answers": [], "values": [1.5]},
        {"topic_entities": [f"{X}lacking", f"{X}n2"], "answers": []},
    ]
    common = {"question": "what is Land's largest town?"}
    rows = [common | {"id": at, "split": rng.choice(["train", "dev", "test"])} | row for at, row in enumerate(rows)]
    questions = {"path": str(write_questions(folder / "q.jsonl", rows)), "generated": 25, "unknown_topics": "keep"}
    return Built(folder, folder / "kb", "subgraphs", questions=questions, subgraphs={"nodes": rng.choice([12, 30])})


def described(store, version):
    """Everything about each question, in terms that do not depend on the store's numbering."""
    inputs = store.lineage(version)
    kb = {name: read_table(inputs["normalise"] / f"{name}.parquet") for name in ("relations", "types", "attributes")}
    relations, types = kb["relations"].select("iri", "name", "domain").rows(), kb["types"].select("iri", "name").rows()
    attributes = kb["attributes"].select("iri", "name", "domain", "unit", "via", "sources").rows()
    held = read_table(inputs["normalise"] / "values").rows_by_key("entity")
    entities = [
        (iri, name, sorted(aliases), mediator, [(attributes[each[0]], *each[1:]) for each in held.get(id_, [])])
        for id_, iri, name, aliases, _, mediator in read_table(inputs["normalise"] / "entities").rows()
    ]
    found = {}
    questions = read_table(inputs["questions"] / "questions.parquet").to_dicts()
    for row, graph in zip(questions, read_subgraphs(version / "subgraphs"), strict=True):
        found[row["source"], row["id"]] = row | {
            "topic_ids": [entities[id_] for id_ in row["topic_ids"]],
            "answer_ids": [entities[id_] if id_ >= 0 else None for id_ in row["answer_ids"]],
            "winner_ids": row["winner_ids"] and [entities[id_] for id_ in row["winner_ids"]],
            "path": row["path"] and [(relations[step // 2], step % 2) for step in row["path"]],
            "answer_type": None if row["answer_type"] is None else types[row["answer_type"]],
            "attribute": None if row["attribute"] is None else attributes[row["attribute"]],
            "nodes": ([entities[id_] for id_ in graph.nodes], graph.topics),
            "edges": (graph.heads.tolist(), [relations[id_] for id_ in graph.relations], graph.tails.tolist()),
            "types": (graph.typed_nodes.tolist(), [types[id_] for id_ in graph.types]),
            "attributes": [attributes[id_] for id_ in graph.attributes],
            "numbers": (graph.value_nodes.tolist(), graph.value_groups.tolist(), graph.values.tolist()),
        }
    return found


def imported(path, root, **sections):
    store, settings = Store(root), settings_for("geonames", pull={"subgraphs": str(path)}, **sections)
    outcomes = run_steps(settings, store, select(until="subgraphs"))
    return store, store.get("subgraphs", outcomes["subgraphs"].version), settings


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    run = random_run(folder, 0)
    for layout in LAYOUTS:
        export_subgraphs(run.store, run["subgraphs"], layout, folder / layout)
    return run, folder


@pytest.mark.parametrize("seed", [1, 2])
def test_an_export_comes_back_with_nothing_lost_through_every_layout_in_turn(tmp_path, seed):
    run = random_run(tmp_path, seed)
    store, version = run.store, run["subgraphs"]
    expected = described(store, version)
    assert all(any(each[name][0] for each in expected.values()) for name in ("edges", "types", "numbers"))
    assert {"given", "generated"} == {source for source, _ in expected}
    for layout in random.Random(seed).sample(LAYOUTS, 3):
        export_subgraphs(store, version, layout, tmp_path / layout)
        normalise = {"hash_seed": seed, "shard_triples": 500}
        store, version, settings = imported(tmp_path / layout, tmp_path / f"{layout}-store", normalise=normalise)
        assert described(store, version) == expected
        assert has_numbers(settings, store)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_alone_holds_the_same_graphs(exported, tmp_path, layout):
    run, folder = exported
    shutil.copytree(folder / layout, tmp_path / "bare", ignore=shutil.ignore_patterns("numkb"))
    store, version, _ = imported(tmp_path / "bare", tmp_path / "store", questions={"generated": 0})
    after = described(store, version)
    for (_, id_), before in described(run.store, run["subgraphs"]).items():
        now = after["given", id_]
        assert (now["split"], now["kind"], len(now["edges"][0])) == (
            before["split"],
            before["kind"],
            len(before["edges"][0]),
        )
        if layout != "rog":
            assert now["edges"][::2] == before["edges"][::2]
            assert [node[0] for node in now["nodes"][0]] == [node[0] for node in before["nodes"][0]]
    assert bool(store.lineage(version)["graph"].manifest.counts["values"]) == (layout == "nsm")


def listed(path):
    """As NSM and GraftNet number the lines of a list."""
    with path.open(encoding="utf-8") as file:
        lines = [line.strip() for line in file]
    assert len(set(lines)) == len(lines)
    return lines


def test_nsm_files_line_up_and_every_look_up_succeeds(exported):
    run, folder = exported
    lists = {path.stem: listed(path) for path in (folder / "nsm").glob("*.txt")}
    entities, expanded = lists["entities"], lists["entities_expanded"]
    assert "m.0abc" in entities and expanded[: len(entities)] == entities
    assert np.load(folder / "nsm" / "word_emb_300d.npy").shape == (len(lists["vocab_new"]), 300)
    populations, seen = run.values("population"), 0
    for split in ("train", "dev", "test"):
        files = [(folder / "nsm" / f"{split}{end}").read_text("ascii") for end in ("_simple.json", ".dep", ".num_new")]
        for record, dep, numbers in zip(*map(json_lines, files), strict=True):
            nodes = set(record["subgraph"]["entities"])
            assert record["id"] == dep["id"] == numbers["id"]
            assert all(answer["kb_id"] in entities for answer in record["answers"])
            assert all({h, t} <= nodes and r < len(lists["relations"]) for h, r, t in record["subgraph"]["tuples"])
            assert [row[2] for row in dep["dep"]].count("0") == 1
            assert {row[0] for row in dep["dep"]} <= set(lists["vocab_new"])
            for entity, attribute, value in numbers["num_subgraphs"]["tuples"]:
                if lists["relations_expanded"][attribute] == f"{X}population":
                    assert float(expanded[value]) == populations[entities[entity].removeprefix(X)]
                    seen += 1
    assert seen and {"land", "s", "town"} <= set(lists["vocab_new"])


def test_graftnet_and_rog_spell_nodes_as_their_own_data_does(exported):
    _, folder = exported
    entities, relations = (set(listed(folder / "graftnet" / name)) for name in ("entities.txt", "relations.txt"))
    assert "<fb:m.0abc>" in entities and "__unk__" in listed(folder / "graftnet" / "vocab.txt")
    for record in json_lines((folder / "graftnet" / "train.json").read_text()):
        assert record["passages"] == [] and {answer["kb_id"] for answer in record["answers"]} <= entities
        for head, relation, tail in record["subgraph"]["tuples"]:
            assert relation["text"] in relations and head in record["subgraph"]["entities"] and tail["text"] in entities
    rows = pl.read_parquet(folder / "rog" / "*.parquet")
    assert (folder / "rog" / "validation.parquet").exists()
    first = rows.filter(id="0").row(0, named=True)
    assert first["q_entity"] == ["Land0"] and [first["a_entity"][0], f"{X}country", "Land0"] in first["graph"]


def test_an_edited_export_is_believed_and_a_damaged_one_is_named(exported, tmp_path):
    folder = shutil.copytree(exported[1] / "graftnet", tmp_path / "edited")
    records = json_lines((folder / "train.json").read_text())
    record = next(each for each in records if each["entities"])
    record["subgraph"]["tuples"] = [[record["entities"][0], {"text": "added"}, {"text": "<fb:m.0new>"}]]
    write_questions(folder / "train.json", records)
    found = described(*imported(folder, tmp_path / "store")[:2])[record["numkb"].get("source", "given"), record["id"]]
    assert [each[0] for each in found["edges"][1]] == ["added"] and found["nodes"][0][-1][0] == f"{FB}m.0new"
    (folder / "numkb" / "values.parquet").write_bytes(b"PAR1")
    with pytest.raises(NumkbError, match=r"values\.parquet is missing, damaged"):
        imported(folder, tmp_path / "store")


def test_the_command_picks_a_folder_overwrites_nothing_and_needs_neither_torch_nor_prefect(exported, tmp_path):
    run, _ = exported
    arguments = ["export", "--format", "rog", "--store", str(run.store.root)]
    script = "import sys; sys.modules.update(torch=None, prefect=None); from numkb.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, *arguments], cwd=tmp_path, capture_output=True, text=True)
    folder = f"export/rog-{run['subgraphs'].manifest.version}"
    assert folder in done.stdout, done.stderr
    before = {path: path.read_bytes() for path in (tmp_path / folder).glob("*.parquet")}
    assert "is not an empty folder" in numkb(*arguments, cwd=tmp_path, check=False).stderr
    assert before and before == {path: path.read_bytes() for path in (tmp_path / folder).glob("*.parquet")}
    assert "comes before" in numkb(*arguments, "graph", cwd=tmp_path, check=False).stderr


def test_an_import_with_no_numbers_or_types_can_be_exported_and_comes_back(tmp_path):
    edges = [["Rhône", "flows through", town] for town in ("Lyon", "m.0b", " ")]
    row = {"id": 1, "question": "where", "split": "train", "q_entity": ["Rhône"], "a_entity": ["Lyon"], "graph": edges}
    first = imported(write_questions(tmp_path / "one.jsonl", [row]), tmp_path / "first", questions={"generated": 5})
    export_subgraphs(*first[:2], "nsm", tmp_path / "out")
    store, version, settings = imported(tmp_path / "out", tmp_path / "second")
    assert described(store, version) == described(*first[:2])
    assert not has_numbers(settings, store)
