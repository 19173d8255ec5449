"""Tables are KBs too, however they are saved."""

import gzip
import io
import sqlite3
from contextlib import closing
from datetime import date

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.tables import summary
from numkb.errors import NumkbError
from numkb.tasks.prepare.parse.tables.numbers import read_numbers
from numkb.tasks.prepare.parse.tables.table import Table
from tests.helpers import Built, shared

TITLES = ["id", "Name", "Height (cm)", "Visitors", "Zip", "Opened", "Style"]
ROWS = [
    [1, "Tour Légère", 180.5, 1200, "00412", date(1999, 1, 18), "old, tall"],
    [2, "Spire", 2345.25, 1234567, "75001", date(2001, 3, 4), "new"],
    [3, "Total", 90, None, "10115", date(2010, 12, 25), "new"],
]
CLEAN = """id,Name,Height (cm),Visitors,Zip,Opened,Style
1,Tour Légère,180.5,1200,00412,1999-01-18,"old, tall"
2,Spire,2345.25,1234567,75001,2001-03-04,new
3,Total,90,,10115,2010-12-25,new
"""
EUROPEAN = """Towers of the world;;;;;;
;;;;;;
id;Name;Height (cm);Visitors;Zip;Opened;Style
1;Tour Légère;180,5;1.200;00412;18.01.1999;old, tall

2; Spire ;2.345,25;1.234.567;75001;04.03.2001;new
3;Total;90;n/a;10115;25.12.2010;new
;Total;2.615,75;1.235.767;;;
Source: our own;;;;;;
"""


def workbook():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Towers"], [], TITLES, *ROWS, [None, None, 2615.75]]):
            sheet.write_row(number, 1, row)
        book.add_worksheet("Notes")
    return content.getvalue()


def parquet():
    pl.DataFrame(ROWS, TITLES, orient="row").write_parquet(content := io.BytesIO())
    return content.getvalue()


def sqlite(script, *rows):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        for row in rows:
            database.execute("INSERT INTO towers VALUES (?, ?, ?, ?, ?, ?, ?)", [*row[:5], str(row[5]), row[6]])
        return database.serialize()


SAVED = {
    "european": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "tabs in utf-16": EUROPEAN.replace(";", "\t").encode("utf-16"),
    "grouped, with pandas' index": "".join(
        f"{n - 1 if n else ''},{line}\n" for n, line in enumerate(CLEAN.replace("1200", '"1,200"').splitlines())
    ),
    "units in cells": CLEAN.replace(" (cm)", "")
    .replace("180.5", "1.805 m")
    .replace("2345.25", "2345.25cm")
    .replace(",90,", ",900 mm,"),
    "a row of units": CLEAN.replace(" (cm)", "").replace("Style\n", "Style\n,,cm,,,,\n"),
    "dashes for no unit": CLEAN.replace(" (cm)", "").replace("Style\n", "Style\n-,,cm,-,,,\n"),
    "full-width": CLEAN.replace(" (cm)", "\uff08cm\uff09").replace("180.5", "\uff11\uff18\uff10\uff0e\uff15"),
    "excel": workbook(),
    "parquet": parquet(),
    "sqlite, packed": gzip.compress(
        sqlite(
            'CREATE TABLE towers (id INTEGER PRIMARY KEY, Name, "Height (cm)" REAL, Visitors, Zip TEXT, Opened, Style)',
            *ROWS,
        )
    ),
}


def kb(built):
    tables = {
        name: built.table("normalise", name) for name in ("entities", "edges", "texts", "values", "attributes.parquet")
    }
    tables["values"] = tables["values"].drop("literal", "datatype")
    return {name: table.rows() for name, table in tables.items()}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return Built(tmp_path_factory.mktemp("clean"), CLEAN, name="towers.csv")


def test_a_row_is_an_entity_and_a_column_a_property(clean):
    assert sorted(clean.table("normalise", "entities")["name"]) == ["Spire", "Total", "Tour Légère"]
    assert clean.table("normalise", "types.parquet")["name", "count"].rows() == [("towers", 3)]
    assert clean.values("height") == {"3": 0.9, "1": 1.805, "2": 23.4525}
    assert clean.texts("style") == {("1", "old, tall"), ("2", "new"), ("3", "new")}
    units = dict(clean.table("normalise", "attributes.parquet")["name", "unit"].rows())
    assert units == {"height": "meter", "opened": "date", "visitors": None, "zip": "code", "id": "code"}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_is_saved_it_gives_the_same_kb(build, clean, form):
    assert kb(build(SAVED[form], name="towers.data")) == kb(clean)


