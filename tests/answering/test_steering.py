"""A profile's words, a query of the user's own, and saved corrections."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numkb import Model, NumkbError
from numkb.answering.corrections import Correction, forget_correction, read_corrections, save_correction
from numkb.answering.glossary import Glossary
from numkb.answering.paths import parts_of
from numkb.engine.scheduler import run_steps
from numkb.io.questions.files import read_questions
from numkb.kb.catalogue import Catalogue
from numkb.registry.export import export_model
from numkb.tasks.dag import select
from numkb.tasks.prepare.pull.question_sets import question_paths
from tests.helpers import Built

TABLE = """id,name,region,turnover,area,staff,founded
1,Alder Farm,north,120,900,4,1950-04-01
2,Big Barn,north,870,150,31,1988-06-12
3,Cedar Hill,south,430,610,58,1921-09-30
4,Dale,south,95,75,2,2004-02-17
5,Dale,north,310,330,12,1976-11-05
"""
WORDS = "words:\n  revenue: turnover\n  big: area\n"
FARM = "urn:numkb:table/farms/{}".format
LARGEST = "Which is the largest farm?"


@pytest.fixture(scope="module")
def farms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farms")
    (folder / "profile.yaml").write_text(WORDS)
    sections = {"normalise": {"profile": str(folder / "profile.yaml")}, "planner": {"enabled": True}}
    return Built(folder, TABLE, "train-planner", "farms.csv", **sections)


@pytest.fixture(scope="module")
def model(farms):
    return Model(farms.store.root)


@pytest.mark.parametrize(
    ("words", "question", "reworded"),
    [
        ({"revenue": "turnover"}, "Revenues of Dale?", "turnover of Dale?"),
        ({"revenue": "Turnover"}, "which has the most revenue", "which has the highest turnover"),
        ({"big": "area"}, "the biggest farm", "the highest area farm"),
        ({"biggest": "area"}, "how big is Dale", "what area is Dale"),
        ({"small": "area"}, "farms smaller than Dale", "farms lower area than Dale"),
        ({"lean": "low staff"}, "the leanest farm", "the lowest staff farm"),
        ({"old": "founded"}, "the oldest farm", "the lowest founded farm"),
        (
            {"big": "area", "big farm": "staff"},
            "the biggest farms, the biggest",
            "the highest staff farms, the highest area",
        ),
        ({"gross income": "farms#turnover"}, "total gross income", None),
        ({"gross income": "urn:numkb:table/farms#turnover"}, "total gross income", "total turnover"),
        ({"US": FARM(1)}, "show us the area of US", "show us the area of Alder Farm"),
        ({"affordable": "turnover"}, "the most affordable farm", "the lowest turnover farm"),
        ({"holding": "farms"}, "how many holdings", "how many farms"),
        ({"upland": "north", "AF": FARM(1)}, "is AF upland", "is Alder Farm north"),
        ({"big": "area", "barn": "staff"}, 'is Big Barn called "biggest"', 'is Big Barn called "biggest"'),
    ],
)
def test_a_question_is_reworded_in_the_kbs_names(farms, words, question, reworded):
    catalogue = Catalogue(farms["normalise"])
    if reworded is None:
        with pytest.raises(NumkbError, match=r"p\.yaml: gross income is said to mean .* Did you mean turnover"):
            Glossary(words, catalogue, "p.yaml")
    else:
        assert Glossary(words, catalogue).reworded(question)[0] == reworded


@pytest.mark.parametrize(
    ("words", "problem"), [({"mean": "staff"}, "Write `high staff`"), ({"HQ": FARM(5)}, "others are named Dale too")]
)
def test_a_meaning_that_could_be_misread_is_refused(farms, words, problem):
    with pytest.raises(NumkbError, match=problem):
        Glossary(words, Catalogue(farms["normalise"]))


def test_a_run_takes_a_file_whose_corrections_are_all_forgotten(farms, tmp_path):
    save_correction(path := tmp_path / "corrections.jsonl", Correction(LARGEST, query="farms"), {})
    forget_correction(path, LARGEST)
    sections = {"planner": {"enabled": True}, "questions": {"path": str(path)}}
    assert Built(tmp_path, farms.dump, "train-planner", **sections).counts("questions")["given"] == 0


def test_text_without_the_words_is_left_as_it_is(farms):
    glossary = Glossary({"big": "area", "gross income": "turnover"}, Catalogue(farms["normalise"]))

    @given(st.text(st.characters(exclude_characters="gG")))
    def check(text):
        assert glossary.reworded(text) == (text, [])

    check()


def test_the_runs_profile_holds(model):
    reply = model.ask("Which farm has the highest revenue?")
    assert [each.iri for each in reply] == [FARM(2)]
    assert '"revenue" is read as "turnover", as the profile says.' in reply.notes
    assert [each.iri for each in model.ask("Which is the biggest farm?")] == [FARM(1)]


def test_a_changed_word_holds_at_once_and_reruns_nothing(farms, tmp_path):
    (tmp_path / "words.yaml").write_bytes("\ufeffwords:\r\n  big: staff\r\n".encode())
    reply = Model(farms.store.root, profile=tmp_path / "words.yaml").ask("Which is the biggest farm?")
    assert [each.iri for each in reply] == [FARM(3)]
    settings = farms.settings.changed({"normalise.profile": str(tmp_path / "words.yaml")})
    assert all(each.reused for each in run_steps(settings, farms.store, select(until="train-planner")).values())
    run_steps(farms.settings, farms.store, select(until="train-planner"))


def test_a_query_is_answered_in_place_of_the_models_reading(model):
    reply = model.ask(
        "Which farm in the north is best?", query='farms where farms.region = "north" ascending farms.area first'
    )
    assert [(each.iri, each.evidence.value) for each in reply] == [(FARM(2), 150)]
    assert parts_of(reply[0].path) == [("", '"north"'), ("←region—", "Big Barn")]
    with pytest.raises(NumkbError, match=r"cannot be read: the KB has no class or property farms\.size"):
        model.ask(LARGEST, query="farms.size")


def test_each_reading_can_be_chosen_by_its_query(model):
    for question in (LARGEST, "What is the area of Dale?", "How many farms in each region have over 10 staff?"):
        for reading in model.ask(question).readings:
            assert model.ask(question, query=reading["query"]).readings[0] == reading


def test_corrections_hold_after_the_next_run_whatever_tuning_does(farms, model, tmp_path):
    path, staff = tmp_path / "corrections.jsonl", "What is the staff of Dale?"
    save_correction(path, Correction(LARGEST, (), "farms.name ascending farms.founded first"), {})
    save_correction(path, Correction(staff, (FARM(5),), 'farms.staff where farms.name = "Dale"'), {})
    save_correction(path, Correction("How green is Dale?", (), "farms.colour"), {})
    assert sorted(model.ask(staff).values) == [2, 12]
    settings = farms.settings.changed({"questions.path": str(path), "tuning.rounds": 0})
    version = run_steps(settings, farms.store, select())["train-planner"].version
    run_steps(farms.settings, farms.store, select(until="train-planner"))
    export_model(farms.store, farms.store.get("train-planner", version), tmp_path / "export")
    for corrected in (Model(farms.store.root, version), Model(tmp_path / "export")):
        reply = corrected.ask("which is the  largest farm")
        assert ([each.iri for each in reply], reply.corrected) == ([FARM(3)], True)
        assert (corrected.ask(staff).values, corrected.ask(staff, [FARM(4)]).values) == ((12,), (2,))
        assert "saved correction cannot be read" in corrected.ask("How green is Dale?").reason
        assert corrected.ask("What is the revenue of Cedar Hill?").values == (430,)


def test_one_correction_is_learnt_and_leaves_other_answers_as_they_were(farms, model, tmp_path):
    path, others = tmp_path / "corrections.jsonl", ["Which farm has the lowest area?", "How many farms are there?"]
    save_correction(path, Correction(LARGEST, (), "farms.name descending farms.turnover first"), {})
    version = run_steps(farms.settings.changed({"questions.path": str(path)}), farms.store, select())["train-planner"]
    run_steps(farms.settings, farms.store, select(until="train-planner"))
    tuned, alike = Model(farms.store.root, version.version), "What is the largest farm?"
    assert [each.ask(alike).readings[0]["answers"] for each in (model, tuned)] == [[FARM(1)], [FARM(2)]]
    assert [tuned.ask(each).sparql for each in others] == [model.ask(each).sparql for each in others]


def test_saving_replaces_the_questions_correction_and_keeps_all_else(tmp_path):
    own = json.dumps({"id": 1, "question": "Où?", "values": [1]}, ensure_ascii=False)
    (path := tmp_path / "corrections.jsonl").write_bytes(f"\ufeff{own}\r\n\r\n".encode())
    for query in ("count a", "count b"):
        save_correction(path, Correction("How many\u2028are there?", (), query), {})
    assert [each.query for each in read_corrections(path).values()] == ["count b"]
    assert len(read_questions(question_paths(str(tmp_path)))) == 2
    forget_correction(path, "HOW MANY are there")
    assert path.read_text("utf-8") == own + "\n"


def test_a_file_that_is_not_json_lines_is_not_written_to(tmp_path):
    (path := tmp_path / "mine.csv").write_text("id,question\n")
    with pytest.raises(NumkbError, match=r"mine\.csv, line 1: corrections are kept as one JSON object"):
        save_correction(path, Correction("q", (), "count a"), {})
    assert path.read_text() == "id,question\n"
