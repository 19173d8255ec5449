"""Marked sentences and their files, quantities in prose, and the sources of text."""

import bz2
import csv
import gzip
import io
import json
import math
from itertools import pairwise
from xml.sax.saxutils import escape

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numkb.correlation.labelling.corpus import Sentence, read_sentences
from numkb.correlation.marked import MAX_LENGTH, Marked, read_labelled, read_unlabelled
from numkb.errors import NumkbError
from numkb.text.prose import quantity_phrases, sentences
from numkb.text.wikitext import paragraphs
from tests.helpers import shared

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)
ROWS = [
    {"id": "a", "text": 'The "café" seats **40**; it has **12** tables, all oak.', "label": "positive"},
    {"id": "b", "text": "**Five** pumps dried it in **1/2** an hour.", "label": "negative"},
    {"id": "c", "text": "Bus **36** passes **15** shops.", "label": "neutral"},
]
LINES = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in ROWS)


def table(delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([ROWS[0], *(row.values() for row in ROWS)])
    return text.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@seeded
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="*")), min_size=3, max_size=3), st.integers())
def test_marks_come_back_as_they_were(parts, number):
    text = f"{parts[0]}**{number}**{parts[1]}**two dozen**{parts[2]}".strip()
    marked = Marked.parse(text)
    assert str(marked) == text
    assert [marked.text[slice(*span)] for span in (marked.first, marked.second)] == [str(number), "two dozen"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5 and 6", "no number is marked"),
        ("**5** and 6", "only one"),
        ("**5**, **6** and **7**", "3 numbers"),
        ("**5** and **6", "no partner"),
        ("**5** and **many**", "'many' is not a number"),
        ("**5** and **6** \ud800", "Unicode"),
        ("**5** and **6**" + "." * MAX_LENGTH, "limit is 2,000"),
    ],
    ids=range(7),
)
def test_bad_marks_are_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        Marked.parse(text)


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        gzip.compress(LINES.encode()),
        f"```jsonl\n{LINES}```".replace("é", "e\u0301"),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        table().encode("utf-8-sig"),
        table(";").replace("neutral", "No Relationship").replace("positive", " POSITIVE "),
        table("\t").encode("utf-16"),
        "Our labels\r\n\r\n" + table().replace("id,text,label", "ID, Sentence ,Label") + ",,\r\n",
    ],
    ids=range(10),
)
def test_a_file_reads_the_same_however_it_was_saved(saved, content):
    read = read_labelled(saved(content))
    assert [{"id": row.id, "text": str(row.marked), "label": row.label} for row in read] == ROWS


def test_optional_fields(saved):
    first, second = read_labelled(saved("text,label,page id,split\n**1** **2**,pos,25.0,Validation\n**3** **4**,neg,,"))
    assert (first.id, first.group, first.split) == (1, "25", "dev")
    assert (second.id, second.group, second.split) == (2, None, None)


def test_predicting_reads_only_id_and_text(saved):
    (row,) = read_unlabelled(saved('{"id": 0, "text": "**1** and **2**", "label": [], "split": "none"}'))
    assert (row.id, row.marked.text) == (0, "1 and 2")


@pytest.mark.parametrize(
    ("content", "causes"),
    [
        (
            LINES + '{"text": "**1** 2", "label": "neutral"}\n{"text"\n{"text": "**1** **2**", "label": 0}\n7\n{}',
            [
                "4: only one",
                "5: this is not JSON",
                "6: the label '0' is unknown",
                "7: a row must be",
                "8: `text` is missing",
            ],
        ),
        (
            'text,label\n"**1**\n**2**",up\n**1**, **2**,neutral\n**1** **2**,\n"open',
            ["2: the label 'up'", "4: it has 3 cells", "5: `label` is missing", "6: this row cannot be read"],
        ),
        (json.dumps([ROWS[0], {"text": "none"}], indent=1), ["7: no number"]),
        (json.dumps(ROWS)[:-1], ["1: this is not JSON, or it is cut short (the array has no closing"]),
        ("text,label\né\n".encode() + b"caf\xe9", ["3: this is not UTF-8"]),
        ("**1** and **2**,positive", ["1: this is neither"]),
        ("text,Text,label\n", ["1: two columns"]),
    ],
    ids=range(7),
)
def test_every_bad_row_is_named_with_its_line(saved, content, causes):
    path = saved(content)
    with pytest.raises(NumkbError) as raised:
        read_labelled(path)
    assert [cause for cause in causes if f"{path}, line {cause}" not in str(raised.value)] == []


