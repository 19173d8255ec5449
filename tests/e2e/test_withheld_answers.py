"""Question sets whose test file has no answers, as CWQ's has none, and the check of questions before the dump."""

import gzip
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from numkb.config.settings import PullSettings, Settings
from numkb.errors import NumkbError, Retryable
from numkb.flows import steps
from numkb.flows.artifacts import render
from numkb.io.questions.files import read_set
from numkb.reports.card import card
from numkb.reports.experiments import tables
from numkb.reports.experiments.grid import Trial
from numkb.reports.experiments.results import Result
from numkb.reports.scoring import DEV_ONLY
from numkb.runs import preflight
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.tasks.dag import select
from numkb.tasks.prepare.pull.question_sets import question_files
from numkb.tasks.train.evaluate import _without_blind_test
from tests.helpers import ENCODER, ntriples, numkb, settings_for, shared, write_questions

TRAIN, DEV, TEST, ANSWERED = (f"ComplexWebQuestions_{each}.json" for each in ("train", "dev", "test", "test_wans"))
DUMP = "freebase-rdf-latest.gz"
LANDS, TOWNS = 20, 3


def freebase():
    statements = []
    for land in range(LANDS):
        statements += [f'fb:m.0l{land} fb:type.object.name "Land{land}"@en']
        statements += [f"fb:m.0l{land} fb:location.country.currency_used fb:m.0c{land}"]
        statements += [f'fb:m.0c{land} fb:type.object.name "Crown{land}"@en']
        for town in range(TOWNS):
            statements += [
                f"fb:m.0l{land} fb:location.location.contains fb:m.0t{land}_{town}",
                f'fb:m.0t{land}_{town} fb:type.object.name "Town{land}_{town}"@en',
                f'fb:m.0t{land}_{town} fb:location.location.area "{10 * town + land}.5"',
            ]
    return ntriples(*statements).replace("> ", ">\t")


def cwq(lands, answered=True):
    """Model-written questions with the fields of CWQ 1.1. Its test file lacks the last two."""
    head = "PREFIX ns: <http://rdf.freebase.com/ns/>\nSELECT DISTINCT ?x\nWHERE {\n"
    records = []
    for land in lands:
        largest = "location.location.contains ?x .\n?x ns:location.location.area ?num .\n}\nORDER BY DESC(?num) LIMIT 1"
        for type_, text, query, mid, name in [
            ("superlative", "Which town in Land{} is the largest?", largest, f"m.0t{land}_2", f"Town{land}_2"),
            (
                "composition",
                "What money does Land{} use?",
                "location.country.currency_used ?x .\n}",
                f"m.0c{land}",
                None,
            ),
        ]:
            record = {"ID": f"WebQTrn-{land}_{type_}", "compositionality_type": type_, "created": "2018-02-13T04:12:57"}
            record |= dict.fromkeys(["machine_question", "question", "webqsp_question"], text.format(land))
            record |= {"sparql": f"{head}ns:m.0l{land} ns:{query}\n", "webqsp_ID": f"WebQTrn-{land}"}
            gold = {"answers": [{"aliases": [], "answer": name, "answer_id": mid}], "composition_answer": None}
            records.append(record | gold if answered else record)
    return json.dumps(records, indent=4)


@pytest.fixture
def mirror(tmp_path):
    (folder := tmp_path / "mirror").mkdir()
    for name, text in {TRAIN: cwq(range(14)), DEV: cwq(range(14, 18)), TEST: cwq([18, 19], answered=False)}.items():
        (folder / name).write_text(text)
    (folder / DUMP).write_bytes(gzip.compress(freebase().encode()))
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(f"{self.command} {self.path[1:]}")

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(folder=folder, url=f"http://127.0.0.1:{server.server_port}", asked=asked)
        server.shutdown()


