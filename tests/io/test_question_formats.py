"""WebQSP, CWQ and QALD as they are published, and tables as spreadsheets save them."""

import csv
import gzip
import io
import json
import zipfile
from collections import Counter

import pytest

from numkb.config.settings import PullSettings
from numkb.errors import NumkbError
from numkb.io.questions.files import read_questions
from numkb.io.questions.sparql import ordering, resources
from numkb.io.questions.splits import split_of
from numkb.io.rdf import FREEBASE
from numkb.storage.store import Store
from numkb.tasks.prepare.pull.question_sets import question_files
from tests.helpers import X, shared


@pytest.fixture
def read(tmp_path):
    def run(content, gold=True):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / "q").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_questions([(None, tmp_path / "q")], gold)

    return run


@pytest.fixture
def read_folder(tmp_path):
    def run(folder):
        files = question_files(str(folder), PullSettings(), Store(tmp_path / "store"))
        return read_questions([(split, file.path) for split, file in files])

    return run


def test_the_split_is_told_from_a_published_name():
    names = ["WebQSP.train.json.gz", "ComplexWebQuestions_dev.json", "qald_9_plus_test_dbpedia.json", "Valid.CSV"]
    assert [split_of(name) for name in names] == ["train", "dev", "test", "dev"]
    assert not any(map(split_of, ["WebQSP.test.partial.json", "test_other.jsonl", "train_simple.json", "train.txt"]))


def test_webqsp_from_a_folder_or_its_archive(read_folder, tmp_path):
    questions = read_folder(shared("questions/webqsp"))
    assert Counter(each.split for each in questions) == {"train": 2848, "dev": 250, "test": 1639}
    assert sum(each.kind == "ordinal" for each in questions if each.split == "test") == 50
    assert all(iri.startswith(FREEBASE) for each in questions for iri in each.topics + each.answers)
    assert any(each.values for each in questions)
    assert sum(not each.topics for each in questions) == 1
    with zipfile.ZipFile(tmp_path / "WebQSP.zip", "w") as archive:
        for split in ("test", "train"):
            content = gzip.decompress(shared(f"questions/webqsp/WebQSP.{split}.json.gz").read_bytes())
            archive.writestr(f"WebQSP/data/WebQSP.{split}.json", content)
            archive.writestr(f"WebQSP/data/WebQSP.{split}.partial.json", "{}")
    zipped = read_questions([(None, tmp_path / "WebQSP.zip")])
    assert [(each.id, each.split) for each in zipped] == [(each.id, each.split) for each in questions]


def test_only_cwqs_superlatives_are_ordinal(read_folder):
    questions = read_folder(shared("questions/cwq"))
    assert Counter(each.kind for each in questions) == {"plain": 376, "comparative": 28, "ordinal": 16, "sorted": 14}
    assert all(each.topics and each.answers and each.split == "test" for each in questions)


def test_cwq_with_its_original_answers_or_none(read):
    sparql = "SELECT ?x WHERE { ns:m.0a ns:a.b.c ?x . ?x ns:a.b.size ?num . } ORDER BY DESC(?num) LIMIT 1"
    record = {"ID": "a", "question": "which?", "sparql": sparql, "compositionality_type": "superlative"}
    answers = [{"answer": None, "answer_id": each} for each in ("m.0b", "1999", "1999-01-02")]
    (question,) = read([record | {"answers": answers}])
    assert (question.topics, question.answers, question.values) == ([FREEBASE + "m.0a"], [FREEBASE + "m.0b"], [1999])
    assert json.loads(question.extra) == {
        "literal_answers": ["1999-01-02"],
        "ordinal_relation": FREEBASE + "a.b.size",
        "ordinal_direction": "max",
        "compositionality_type": "superlative",
    }
    assert read([record | {"answers": {"answer": [None], "answer_id": ["m.0b"]}}])[0].answers == question.answers
    assert read([record], gold=False)[0].topics == question.topics
    with pytest.raises(NumkbError, match="item 1: this question of CWQ has no `answers`"):
        read([record])


def test_qald_as_published(read_folder):
    questions = read_folder(shared("questions/qald9"))
    assert Counter(each.split for each in questions) == {"train": 375, "dev": 33}
    assert all("/resource/" in topic for each in questions for topic in each.topics)
    kinds = Counter(each.kind for each in questions)
    assert (kinds["boolean"], kinds["plain"] + kinds["ordinal"], sum(bool(each.values) for each in questions)) == (
        37,
        293,
        52,
    )


def qald(id_, answer, sparql="SELECT ?a { <http://x/a> <http://x/p> ?a }", language="en"):
    texts = [{"language": "de", "string": "Was?"}, {"language": language, "string": "What?"}]
    result = {"boolean": answer} if isinstance(answer, bool) else {"results": {"bindings": [{"a": answer}]}}
    return {"id": id_, "question": texts, "query": {"sparql": sparql}, "answers": [result]}