def test_what_holds_no_rows_is_refused(saved, tmp_path):
    cases = {saved(""): "no row", tmp_path: "folder", tmp_path / "gone": "no file", saved("PK", "a.xlsx"): "workbook"}
    for path, cause in cases.items():
        with pytest.raises(NumkbError, match=cause):
            read_labelled(path)


@pytest.mark.parametrize(
    ("text", "numeral", "dimension", "standard"),
    [
        ("a 5 km (3 mi) walk", "5", "length", 5000),
        ("20 km² (7.7 sq mi; 4,900 acres)", "20", "area", 2e7),
        ("5 miles at most", "5", "length", 8046.72),
        ("13.5 in (34.3 cm) tall", "13.5", "length", 0.3429),
        ("6 ft 2 in (1.88 m)", "6", "length", 1.8796),
        ("a 30-metre mast", "30", "length", 30),
        ("10–20 km (6–12 mi)", "10–20", "length", 15000),
        ("between 2 and 4 million tonnes", "2 and 4 million", "mass", 3e9),
        ("from 2000 to 3000 m", "2000 to 3000", "length", 2500),
        ("−5 °C (23 °F)", "−5", "temperature", 268.15),
        ("1,500 m3/s", "1,500", "flow", 1500),
        ("60 miles an hour", "60", "speed", 26.8224),
        ("4,457 inhabitants per km2", "4,457", "per area", 4457),
        ("25 miles per gallon", "25", "fuel economy", 10.6286),
        ("$1.5 Billion", "1.5 Billion", "money", 1.5e9),
        ("2½ hours", "2½", "time", 9000),
        ("two hundred and five grams", "two hundred and five", "mass", 0.205),
        ("12 per cent", "12", "share", 12),
        ("1800 square feet", "1800", "area", 167.225),
        ("one of 39 in all, on the 3rd UB-102", "39", None, None),
        ("1500 soldiers", "1500", None, None),
    ],
)
def test_one_quantity(text, numeral, dimension, standard):
    (found,) = quantity_phrases(text)
    assert (text[slice(*found.span)], found.dimension, found.is_date) == (numeral, dimension, False)
    assert found.standard_value == (standard and pytest.approx(standard, rel=1e-4))


@pytest.mark.parametrize(
    "text",
    ["in 1990", "it fell, 5 March 1990", "May 5", "1942–44", "the 1990s", "44 BC", "AD 79", "19th century", "10:30"],
)
def test_dates_are_flagged(text):
    assert [each.is_date for each in quantity_phrases(text)] == [True]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("5 km (30 mi from town)", [5, 30]),
        ("35 mm (70 mm for some)", [35, 70]),
        ("5 km (20 minutes)", [5, 20]),
        ("from 500 in 1990 to 700 km", [500, 1990, 700]),
    ],
)
def test_neighbours_that_are_no_restatement_or_range(text, values):
    assert [each.value for each in quantity_phrases(text)] == values


def test_names_are_flagged():
    assert [each.is_name for each in quantity_phrases("The 3 crew of Apollo 11 flew. About 20 met them.")] == [0, 1, 0]


PIECES = [
    *"0125,.-–/() $%°½\n",
    *"00|1990| km| mi| ft| in|C|K|m| to | and |One| million| per |May |e9|²|. A".split("|"),
]


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join))
def test_any_text_gives_ordered_spans(text):
    found = quantity_phrases(text)
    assert all(a.extent[0] <= a.span[0] < a.span[1] <= a.extent[1] <= len(text) for a in found)
    assert all(a.span[1] <= b.span[0] for a, b in pairwise(found))
    assert all(math.isfinite(a.value) and math.isfinite(a.standard_value or 0) for a in found)
    assert "".join("".join(text[slice(*span)] for span in sentences(text)).split()) == "".join(text.split())