def test_negatives_as_accounts_write_them(build):
    built = build('name,profit,since\na,"($1,310.50)",1990-\nb,$12-,1985\nc,-$3,1970\nd,$7,1960\n', name="firms.csv")
    assert built.values("profit") == {"a": -1310.5, "b": -12, "c": -3, "d": 7}
    assert built.values("since") == {"d": 1960, "c": 1970, "b": 1985}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name;size\na;1,234\nb;12\n", r"column size: 1,234 is ambiguous.*tables: \{t: \{decimal"),
        ("1,a,3.5\n2,b,4\n", "row 1: this looks like data"),
        ("name,size,size\na,1,2\n", "row 1: two columns are called 'size'"),
        ("name,size\na,1\nb,2\nc, the third,3\n", "row 4: it has more cells"),
        ('name,size\na,1\n"b,2\n', "line 3: this row cannot be read"),
        (parquet()[:-20], "cut short"),
        (workbook()[:-200], "cut short|cannot be read"),
        (sqlite("CREATE TABLE t (a); INSERT INTO t VALUES (1)")[:5000], "cut short"),
    ],
    ids=range(8),
)
def test_what_is_ambiguous_or_damaged_is_named(build, content, cause):
    with pytest.raises(NumkbError, match=rf"t\.csv.*({cause})"):
        build(content, "parse", name="t.csv")


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_grouping_gives_the_same_numbers(cents, marks):
    cells = [f"{each / 100:,.2f}".translate(str.maketrans(",.", marks)) for each in cents]
    read_numbers(table := Table("t", "t", pl.DataFrame({"a": cells}), delimiter=";"), None)
    assert table.cells["a"].cast(pl.Float64).to_list() == [each / 100 for each in cents]


@pytest.fixture
def folder(tmp_path):
    files = {
        "countries.csv": "id,name,capital,Population (millions),area_km2\n"
        "1,Peru,Lima,34,1285216\n2,Chile,Santiago,19.5,756102\n",
        "cities.csv": "city_id,name,country_id,rank\n1,Lima,1,1\n2,Cusco,1,2\n3,Santiago,2,1\n4,Atlantis,9,2\n",
        "README.txt": "Two tables.",
    }
    (tmp_path / "db").mkdir()
    for name, text in files.items():
        (tmp_path / "db" / name).write_text(text)
    return tmp_path / "db"


def relations(built):
    return dict(built.table("normalise", "relations.parquet")["name", "count"].rows())


def test_keys_are_inferred_from_names_and_values_and_reported(build, folder):
    built = build(folder)
    assert relations(built) == {"country id": 3, "capital": 2}
    assert (built.values("population"), built.values("area")["1"]) == ({"2": 19.5e6, "1": 34e6}, 1.285216e12)
    assert built["parse"].manifest.tables[2].rows[0][3:] == [
        "city_id (inferred)",
        "name",
        "country_id → countries (inferred)",
    ]
    assert "1 of country_id refer to no row, such as '9'" in built.advice()
    assert "Foreign keys were inferred: cities.country_id → countries, countries.capital → cities" in built.advice()


def test_a_profile_overrules_them(build, folder, tmp_path):
    (profile := tmp_path / "p.yaml").write_text(
        "tables:\n  cities: {key: name, foreign_keys: {rank: countries.id}}\n"
        "  countries:\n    foreign_keys: {capital: null}\n    name: [name, capital]\n"
    )
    built = build(folder, normalise={"profile": str(profile)})
    assert relations(built) == {"country id": 3, "rank": 4}
    assert {"urn:numkb:table/cities/Lima": "Lima", "urn:numkb:table/countries/1": "Peru Lima"}.items() <= set(
        built.table("normalise", "entities")["iri", "name"].rows()
    )
    for text, cause in [
        ("cities: {key: rank}", "rank is empty or repeated"),
        ("cites: {}", "Did you mean cities"),
        ("cities: {name: nme}", "no column nme"),
    ]:
        profile.write_text(f"tables: {{{text}}}")
        with pytest.raises(NumkbError, match=cause):
            build(folder, normalise={"profile": str(profile)})


def test_a_databases_own_keys_count_and_its_names_stay_text(build):
    built = build(
        sqlite("""
        CREATE TABLE "a ""b"".c" (x, y, "^s.*$" REAL, ok BOOLEAN, PRIMARY KEY (x, y));
        CREATE TABLE uses (first_name, last_name, p, q, FOREIGN KEY (p, q) REFERENCES "A ""B"".C");
        CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n) SELECT i FROM n;
        INSERT INTO "a ""b"".c" VALUES (1, 'u/v', 0.1 + 0.2, 1), (1, 'w', NULL, 0);
        INSERT INTO uses VALUES ('Ada', 'King', '1', 'u/v');""")
    )
    assert (relations(built), built.values("s")) == ({"a b c": 1}, {"1,u%2Fv": 0.1 + 0.2})
    assert built.texts("ok") == {("1,u%2Fv", "true"), ("1,w", "false")}
    assert "Ada King" in built.table("normalise", "entities")["name"]


@pytest.mark.parametrize("name", ["apartment_rentals", "aircraft", "debate"])
def test_a_database_gives_the_kb_that_others_made_of_it(tmp_path, name):
    folder = shared(f"spider/train/{name}")
    assert summary(folder / f"{name}.sqlite.gz", tmp_path / "ours") == summary(folder / "kb.nt.gz", tmp_path / "theirs")
