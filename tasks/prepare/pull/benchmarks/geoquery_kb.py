"""Restates GeoQuery's database as triples (Zelle & Mooney 1996; Finegan-Dollak et al. 2018)."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from numkb.io.rdf import RDF, RDFS, XSD
from numkb.tasks.prepare.pull.benchmarks import GEO_DATABASE
from numkb.tasks.prepare.pull.benchmarks.files import Paths, reading

GEO = "http://example.org/geo/"
USA = f"{GEO}country/usa"

Fact = tuple[str, str, str | float]
"""A subject's IRI, a predicate's short name, and an IRI or a number."""

_CAST = """CREATE TEMP VIEW highlow AS SELECT state_name, highest_point, lowest_point,
CAST(highest_elevation AS INTEGER) AS highest_elevation, CAST(lowest_elevation AS INTEGER) AS lowest_elevation
FROM main.highlow"""
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)


def connect(path: Path, cast: bool = True) -> "closing[sqlite3.Connection]":
    """A connection that can only select. Elevations are stored as text, where "979" beats "6194", unless `cast`."""
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)
    if cast:
        database.execute("PRAGMA temp_store = MEMORY")
        database.execute(_CAST)
    database.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY)
    return closing(database)


def iri(kind: str, *names: str) -> str:
    return f"{GEO}{kind}/{re.sub('[^a-z0-9]+', '_', ' '.join(names).lower())}"


class Geography:
    """Every entity and fact. Cities and places are told apart by their state; the database has only their names."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.labels: dict[str, str] = {}
        self.facts: set[Fact] = set()
        self._peaks = set(database.execute("SELECT mountain_name, state_name FROM mountain"))
        self._add(USA, "usa", "Country")
        self._read_states()
        self._read_features()

    def place(self, name: str, state: str) -> str:
        """A state's highest or lowest point. "mount whitney" is the mountain "whitney", if the state has that."""
        short = name.removeprefix("mount ")
        return iri("mountain", short) if (short, state) in self._peaks else iri("place", name, state)

    def lines(self) -> Iterator[str]:
        for node, label in self.labels.items():
            yield f"<{node}> <{RDFS}label> {json.dumps(label, ensure_ascii=False)}@en .\n"
        for node, name, value in self.facts:
            datatype = "integer" if isinstance(value, int) else "double"
            term = f"<{value}>" if isinstance(value, str) else f'"{value}"^^<{XSD}{datatype}>'
            yield f"<{node}> <{RDF if name == 'type' else GEO}{name}> {term} .\n"

    def _add(self, node: str, label: str, *types: str, **facts: str | float) -> str:
        self.labels.setdefault(node, label)
        self.labels |= {GEO + type_: type_.lower() for type_ in types}
        self.facts |= {(node, "type", GEO + type_) for type_ in types}
        self.facts |= {(node, name, value) for name, value in facts.items()}
        return node

    def _read_states(self) -> None:
        select = self._database.execute
        for name, population, area, density, city in select(
            "SELECT state_name, population, area, density, capital FROM state"
        ):
            state = iri("state", name)
            capital = self._add(iri("city", city, name), city, "City", "Capital", located_in=state, country=USA)
            self._add(state, name, "State", country=USA, capital=capital)
            self._add(state, name, population=population, area=area, population_density=density)
        for name, other in select("SELECT state_name, border FROM border_info"):
            self.facts.add((iri("state", name), "borders", iri("state", other)))
        for name, population, home in select("SELECT city_name, population, state_name FROM city"):
            self._add(
                iri("city", name, home), name, "City", population=population, located_in=iri("state", home), country=USA
            )

    def _read_features(self) -> None:
        for kind, size, attribute, home, link in [
            ("lake", "area", "area", "state_name", "located_in"),
            ("mountain", "mountain_altitude", "elevation", "state_name", "located_in"),
            ("river", "length", "length", "traverse", "traverses"),
        ]:
            for name, value, state in self._database.execute(f"SELECT {kind}_name, {size}, {home} FROM {kind}"):
                self._add(
                    iri(kind, name), name, kind.title(), country=USA, **{attribute: value, link: iri("state", state)}
                )
        for end in ("highest", "lowest"):
            for name, height, home in self._database.execute(
                f"SELECT {end}_point, {end}_elevation, state_name FROM highlow"
            ):
                state, point = iri("state", home), self.place(name, home)
                own = {} if point in self.labels else {"elevation": height, "located_in": state}
                self._add(point, name, "Place", **own)
                self.facts |= {(state, f"{end}_point", point), (state, f"{end}_elevation", height)}


def write_kb(paths: Paths, folder: Path) -> None:
    with reading(path := paths[GEO_DATABASE.name]), connect(path) as database:
        lines = sorted(Geography(database).lines())
    (folder / "kb.nt").write_bytes("".join(lines).encode())
