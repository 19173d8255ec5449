"""Tells from a gold query of GeoQuery what it asks for. All are in one canonical form, with an alias per table use."""

import re
from dataclasses import dataclass

from numkb.tasks.prepare.pull.benchmarks.files import Row
from numkb.tasks.prepare.pull.benchmarks.geoquery_kb import GEO

ENTITY_COLUMNS = {
    **dict.fromkeys(["STATE_NAME", "BORDER", "TRAVERSE"], "state"),
    **dict.fromkeys(["CITY_NAME", "CAPITAL"], "city"),
    **dict.fromkeys(["HIGHEST_POINT", "LOWEST_POINT"], "place"),
    **{f"{kind.upper()}_NAME": kind for kind in ("river", "lake", "mountain", "country")},
}
_OWN_NUMBERS = {
    "CITY.CITY_NAME": {"POPULATION": "population"},
    "RIVER.RIVER_NAME": {"LENGTH": "length"},
    "LAKE.LAKE_NAME": {"AREA": "area"},
    "MOUNTAIN.MOUNTAIN_NAME": {"MOUNTAIN_ALTITUDE": "elevation"},
    "STATE.STATE_NAME": {"POPULATION": "population", "AREA": "area", "DENSITY": "population_density"},
    "HIGHLOW.STATE_NAME": {"HIGHEST_ELEVATION": "highest_elevation", "LOWEST_ELEVATION": "lowest_elevation"},
    "HIGHLOW.HIGHEST_POINT": {"HIGHEST_ELEVATION": "elevation"},
    "HIGHLOW.LOWEST_POINT": {"LOWEST_ELEVATION": "elevation"},
}
"""For a column of names, the columns that measure what it names, and their predicates."""
_SELECTED = re.compile(r"SELECT (?:DISTINCT )?(?P<alias>(?P<table>\w+)alias\d+)\.(?P<column>\w+)")
_LAST_SORT = re.compile(r"ORDER BY (?P<key>(?:(?!LIMIT).)+?)(?P<down> DESC)? LIMIT 1 ;$")


def patched(sql: str) -> str:
    """SQLite has no `> ALL`, and the outermost query cannot see a table that is derived inside its condition."""
    sql = re.sub(r"> ALL \( SELECT (\S+)", r"> ( SELECT MAX( \1 )", sql)
    return re.sub(r"^SELECT DERIVED_TABLEalias\d+", "SELECT DERIVED_TABLEalias0", sql)


@dataclass(frozen=True)
class Query:
    sql: str

    @property
    def entity(self) -> str | None:
        """The kind of entity that is selected, or None for a number."""
        selected = _SELECTED.match(self.sql)
        return selected and ENTITY_COLUMNS.get(selected["column"])

    def runnable(self) -> str:
        """For a city or a place, the second column is its state."""
        extra = r"\g<0> , \g<alias>.STATE_NAME" if self.entity in ("city", "place") else r"\g<0>"
        return _SELECTED.sub(extra, self.sql, count=1)

    def labels(self) -> Row:
        """The fields that break scores down."""
        if not self.entity:
            return {"kind": "count" if re.match(r"SELECT (COUNT\(|\S+ \S+\.DERIVED_FIELD)", self.sql) else "value"}
        if not re.search(r"\b(MAX\(|MIN\(|ORDER BY)", self.sql):
            return {"kind": "comparative" if re.search(" [<>]=? ", self.sql) else "plain"}
        if own := self._own_ranking():
            return {"kind": "superlative", "superlative_type": "direct"} | own
        return {"kind": "superlative", "superlative_type": "aggregate" if "GROUP BY" in self.sql else "nested"}

    def runners_up(self) -> str | None:
        """If the query keeps the first of sorted rows: one that gives the sort keys of the first two."""
        if not (last := _LAST_SORT.search(self.sql)):
            return None
        return self.sql.replace(" FROM ", f" , {last['key']} FROM ", 1).removesuffix("1 ;") + "2"

    def with_exact_capitals(self) -> "Query":
        """The same query, with a capital joined to the city of its own state only, and not to every namesake."""
        join = r"(STATEalias\d+)\.CAPITAL = (CITYalias\d+)\.CITY_NAME"
        return Query(re.sub(join, r"\g<0> AND \1.STATE_NAME = \2.STATE_NAME", self.sql))

    def sorts_another_table(self) -> bool:
        last, selected = _LAST_SORT.search(self.sql), _SELECTED.match(self.sql)
        return bool(last and selected and "(" not in last["key"] and not last["key"].startswith(selected["alias"]))

    def _own_ranking(self) -> Row | None:
        selected = _SELECTED.match(self.sql)
        assert selected
        last = _LAST_SORT.search(self.sql)
        for column, predicate in _OWN_NUMBERS.get(f"{selected['table']}.{selected['column']}", {}).items():
            number = f"{selected['alias']}.{column}"
            if last and last["key"] == number:
                return {"ordinal_relation": GEO + predicate, "ordinal_direction": "max" if last["down"] else "min"}
            if end := re.search(rf"{re.escape(number)} = \( SELECT (MAX|MIN)\(", self.sql):
                return {"ordinal_relation": GEO + predicate, "ordinal_direction": end[1].lower()}
        return None
