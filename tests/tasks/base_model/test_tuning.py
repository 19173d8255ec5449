"""The base model as a run's planner: with nothing to learn from, and tuned on a user's questions."""

import json
import re
from statistics import mean

import polars as pl
import pytest
import torch

from numkb import Model, NumkbError, Settings
from numkb.answering.base_model.folder import SHIPPED
from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.reading import Reader
from numkb.answering.base_model.results import result_of
from numkb.answering.base_model.weights import load, save_config, save_tuned
from numkb.answering.metrics import is_exact
from numkb.engine.context import Progress
from numkb.engine.scheduler import run_steps
from numkb.io.questions.files import read_questions
from numkb.io.questions.gold import other_forms
from numkb.registry.export import export_model
from numkb.runs.preflight import adapted_to_named
from numkb.tasks.base_model.cutoffs import fit_cutoffs
from numkb.tasks.base_model.examples import Asked
from numkb.tasks.base_model.given import given
from numkb.tasks.base_model.relation_classifier import fit_classifier
from numkb.tasks.dag import select
from tests.helpers import TINY, Built, X, ntriples, numkb, world, write_questions

STATEMENTS, TOWNS = world(8)
BASE = {name: TINY[name] for name in TINY if name not in ("compose", "planner", "tuning")} | {
    "planner": {"enabled": True}
}


def jargon(number):
    """Nothing but these questions says that "thinnest" is about population."""
    return {
        "id": number,
        "question": f"which is the thinnest town in Land{number}",
        "answers": TOWNS[f"{X}country{number}"][:1],
    }


@pytest.fixture(scope="module")
def untuned(tmp_path_factory):
    return Built(tmp_path_factory.mktemp("untuned"), ntriples(*STATEMENTS), "train-planner", **BASE)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    zone = 'country.area where country.name = "Land{}"'.format
    rows = [jargon(number) | {"split": "train" if number < 6 else "test"} for number in range(8)]
    rows += [
        {
            "id": f"z{n}",
            "question": f"what is the zorb of Land{n}",
            "query": zone(n),
            "split": "train" if n < 4 else "test",
        }
        for n in range(5)
    ]
    rows += [
        {"id": "yes", "question": "Does Land0 border Land1?", "boolean": True, "split": "test"},
        {"id": "name", "question": "Which town is the most populous in Land3?", "split": "test", "texts": ["wrong"]},
        {"id": "dev", "question": "How many countries are there?", "values": [8], "split": "dev"},
    ]
    write_questions(folder / "asked.jsonl", rows)
    sections = BASE | {"questions": {"path": str(folder / "asked.jsonl"), "generated": 30}}
    return Built(folder, ntriples(*STATEMENTS), "evaluate", **sections)


def test_a_new_kb_needs_no_training_and_no_encoder(untuned):
    assert list(untuned.outcomes) == "pull parse normalise graph index questions pretrain-planner train-planner".split()
    assert list(untuned["train-planner"].manifest.files) == ["config.json"]
    reply = Model(untuned.store.root).ask("Which town in Land2 has the largest population?")
    assert [each.iri for each in reply] == TOWNS[f"{X}country2"][-1:]
    assert [each.entity for each in reply.runners_up] == [
        iri[len(X) :].title() for iri in TOWNS[f"{X}country2"][-2:-5:-1]
    ]
    assert [each.iri for each in reply.topics] == [f"{X}country2"]


def test_tuning_learns_from_answers_and_from_queries(untuned, tuned):
    before = Model(untuned.store.root).ask("what is the zorb of Land4")
    assert not before
    scored = tuned.table("evaluate", "predictions.parquet").filter(model="planner", source="given", split="test")
    assert dict(scored.select("id", "exact").rows()) == {"6": True, "7": True, "z4": True, "yes": True, "name": False}
    assert tuned.counts("train-planner")["with a query"] == 10


def test_changes_far_smaller_than_the_weights_are_stored(tmp_path):
    config, model, _ = load(SHIPPED)
    weight = model.point.weight.data
    weight += 1e-4 * torch.randn(weight.shape, generator=torch.Generator().manual_seed(0))
    save_tuned(model, SHIPPED, tmp_path)
    save_config(config, tmp_path)
    torch.testing.assert_close(load(SHIPPED, tmp_path)[1].state_dict(), model.state_dict(), rtol=0, atol=3e-6)


def test_gold_is_the_kbs_entity_however_it_is_written(untuned):
    reader = Reader(untuned.database())
    ids = reader.database.catalogue.ids([f"<{X}country1>", "absent"]).tolist()
    row = {"id": "q", "question": "q", "answers": [f"<{X}country1>", "absent"], "answer_ids": ids, "values": []}
    ((asked, example),) = given(reader, pl.DataFrame([row | {"topic_ids": [], "extra": '{"query": "SELECT ?x {}"}'}]))
    assert (asked.gold["answers"], example) == ([f"{X}country1", "absent"], None)


def test_an_export_answers_as_its_store_does(tuned, tmp_path):
    export_model(tuned.store, tuned["train-planner"], tmp_path / "model")
    first, second = (
        Model(each).ask(jargon(7)["question"]).as_json() for each in (tuned.store.root, tmp_path / "model")
    )
    assert first == second
    assert "Spider" in (tmp_path / "model" / "README.md").read_text("utf-8")