def test_qalds_answers_and_ids(read, read_folder, tmp_path):
    records = [
        qald(1, {"type": "uri", "value": X + "b"}),
        qald(2, {"type": "typed-literal", "value": "1.5e3"}),
        qald(3, False),
    ]
    entity, number, truth = read({"questions": records})
    assert (entity.id, entity.text, entity.topics, entity.answers) == (1, "What?", [X + "a"], [X + "b"])
    assert (number.answers, number.values, number.kind) == ([], [1500], "value")
    assert (truth.kind, json.loads(truth.extra)) == ("boolean", {"boolean": False})
    for split in ("train", "test"):
        (tmp_path / f"qald-9-{split}-multilingual.json").write_text(json.dumps({"questions": records[:1]}))
    assert [each.id for each in read_folder(tmp_path)] == ["test-1", "train-1"]
    assert read({"questions": [{"id": 1, "question": records[0]["question"]}]}, gold=False)[0].text == "What?"
    with pytest.raises(NumkbError, match=r"(?s)item 1: it has no English text.*item 2: .*not laid out as QALD's"):
        read({"questions": [qald(1, True, language="fr"), qald(2, "text")]})


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("x:a x:p ?u. ?u x:q x:b.", "a b"),
        ("?u a x:City, x:Town ; x:in x:St._Louis, x:b", "St._Louis b"),
        ("?u wdt:P31/wdt:P279* x:City ; x:p/x:q x:a", "a"),
        (r'?u x:p "x:not"^^x:type . x:A_\(b\) x:p ?u # x:no' + "\n", "A_(b)"),
        ("{ ?u x:p x:a } UNION { x:b x:p ?u } FILTER (x:f(?u) < 3 && ?u > 1) x:c x:p ?u", "a b c"),
        ("VALUES ?t { x:a x:b } ?u x:p [ x:q ?t ]", "a b"),
    ],
)
def test_the_resources_of_a_query(pattern, names):
    sparql = f"PREFIX x: <{X}> SELECT ?u FROM <{X}graph> WHERE {{ {pattern} }}"
    assert resources(sparql) == [X + name for name in names.split()]
    assert ordering(sparql) == {}


TABLE = [
    ["id", "question", "topic_entities", "answers", "values"],
    ["007", 'the "café", or; what?', X + "Washington,_D.C.", f"{X}a|{X}b", ""],
    ["8", "how far?", X + "a", "", "1234.5"],
]


def table(rows=TABLE, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def changed(row, column, cell):
    rows = [list(each) for each in TABLE]
    rows[row][column] = cell
    return table(rows)


SAVED = {
    "plain": table(),
    "mark and semicolons": "\ufeff" + table(delimiter=";").replace("1234.5", "1.234,5"),
    "sep line": "sep=;\n" + table(delimiter=";"),
    "utf-16 with tabs": table(delimiter="\t").encode("utf-16"),
    "windows-1252": table().encode("cp1252"),
    "all quoted, and packed": gzip.compress(table(quoting=csv.QUOTE_ALL, lineterminator="\r").encode()),
    "titles": table(
        [["My questions"], [], ["ID", " Question", "Topic Entities", "ANSWER", "Value", ""], *TABLE[1:], [""] * 5]
    ),
    "json list": changed(1, 3, json.dumps([X + "a", X + "b"])),
    "python list": changed(1, 3, str([X + "a", X + "b"])),
    "numpy list": changed(1, 3, f"['{X}a' '{X}b']"),
    **{f"list with {gap!r}": changed(1, 3, f"{X}a{gap}{X}b") for gap in (",", "; ", " ", "\n")},
    "thousands": changed(2, 4, "1,234.5"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_as_people_save_it(read, how):
    assert [(each.id, each.text, each.topics, each.answers, each.values, each.extra) for each in read(SAVED[how])] == [
        ("007", TABLE[1][1], [TABLE[1][2]], [X + "a", X + "b"], [], None),
        ("8", "how far?", [X + "a"], [], [1234.5], None),
    ]


def test_a_table_to_predict_needs_no_answers(read):
    (question,) = read("id,question,topic\n1,what?,m.0a;m.0b", gold=False)
    assert (question.id, question.topics) == ("1", ["m.0a", "m.0b"])
    assert len(read(changed(2, 4, "unknown"), gold=False)) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (changed(0, 1, "text"), "line 1: .*no header with a `question` column"),
        (changed(0, 0, "number"), "line 1: there is no `id` column"),
        (changed(0, 4, "Answer"), "line 1: two columns stand for `answers`"),
        (changed(2, 4, "1,234"), "line 3: the value 1,234 is ambiguous"),
        (changed(2, 4, "far"), "line 3: the value 'far' is not a number"),
        (changed(2, 3, '["a"'), "line 3: .*no closing bracket"),
        (table() + "9,what, then,a,b,1", "line 4: it has 6 cells"),
        (table() + '9,"what,a,b,\n10,who,a,b,', "line 4: this row cannot be read"),
        (table().encode() + b"9,caf\xe9,a,b,", "line 4: this is not UTF-8"),
    ],
    ids=range(9),
)
def test_a_fault_in_a_table_is_named(read, content, message):
    with pytest.raises(NumkbError, match=f"q, {message}"):
        read(content)