def test_sentences():
    expected = ["Dr. J. Li ran approx. 5.5 km\nin St. Paul.", "It was 30 °C.", '"Why?"', "**2** more", "A title"]
    text = " ".join(expected[:-1]) + "\n\n" + expected[-1]
    assert [text[slice(*span)] for span in sentences(text)] == expected


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("{{convert|1538|km|mi|0|abbr=on}}", "1,538 km"),
        ("{{Convert| -3 |to|5|C|F}}", "−3 to 5 °C"),
        ("{{cvt|6|ft|2|in|m}}", "6 ft 2 in"),
        ("{{convert|87|e6acre|e6ha}}", "87 million acres"),
        ("{{convert|2+1/2|in|mm|adj=on}}", "2 1/2 inch"),
        ("'''A''' [[b|c]]<ref>d</ref>{{cn}} {{nowrap|5&nbsp;km<sup>2</sup>}}<!-- e -->", "A c 5\xa0km^2"),
        ("{{Infobox|a=1}}\n[[File:a.png|b]]\n== H ==\nText\n* item\n{|\n| cell\n|}", "Text"),
    ],
)
def test_markup(markup, shown):
    assert [each.strip() for each in paragraphs(markup)] == [shown]


def page(number, text, extra="<ns>0</ns>"):
    return f"<page>{extra}<id>{number}</id><revision><id>99</id><text>{escape(text)}</text></revision></page>"


DUMP = "".join(
    [
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">',
        page(7, "It is {{convert|5|km}} long. Its area is <math>x</math> or {{unknown|3}}. It is old."),
        page(8, "Talk.", "<ns>1</ns>"),
        page(9, "Moved.", '<ns>0</ns><redirect title="A"/>'),
        "</mediawiki>",
    ]
).encode()


@pytest.mark.parametrize("pack", [bytes, bz2.compress, gzip.compress])
def test_a_dump_gives_whole_sentences_of_articles(saved, pack):
    assert list(read_sentences(saved(pack(DUMP)))) == [Sentence(7, "It is 5 km long."), Sentence(7, "It is old.")]


def test_plain_text_may_be_wrapped(saved):
    path = saved("A title\r\nThe road climbs slowly through the pine woods above\r\nBergen for\r\nmiles. It ends.")
    climb = "The road climbs slowly through the pine woods above Bergen for miles."
    assert list(read_sentences(path)) == [
        Sentence("file:1", "A title"),
        *(Sentence("file:2", each) for each in (climb, "It ends.")),
    ]


def test_wikiconvert_in_each_of_its_forms(saved, tmp_path):
    texts = ["It is 5 by 6 km.", "It is 5 by 6 km.", "It weighs 3 kg."]
    frame = pl.DataFrame({"id": range(3), "comment": texts, "offset": [6, 11, 10], "length": 1, "number": [5, 6, 3]})
    frame.write_parquet(tmp_path / "a.parquet")
    written = saved(frame.write_json(), "a"), saved(frame.write_ndjson(), "b"), saved(frame.write_csv(), "c.csv")
    for path in (*written, tmp_path / "a.parquet"):
        assert [each.text for each in read_sentences(path)] == texts[1:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (DUMP[:-20], "cut short"),
        (bz2.compress(DUMP)[:-10], "cut short"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]>' + DUMP, "no Wikipedia dump"),
        (b"<html><p>Hello</p></html>", "no Wikipedia dump"),
        (b"\x89PNG\0\0", "not text"),
        (b"PAR1", "Parquet"),
        (b"Fine.\ncaf\xe9", "line 2: this is not UTF-8"),
        (b'{"text": "A."}\n{"body": "B."}\n{"text', r"(?s)line 2: it has neither.*line 3: this is not JSON"),
    ],
    ids=range(8),
)
def test_bad_sources(saved, content, cause):
    with pytest.raises(NumkbError, match=cause):
        list(read_sentences(saved(content)))


def test_public_text():
    assert len(read_labelled(shared("text/paper_examples.jsonl"))) == 17
    assert next(read_sentences(shared("text/two_measurements.jsonl.gz"))).page_id == 25
    assert next(read_sentences(shared("text/enwiki_gensim_sample.xml.bz2"))).page_id == 12