def test_cwq_as_published_is_scored_on_dev_and_answers_a_question(mirror, tmp_path):
    small = {
        "pull.mirror": mirror.url,
        "pull.checksums": {DUMP: ""},
        "encoder.name": ENCODER,
        "encoder.pooling": "mean",
    }
    small |= {f"{graphs}_graphs.{each}": 8 for graphs in ("number", "question") for each in ("train", "dev", "test")}
    small |= {"number_graphs.max_size": 8, "question_graphs.max_size": 8, "gnn.epochs": 1, "transformer.epochs": 1}
    small |= {"reasoner.epochs": 15, "reasoner.learning_rate": 0.01, "reasoner.steps": 2, "plugin.epochs": 1}
    command = ["run", "cwq", *(f"--set={name}={json.dumps(value)}" for name, value in small.items())]
    done = numkb(*command, cwd=tmp_path, env={"PREFECT_HOME": str(tmp_path / "home")})

    assert mirror.asked.index(f"GET {TEST}") < mirror.asked.index(f"GET {DUMP}")
    assert done.stderr.index("4 test questions are left out") < done.stderr.index("pull: started")
    assert "Dev Hits@1 in %, with 95 % intervals (not test" in done.stdout
    assert "Test Hits@1" not in done.stdout
    assert "production is train-plugin" in done.stdout
    store = Store(tmp_path / ".numkb")
    scores = read_table((evaluation := store.current("evaluate")) / "scores.parquet")
    assert set(scores.filter(kind="all").select("split", "questions").rows()) == {("dev", 8)}
    for text in (done.stderr, render(store, evaluation, False), card(store, store.current("train-plugin"))):
        assert DEV_ONLY in text

    results = [Result(Trial("table2", "", "NSM", Settings(), "evaluate"), {"evaluate": evaluation})]
    assert [table.title.partition(" (")[0] for table in tables.table2(results)] == [
        "Table 2: dev Hits@1 in %, 8 given-dev questions"
    ]
    question = ["What money does Land19 use?", "--topic", "m.0l19", "--model", "production", "--json"]
    assert "m.0c19" in json.dumps(json.loads(numkb("ask", *question, cwd=tmp_path).stdout)["answers"][0])


@pytest.mark.parametrize("source", ["folder", "mirror folder", "mirror URL"])
@pytest.mark.parametrize("name", [ANSWERED, f"{ANSWERED}.gz"])
def test_the_test_file_with_answers_is_used_once_the_user_has_it(mirror, tmp_path, source, name):
    def read():
        pull = PullSettings(mirror=mirror.url if "URL" in source else str(mirror.folder))
        files = question_files("cwq" if "mirror" in source else str(mirror.folder), pull, Store(tmp_path / "store"))
        found = read_set([(split, file.path) for split, file in files])
        return sum(each.split == "test" and bool(each.answers) for each in found.questions), [*found.left_out.values()]

    assert read() == (0, [4])
    (place := mirror.folder / ("deeper" if source == "mirror folder" else "")).mkdir(exist_ok=True)
    (place / name).write_bytes((gzip.compress if name.endswith("gz") else bytes)(cwq([18, 19]).encode()))
    assert read() == (4, [])


def test_a_damaged_test_file_with_answers_is_not_passed_over(mirror, tmp_path):
    (mirror.folder / f"{ANSWERED}.gz").write_bytes(gzip.compress(cwq([18]).encode())[:-20])
    with pytest.raises(NumkbError, match="cut short"):
        question_files("cwq", PullSettings(mirror=mirror.url), Store(tmp_path / "store"))


def own(count, prefix="q", **fields):
    return [
        {"id": f"{prefix}{each}", "question": "which?", "topic_entities": ["x:a"]} | fields for each in range(count)
    ]


def published(path, field):
    content = json.loads(gzip.decompress(shared(f"questions/{path}").read_bytes()))
    records = content if isinstance(content, list) else content.get("Questions") or content["questions"]
    for record in records:
        for each in record.get("Parses", [record]):
            del each[field]
    return json.dumps(content), len(records)


