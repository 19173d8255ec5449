"""From text to sheets, and from labellers' answers to a labelled file."""

import csv
import json
import random
import subprocess
import sys
from collections import Counter
from itertools import permutations
from pathlib import Path
from statistics import multimode
from xml.etree import ElementTree

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score
from typer.testing import CliRunner

from numkb.cli.label import COMMANDS
from numkb.correlation.labelling.agreement import jackknife_f1, krippendorff_alpha, majority
from numkb.correlation.labelling.corpus import Sentence
from numkb.correlation.labelling.handouts import procedure
from numkb.correlation.labelling.selection import MEASUREMENTS, QUANTITIES, select, sift
from numkb.correlation.marked import LABELS, read_labelled, read_unlabelled
from numkb.errors import NumkbError

app = typer.Typer()
for command in COMMANDS:
    app.command()(command)

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)
UNITS = st.lists(st.lists(st.sampled_from(LABELS), min_size=2, max_size=4), min_size=1, max_size=12)
TEXTS = [
    f"The café's ferry sails {n} km (about {n * 0.6:g} mi) across the sound in {n + 9} minutes." for n in range(5, 10)
]
SHEET = "labelling/sentences/sentences.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("\n".join(TEXTS), encoding="utf-8")


def run(line):
    result = CliRunner().invoke(app, [*line.split(), "--store", "store"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill(sheet, name, answers, column="label", labeller=""):
    rows = [row | {column: answer} for row, answer in zip(rows_of(sheet), answers, strict=False)]
    rows[0]["labeller"] = labeller
    Path(name).parent.mkdir(exist_ok=True)
    with Path(name).open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])


def annotated(handout, annotations):
    tasks = json.loads(Path(f"labelling/{handout}/label-studio.json").read_bytes())
    export = [task | {"id": 1, "annotations": each} for task, each in zip(tasks, annotations, strict=False)]
    Path(f"{handout}.json").write_text(json.dumps(export))


def choice(who, label, skipped=False):
    result = {"from_name": "label", "to_name": "shown", "type": "choices", "value": {"choices": [label]}}
    return {"completed_by": who, "was_cancelled": skipped, "result": [result]}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (TEXTS[0], MEASUREMENTS),
        ("The 3 ferries of the line each sail 5 km across the sound in 14 minutes.", MEASUREMENTS),
        ("The ferry on Route 9 can carry 40 cars and 300 people across the sound.", QUANTITIES),
        ("The ferry sails 5 km in 14 minutes.".ljust(63, "."), "shorter than 64 characters"),
        ("The ferry sails 5 km in 14 minutes.".ljust(64, "."), MEASUREMENTS),
        ("Since 1990 the ferry has sailed 5 km across the sound in 14 minutes.", "holds a date"),
        ("The ferry sails 5 km (3 mi) across the sound, whatever the weather.", "fewer than two quantities"),
        ("The ferry carries 40 cars, 6 lorries and 300 people across the sound.", "more than two quantities"),
    ],
)
def test_filters(text, verdict):
    assert sift(text)[0] == verdict


def test_the_sample_depends_on_the_seed_and_not_on_order_or_repeats():
    def sample(texts, seed):
        chosen = select([Sentence(1, text) for text in texts], {MEASUREMENTS: 2}, seed).chosen
        return frozenset(each.marked.text for each in chosen[MEASUREMENTS])

    assert sample(TEXTS, 0) == sample(random.Random(0).sample(TEXTS * 3, 15), 0)
    assert len(sample(TEXTS, 0)) == 2 < len({sample(TEXTS, seed) for seed in range(9)})


