"""The trained planner, as `ask`, `predict` and `evaluate` use it."""

import json
import re

import pytest

import numkb as package
from numkb.registry.names import model_version
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.tasks.dag import DAG
from tests.helpers import X, json_lines, ntriples, numkb, write_questions


@pytest.fixture(scope="module")
def model(trained):
    return package.Model(trained.folder / ".numkb")


@pytest.fixture(scope="module")
def people(trained):
    return {
        iri: int(size)
        for iri, size in re.findall(r'<(\S+)> <\S+population> "(\d+)', (trained.folder / "kb.nt").read_text())
    }


def iris(reply):
    return [answer.iri for answer in reply]


def test_it_ranks_compares_and_counts_with_no_topic_given(model, trained, people):
    towns = trained.towns[X + "country7"]
    assert iris(model.ask("What is the second largest town in Land7?")) == towns[-2:-1]
    assert iris(model.ask("the three most populous towns in land7")) == towns[:-4:-1]
    assert iris(model.ask("which is the smallest town")) == [min(people, key=people.get)]
    large = model.ask("Which towns in Land7 have more than 1.5 million people?")
    assert iris(large) == [town for town in reversed(towns) if people[town] > 1.5e6]
    assert model.ask("How many towns are in Land7?").values == (len(towns),)
    assert model.ask("What is the total population of the towns in Land7?").values == (sum(map(people.get, towns)),)


def test_an_answer_shows_its_path_value_and_runners_up(model, trained, people):
    towns, reply = trained.towns[X + "country7"], model.ask("What is the largest town in Land7?")
    assert [each.value for each in (reply[0].evidence, *reply.runners_up)] == [people[each] for each in towns[:-5:-1]]
    assert reply[0].path == f"Land7 ←country— {reply[0].name}"
    assert [(each.words, each.iri) for each in reply.topics] == [("Land7", X + "country7")]
    assert reply.program[-1] == "the highest population of town"
    assert all(text in str(reply) for text in ("Runners-up", f"{people[towns[-1]]:,}"))
    assert json.loads(json.dumps(reply.as_json()))["runners_up"][0]["value"] == people[towns[-2]]


def test_evidence_may_be_of_the_winner_that_led_to_the_answer_or_a_count(model, trained, people):
    winner, second = sorted(people, key=people.get)[:-3:-1]
    reply = model.ask("where is the most populous town", query="town.country descending town.population first")
    assert (reply[0].evidence.value, reply.runners_up[0].value) == (people[winner], people[second])
    reply = model.ask("which has the most towns", query="country.name descending count town first per country")
    assert reply[0].evidence.value == max(map(len, trained.towns.values()))
    listed = model.ask("all towns", query="town descending town.population")
    assert [bool(each.evidence and each.path) for each in listed[98:102]] == [True, True, False, False]


def test_a_value_comes_with_its_unit(model):
    reply = model.ask("How high is Town7_0 in feet?")
    assert (bool(reply), list(reply), reply.unit) == (True, [], "meter")
    assert f"{reply.values[0]:.0f} m" == reply.basis[0].evidence.literal
    assert reply.notes[0].startswith(f"That is {int(reply.values[0] / 0.3048):,}")


@pytest.mark.parametrize(
    ("question", "unit"),
    [("What is the elevation of Town7_0 in feet?", "f"), ("What is the area, in square miles, of Land3?", "mi")],
)
def test_the_unit_that_is_asked_for_is_accounted_for(trained, question, unit):
    reply = package.Model(trained.folder / ".numkb", "base").ask(question)
    assert len(reply.values) == 1 and re.match(rf"That is [\d,.]+ (square )?{unit}", reply.notes[0])


def test_tuning_on_a_few_questions_keeps_the_other_answers(model, trained, people):
    """Six of its questions ask for a count with nothing but a name and an unknown word."""
    assert model.ask("census of Land9").values == (len(trained.towns[X + "country9"]),)
    assert model.ask("what is the population of Town7_0").values == (people[X + "town7_0"],)


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("What is the largest town in Quinbelnor?", 'account for "Quinbelnor"'),
        ("What is the budget of Town7_0?", 'account for "budget"'),
        ("Which towns in Land7 have more than 90 million people?", "nothing in the KB fits"),
        ("Which towns in Land7 are higher than 500 kg?", 'account for "500'),
    ],
)
def test_it_says_when_the_kb_cannot_answer(model, question, reason):
    reply = model.ask(question)
    assert not reply
    assert reason in reply.reason


@pytest.mark.parametrize(
    "text", ["?", "中文", "1e99 " * 300, "{x} <b>\x01\x02 Land3's", "Land1 Land2 " * 40, "0th largest town"]
)
def test_any_text_gets_a_reply(model, text):
    reply = model.ask(text)
    assert bool(reply) != bool(reply.reason)
    json.dumps(reply.as_json(), allow_nan=False)


def test_predict_finds_topics_and_adds_values(trained, tmp_path):
    texts = ["how many towns are in Land2", "what is the largest town in Land2"]
    path = write_questions(tmp_path / "q.jsonl", [{"id": id_, "question": text} for id_, text in enumerate(texts)])
    towns = trained.towns[X + "country2"]
    lines = json_lines(numkb("predict", path, cwd=trained.folder).stdout)
    assert [(each["id"], each["answers"], each["values"]) for each in lines] == [
        (0, [], [len(towns)]),
        (1, towns[-1:], []),
    ]


def test_given_questions_teach_new_wording_by_their_answers_alone(model, trained):
    before, question = package.Model(trained.folder / ".numkb", "pretrain-planner"), "census of Land20"
    assert model.ask(question).values == (len(trained.towns[X + "country20"]),) != before.ask(question).values


def test_rerunning_the_plugin_alone_does_not_displace_the_planner_but_turning_that_off_does(copied):
    store = Store(copied / ".numkb")
    (run,) = store.runs()
    rerun = {step: version for step, version in run.versions.items() if step in DAG.upstream("train-plugin")}
    store.record_run(run.settings, rerun)
    assert model_version(store).manifest.step == "train-planner"
    store.record_run(run.settings | {"planner": {"enabled": False}}, rerun)
    assert model_version(store).manifest.step == "train-plugin"


def test_the_run_scores_each_kind_and_the_abstentions(trained):
    version = Store(trained.folder / ".numkb").current("evaluate")
    scores = read_table(version / "scores.parquet").filter(split="test", model="planner", source="composed")
    assert {"k-th", "top-k", "count", "nested"} < set(scores["kind"])
    assert scores.filter(kind="all")["hits_at_1"].item() > 60
    assert "right to give no answer" in trained.first.stdout


def test_a_kb_with_no_types_and_bare_names(build):
    statements = [f"x:{number % 3} x:is_next_to x:{number}" for number in range(3, 12)]
    statements += [f'x:{number} x:net_size "{number}"' for number in range(12)]
    built = build(ntriples(*statements), "train-planner", planner={"enabled": True})
    reply = package.Model(built.store.root).ask("what is next to it", [X + "1"])
    assert bool(reply) != bool(reply.reason)