@pytest.mark.parametrize(
    "test",
    [
        lambda: (json.dumps(own(3, "t")), 3),
        lambda: (json.dumps(own(3, "t", answers=[])), 3),
        lambda: ("id,question,topic\nt1,which?,x:a\n", 1),
        lambda: ("id,question,topic,answers\nt1,which?,x:a,\n", 1),
        partial(published, "cwq/ComplexWebQuestions_test_sample.json.gz", "answer"),
        partial(published, "webqsp/WebQSP.test.json.gz", "Answers"),
        partial(published, "qald9/qald-9-train-multilingual.json.gz", "answers"),
    ],
)
@pytest.mark.parametrize(("size", "held_out"), [(50, 4), (2, 1)])
def test_any_test_file_without_answers_is_left_out_and_dev_is_held_out(tmp_path, test, size, held_out):
    text, count = test()
    (tmp_path / "test").write_text(text)
    train = write_questions(tmp_path / "train", own(size, answers=["x:b"]))
    found = read_set([("train", train), ("test", tmp_path / "test")])
    assert found.left_out == {str(tmp_path / "test"): count}
    assert sorted(each.split for each in found.questions) == ["dev"] * held_out + ["train"] * (size - held_out)


def test_answers_may_be_missing_only_from_a_whole_test_split(tmp_path):
    path, train = tmp_path / "q", own(2, answers=["x:b"], split="train")
    assert read_set([(None, write_questions(path, train + own(3, "t", split="test")))]).left_out == {str(path): 3}
    for split, rows in [("test", own(1, "t") + train), ("dev", own(1)), (None, own(1))]:
        with pytest.raises(NumkbError, match="line 1: it has neither `answers` nor `values`"):
            read_set([(split, write_questions(path, rows))])


def test_an_imported_test_split_without_answers_is_not_scored():
    blind, answered = ({"source": "given", "split": "test", "answerable": each} for each in (False, True))
    others = [answered | {"source": "generated"}, blind | {"split": "dev"}]
    assert _without_blind_test([blind, *others]) == others
    assert _without_blind_test([blind, answered]) == [blind, answered]


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("cwq", "<html>", "this is not JSON"),
        ("cwq", None, f"lacks {DEV}"),
        (DEV, json.dumps(own(1, answers=[], topic_entities=[])), "no `topic_entities`"),
        (DEV, json.dumps(own(1, answers=["x:b"], split="dev")), "no question to train on"),
    ],
)
def test_bad_questions_stop_a_run_before_the_dump_is_asked_for(mirror, tmp_path, path, content, message):
    (mirror.folder / DEV).write_text(content) if content else (mirror.folder / DEV).unlink()
    questions = {"path": path if path == "cwq" else f"{mirror.url}/{path}", "generated": 0}
    settings = settings_for("freebase", pull={"mirror": mirror.url}, questions=questions)
    store, selection = Store(tmp_path / "store"), select(until="questions")
    assert isinstance(preflight.check(settings, store, selection, load=False)["questions"], str)
    assert mirror.asked == []
    with pytest.raises(NumkbError, match=message):
        preflight.check(settings, store, selection)
    with pytest.raises(NumkbError, match=message):
        preflight.check_alone(settings, store, list(selection.steps))
    assert not [each for each in mirror.asked if DUMP in each]


def test_a_worker_tries_the_checks_again_and_a_terminal_does_not(monkeypatch):
    def check():
        if faults:
            raise faults.pop()

    monkeypatch.setattr(steps, "PAUSES", [0, 0])
    steps.stop.clear()
    faults = [Retryable("down")] * 3
    with pytest.raises(Retryable):
        steps.patiently(check)
    monkeypatch.setenv("PREFECT__FLOW_RUN_ID", "a worker's")
    steps.patiently(check)
    assert faults == []