def test_a_query_that_cannot_be_read_names_its_question(untuned, tmp_path):
    row = {"id": "q7", "question": "how big is Land1", "query": "country.size", "split": "train"}
    write_questions(tmp_path / "asked.jsonl", [row])
    settings = untuned.settings.changed({"questions.path": str(tmp_path / "asked.jsonl")})
    with pytest.raises(NumkbError, match=r"question q7 cannot be read: the KB has no class or property country\.size"):
        run_steps(settings, untuned.store, select(until="train-planner"))


@pytest.mark.parametrize(
    ("changes", "composes"),
    [
        ({}, False),
        ({"compose.train": 500}, True),
        ({"tuning.composed": 50}, True),
        ({"compose.train": 500, "compose.enabled": False}, False),
    ],
)
def test_questions_are_composed_on_request(changes, composes):
    assert ("compose" in select().under(Settings().changed(changes)).steps) == composes


def test_to_name_such_a_step_is_a_request_and_a_released_run_had_them_all():
    released = {name: value for name, value in Settings().model_dump().items() if not name.startswith("base_")}
    del released["compose"]["enabled"]
    assert Settings.of_run(released).composes
    assert adapted_to_named(Settings(), ["atlas"]).composes
    assert adapted_to_named(Settings().changed({"compose.enabled": False}), ["compose"]).composes


def test_such_a_step_is_made_when_a_program_asks_where_it_is(untuned):
    assert untuned.store.versions("atlas") == []
    folder = numkb("path", "atlas", "--store", str(untuned.store.root), cwd=untuned.store.root).stdout.strip()
    assert sorted(pl.read_parquet(f"{folder}/kinds.parquet")["name"]) == ["country", "town"]


def test_composed_questions_can_be_tuned_on(untuned):
    settings = untuned.settings.changed({"compose.train": 100, "tuning.composed": 8})
    made = run_steps(settings, untuned.store, select(until="train-planner"))["train-planner"]
    counts = untuned.store.get("train-planner", made.version).manifest.counts
    assert counts["questions"] == 8 and counts["with a query"] >= 6


def test_what_is_major_is_the_top_quarter_until_answers_say_otherwise(untuned):
    people = {X + name: size for name, size in untuned.values("population").items()}
    reply = Model(untuned.store.root, "base").ask("What are the major towns in Land2?")
    cutoff = int(
        re.search(r'"major towns" is read as "towns with population over ([\d,]+)"', *reply.notes)[1].replace(",", "")
    )
    assert 0.2 < mean(size > cutoff for size in people.values()) < 0.3
    assert {each.iri for each in reply} == {town for town in TOWNS[f"{X}country2"] if people[town] > cutoff} != set()
    assert 'town.population > "major"' in reply.readings[0]["query"]
    reader = Reader(untuned.database())
    questions = [
        Asked(reader, f"major towns in Land{number}", {"answers": [each for each in towns if people[each] > 700_000]})
        for number, towns in enumerate(TOWNS.values())
    ]
    assert fit_cutoffs(Parser(*load(SHIPPED)), questions) == {X + "Town": 700_000}


@pytest.mark.parametrize("question", ["Where is Major Town?", "a major problem"])
def test_the_adjective_counts_only_before_a_class(untuned, question):
    assert Reader(untuned.database()).read(question).question == question


def test_the_relation_classifier_learns_which_link_a_wording_means(untuned):
    reader, parser, questions = Reader(untuned.database()), Parser(*load(SHIPPED)), []
    for number, towns in enumerate(TOWNS.values()):
        around = [f"{X}country{(number + step) % len(TOWNS)}" for step in (-2, -1, 1, 2)]
        for nouns, gold in [(("rivals", "foes"), around), (("sights", "highlights"), towns)]:
            texts = [f"{start} the {noun} of Land{number}" for noun in nouns for start in ("name", "list", "show", "")]
            questions += [Asked(reader, text, {"answers": gold}) for text in texts]
    assert fit_classifier(questions[:99], parser.word_vector, Progress("test")) is None
    parser.classifier = fit_classifier(questions[:-16], parser.word_vector, Progress("test"))
    for asked in questions[-16:]:
        best = parser(reader, asked.question).candidates[0]
        assert is_exact(vars(result_of(reader.database, best.query, best.found)), asked.gold), asked.question


def test_gold_in_any_form_reads_alike_from_json_and_csv(tmp_path):
    forms = [{"texts": ["a, b", "c"]}, {"boolean": False}, {"rows": [["a", 1]]}, {"query": "count town"}]
    write_questions(tmp_path / "train.jsonl", [{"id": n, "question": "q"} | each for n, each in enumerate(forms)])
    (tmp_path / "train.csv").write_text(
        'id,question,Texts,Boolean,Rows,Query\n0,q,"a, b|c",,,\n1,q,,No,,\n2,q,,,"[[""a"", 1]]",\n3,q,,,,count town\n'
    )
    for name in ("train.jsonl", "train.csv"):
        assert [other_forms(each.extra) for each in read_questions([("train", tmp_path / name)])] == forms
    (tmp_path / "train.jsonl").write_text(json.dumps({"id": 1, "question": "q", "rows": ["a"]}))
    with pytest.raises(NumkbError, match="line 1: `rows` must be a list of rows"):
        read_questions([("train", tmp_path / "train.jsonl")])