def test_alpha_matches_krippendorffs_worked_example():
    """Four observers, twelve units and missing values: "Computing Krippendorff's Alpha-Reliability" (2011)."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[value for value in unit if value != "."] for unit in zip(*observers, strict=True)]
    assert krippendorff_alpha(units) == pytest.approx(0.743, abs=5e-4)


def test_agreement_can_be_undefined():
    assert krippendorff_alpha([["a", "a"], ["b"]]) is None
    assert jackknife_f1([["a"], ["b"]]) is None


@seeded
@given(UNITS)
def test_jackknife_matches_scikit_learn(units):
    truths, guesses = zip(*(pair for unit in units for pair in permutations(unit, 2)), strict=True)
    assert jackknife_f1(units) == pytest.approx(100 * f1_score(truths, guesses, average="macro"))


@seeded
@given(st.lists(st.sampled_from(LABELS), min_size=1, max_size=6))
def test_majority_is_the_only_mode(labels):
    modes = multimode(labels)
    assert majority(labels) == (modes[0] if len(modes) == 1 else None)


def test_the_procedures_texts():
    assert Counter(procedure().qualification.values()) == {"positive": 4, "negative": 3, "neutral": 3}
    assert len(set(procedure().prompts)) == 60


def test_from_text_to_a_labelled_file():
    run("sentences text.txt")
    run("qualify")
    run("prompts")
    key, test = list(procedure().qualification.values()), "labelling/qualification/qualification.csv"
    fill(test, "qualification-ada.csv", key)
    fill(test, "bo/qualification.csv", [*key[:8], "unanswerable", "neutral"])
    fill(test, "t3.csv", ["", *key[1:]], labeller="Cy")
    fill(test, "t4.csv", key[:7], labeller="Di")
    tests = ["qualification-ada.csv", "bo/qualification.csv", "t3.csv", "t4.csv"]
    marks = [line.split() for line in run(f"qualify {' '.join(tests)}").splitlines()[2:]]
    assert marks == [each.split() for each in ("ada 10 10 yes", "bo 10 8 yes", "cy 9 9 yes", "di 7 7 no")]

    fill(SHEET, "ada.csv", ["Positive", "positive", "Unanswerable", "No relationship", "negative"])
    fill(SHEET, "bo/sentences.csv", ["positive", "negative", "unanswerable", "neutral", ""])
    fill(SHEET, "cy.csv", ["positive", "neutral", "positive", "positive"])
    fill(SHEET, "di.csv", ["negative"] * 5)
    fill("labelling/prompts/prompts.csv", "prompts-ada.csv", ["At **900** m it was **4** °C.", ""], "text")
    options = "".join(f" --qualification {each}" for each in tests)
    report = json.loads(
        run(f"labels ada.csv bo/sentences.csv cy.csv di.csv --negatives prompts-ada.csv --json{options}")
    )

    sent, rows = rows_of(SHEET), read_labelled("labels.jsonl")
    kept = [
        (sent[n]["text"], label, sent[n]["page_id"]) for n, label in ((0, "positive"), (3, "neutral"), (4, "negative"))
    ]
    written = ("At **900** m it was **4** °C.", "negative", procedure().prompts[0])
    assert [(str(row.marked), row.label, row.group) for row in rows] == [*kept, written]
    assert report["failed"] == ["di"]
    assert [report["counts"][name] for name in ("dropped as tied", "dropped as unanswerable")] == [1, 1]
    assert report["alpha"] == pytest.approx(krippendorff_alpha(["ppp", "pn0", "00p"]))
    assert not Path("store").exists()


def test_label_studio():
    run("sentences text.txt")
    run("prompts")
    agreed = [choice(1, "Positive"), choice({"id": 2, "email": "bo@example.org"}, "Positive")]
    annotated("sentences", [agreed, [choice(1, "Neutral"), choice(2, "Negative", skipped=True)], []])
    typed = {"from_name": "text", "to_name": "shown", "type": "textarea", "value": {"text": ["**9** up, **4** down"]}}
    annotated("prompts", [[{"completed_by": 1, "result": [typed]}]])
    flat = [{"id": 1, "text": rows_of(SHEET)[2]["text"], "label": "Negative", "annotator": 1, "annotation_id": 5}]
    Path("min.json").write_text(json.dumps(flat))
    assert "Jackknife F1: 100.0" in run("labels sentences.json min.json --negatives prompts.json --out labels.csv")
    assert [row.label for row in read_labelled("labels.csv")] == ["positive", "neutral", "negative", "negative"]


@pytest.mark.parametrize(("line", "name"), [("sentences text.txt", "sentences"), ("prompts", "prompts")])
def test_the_configuration_fits_the_tasks(line, name):
    run(line)
    *_, shown, control = ElementTree.parse(f"labelling/{name}/label-studio.xml").getroot()
    data = json.loads(Path(f"labelling/{name}/label-studio.json").read_bytes())[0]["data"]
    assert shown.tag == "Text" and shown.get("value").removeprefix("$") in data
    assert control.get("toName") == shown.get("name") and control.get("name") not in data


@pytest.mark.parametrize("start", ["=SUM(A:A)", "+", "-", "@", "'=", "'Tis"])
def test_text_stays_text_in_a_spreadsheet(start):
    Path("text.txt").write_text(f"{start} {TEXTS[0]}", encoding="utf-8")
    run("sentences text.txt")
    assert rows_of(SHEET)[0]["text"].startswith("'")
    assert read_unlabelled(SHEET)[0].marked.text == f"{start} {TEXTS[0]}"


def test_a_second_round_skips_the_first():
    run("sentences text.txt --measurements 2")
    run(f"sentences text.txt --skip {SHEET} --out more")
    assert sorted(row.marked.text for path in (SHEET, "more/sentences.csv") for row in read_unlabelled(path)) == TEXTS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sentences text.txt", "exists already"),
        ("prompts --out .", "exists already"),
        ("labels ada.csv --out ada.csv", "exists already"),
        ("labels ada.csv --out empty", "is a folder"),
        ("sentences gone lost --out new", r"(?s)no file gone.*no file lost"),
        ("sentences labelling/sentences/instructions.txt --out new", "No sentence"),
        ("labels", "Name the sheets"),
        (f"labels {SHEET}", "no `label` is filled in"),
        ("labels ada.csv ada.csv", "ada.csv, line 2: ada also labelled"),
        ("labels odd.csv", "odd.csv, line 3: the label 'maybe'"),
        ("labels ada.csv bo.csv", "No sentence is left"),
        ("labels sentences.json", "sentences.json, line 1, item 1: its `annotations`"),
        ("labels --negatives ada.csv", "ada.csv, line 2: `description` is missing"),
        ("qualify ada.csv", "ada.csv, line 2: this is no question"),
        ("labels bo.csv --qualification ada/qualification.csv", "bo is not among"),
    ],
)
def test_mistakes_are_named_and_change_no_file(line, cause):
    run("sentences text.txt")
    run("qualify")
    fill("labelling/qualification/qualification.csv", "ada/qualification.csv", ["positive"])
    for name, answers in {"ada": ["positive"], "bo": ["negative"], "odd": ["neutral", "maybe"]}.items():
        fill(SHEET, f"{name}.csv", answers)
    annotated("sentences", [[{"result": 7}]])
    Path("empty").mkdir()
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    with pytest.raises(NumkbError, match=cause):
        run(line)
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_the_commands_need_neither_torch_nor_prefect():
    code = (
        "import sys, pathlib; from numkb.cli import label; import numkb.correlation.labelling.voting;"
        "label.sentences([pathlib.Path('text.txt')]); assert not {'torch', 'prefect'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
