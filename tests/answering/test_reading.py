"""What the base model is shown of a question: the values that it names, and the columns that it may need."""

import pytest

from numkb.answering.base_model.column_names import Match
from numkb.answering.base_model.notation import Notation
from numkb.answering.base_model.reading import Reader
from tests.helpers import Built, turtle

STATEMENTS = [
    'x:a a x:Player ; rdfs:label "Ada Moss" ; x:sex "F" ; x:enrolment 2001 ; x:employer x:rovers .',
    'x:b a x:Player ; rdfs:label "Bo Lind" ; x:sex "M" ; x:enrolment 2004 ; x:speaks x:dutch .',
    'x:m a x:Film ; rdfs:label "M" .',
    'x:rovers a x:Club ; rdfs:label "Eastport Rovers F.C." ; x:country x:egypt .',
    'x:dutch a x:Tongue ; rdfs:label "Frisian language" .',
    'x:egypt a x:Country ; rdfs:label "Egypt" ; x:capital x:cairo ; x:area 1000 ; x:motto "Peace" .',
    'x:cairo a x:Town ; rdfs:label "Cairo" ; x:inhabitants 900 .',
    *(f'x:{name} a x:Author ; rdfs:label "{name} Quill" .' for name in ("Ann", "Bea", "Cyd", "Dov")),
    *(f'x:{name} a x:Author ; rdfs:label "{name} Stone" .' for name in ("Eve", "Fay", "Gus", "Hal")),
    *(f"x:book{number} x:by x:Bea ." for number in range(40)),
    *(f"x:other{number} a x:Kind{number} ; x:based x:egypt ." for number in range(30)),
]


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return Reader(Built(tmp_path_factory.mktemp("reading"), turtle("\n".join(STATEMENTS)), name="kb.ttl").database())


@pytest.mark.parametrize(
    ("question", "texts"),
    [
        ("how many women are there", {"F"}),
        ("the male players", {"M"}),
        ("who plays for Eastport Rovers", {"Eastport Rovers F.C."}),
        ("who speaks Frisian", {"Frisian language"}),
        ("what do Egyptians eat", {"Egypt"}),
        ("who is Quill", {"Bea Quill"}),
        ("who is Stone", set()),
    ],
)
def test_a_value_is_found_in_the_words_that_people_use(reader, question, texts):
    found = [each for each in reader.whole(question).mentions if each.column]
    assert [text for each in found for text in each.texts] == sorted(texts)


@pytest.mark.parametrize(
    ("word", "name", "match"), [("enrollment", "enrolment", Match.WORD), ("employee", "employer", Match.LOOSE)]
)
def test_a_letter_more_or_less_still_names_a_column(reader, word, name, match):
    matches = reader.whole(f"the {word}").matches
    assert [dict(found) for column, found in matches.items() if reader.names[column] == (name,)] == [{1: match}]


@pytest.mark.parametrize(
    ("question", "needed"),
    [("How many people live in the capital of Egypt?", "inhabitants"), ("Which is the largest country?", "area")],
)
def test_a_number_that_no_word_names_is_among_the_few_columns_shown(reader, question, needed):
    assert (needed,) in [reader.names[each] for each in reader.read(question, most=12).columns]


def test_a_query_may_call_the_names_by_their_own_column(tmp_path):
    reader = Reader(Built(tmp_path, "id,title,pages\n1,Dune,600\n2,Emma,400\n", name="books.csv").database())
    reading, notation = reader.read("the books"), Notation(reader.database)
    assert notation.actions(reading, "books.title") == notation.actions(reading, "books.name")
