"""Settles each table's key, naming columns and foreign keys: the profile's, else the database's, else inferred."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from numkb.config.table_profile import TableProfile
from numkb.errors import NumkbError, suggest
from numkb.io.times import SPELT_DATE
from numkb.tasks.prepare.parse.tables.table import ForeignKey, Table
from numkb.text.iri_names import words

STATED, INFERRED = "from the profile", "inferred"
FOUND = 0.9
"""The share of a column's distinct values that must be in another table, for it to refer to that."""
LONGEST_NAME = 100
_ID = r"(?:id|key|code|no|num|number|ref|fk|uuid|name)"
_ABOVE = re.compile(r"(?:parent|manager|supervisor|boss|reports to)\b.*")
_GIVEN = re.compile(r"(?:.* )?(?:f|first|given|fore|personal) ?name")
_FAMILY = re.compile(r"(?:.* )?(?:l|last|family|sur) ?name")


def profile_of(table: Table, profiles: Mapping[str, TableProfile]) -> TableProfile:
    return next((each for name, each in profiles.items() if name.lower() == table.name.lower()), TableProfile())


def settle_keys(tables: Sequence[Table], profiles: Mapping[str, TableProfile]) -> None:
    by_name = {table.name.lower(): table for table in tables}
    for name in profiles:
        _table(by_name, name)
    for table in tables:
        _settle_key(table, profile_of(table, profiles))
    for table in tables:
        stated = {_column(table, name): target for name, target in profile_of(table, profiles).foreign_keys.items()}
        links = (
            [_resolved(table, each, by_name) for each in table.foreign_keys]
            if table.declares_links
            else _inferred(table, tables)
        )
        table.foreign_keys = [each for each in links if each and stated.keys().isdisjoint(each.columns)]
        table.foreign_keys += [_stated(name, target, by_name) for name, target in stated.items() if target]
    for table in tables:
        linked = {name for each in table.foreign_keys for name in each.columns}
        if profile_of(table, profiles).name is None and linked & set(table.naming):
            table.naming = _naming(table, linked)


def _table(tables: Mapping[str, Table], name: str) -> Table:
    if name.lower() not in tables:
        raise NumkbError(f"The profile names the table {name}, which the dump lacks. {suggest(name.lower(), tables)}")
    return tables[name.lower()]


def _column(table: Table, name: str) -> str:
    if (found := _title(table, name)) is None:
        raise NumkbError(
            f"{table.place} has no column {name}, which the profile names. {suggest(name, table.cells.columns)}"
        )
    return found


def _title(table: Table, name: str) -> str | None:
    return next((each for each in table.cells.columns if each.lower() == name.lower()), None)


def _settle_key(table: Table, profile: TableProfile) -> None:
    table.naming = _naming(table) if profile.name is None else tuple(_column(table, each) for each in profile.name)
    if profile.key is not None:
        table.key, table.key_origin = tuple(_column(table, each) for each in profile.key), STATED
        if table.key and not table.is_unique(*table.key):
            raise NumkbError(
                f"{table.place}: the key {', '.join(table.key)} is empty or repeated in some rows. Name another."
            )
    elif not table.key:
        noun, titles = re.escape(table.noun), table.cells.columns
        ids = [each for each in titles if re.fullmatch(rf"(?:{noun} ?)?(?:id|key|code|uuid)", words(each))]
        ids += [each for each in titles[:1] if re.search(rf"\b{_ID}$", words(each))]
        table.key = next(
            ((each,) for each in [*ids, *table.naming[: len(table.naming) == 1]] if table.is_unique(each)), ()
        )


def _naming(table: Table, linked: set[str] | frozenset[str] = frozenset()) -> tuple[str, ...]:
    """By its title. Failing that, a key of text names a row, or the first column if it is of distinct short texts."""
    titles = {each.name: words(each.name) for each in table.cells if each.count() and each.name not in linked}
    texts = [each for each in titles if each not in table.numeric]
    noun = re.escape(table.noun)

    def titled(pattern: str | re.Pattern[str], among: Sequence[str] = texts) -> tuple[str, ...]:
        return tuple([each for each in among if re.fullmatch(pattern, titles[each])][:1])

    person = (*titled(_GIVEN), *titled(_FAMILY))
    first = [each for each in texts[:1] if table.is_unique(each) and _is_wordy(table, each)]
    choices = [
        titled(rf"(?:(?:{noun}|full) ?)?name", list(titles)),
        person if len(person) == 2 else (),
        titled(rf"(?:{noun} ?)?title", list(titles)),
        titled(noun),
        titled(r".*name|.*title"),
        table.key if len(table.key) == 1 and table.key[0] in texts and _is_wordy(table, table.key[0]) else (),
        tuple(first) if table.cells.columns.index(next(iter(first), table.cells.columns[0])) < 2 else (),
        titled("label"),
    ]
    return next(filter(None, choices), ())


def _is_wordy(table: Table, title: str) -> bool:
    """Whether its cells are short, and mostly start with a letter and are no dates."""
    cells = table.cells[title].drop_nulls()
    wordy = cells.str.contains(r"^\p{L}") & ~cells.str.contains(SPELT_DATE)
    return bool((cells.str.len_chars() <= LONGEST_NAME).all() and 2 * wordy.sum() > len(cells))


def _resolved(table: Table, link: ForeignKey, tables: Mapping[str, Table]) -> ForeignKey | None:
    """SQL ignores case, and SQLite lets a foreign key name what is not there."""
    if target := tables.get(link.table.lower()):
        targets = tuple(filter(None, (_title(target, each) for each in link.targets or target.key)))
        if len(targets) == len(link.columns):
            return replace(link, table=target.name, targets=targets)
    what = f"{table.place}: {', '.join(link.columns)} refers to a key of {link.table} that is not there"
    table.notes.append((what, "Give its foreign_keys in a profile"))
    return None


def _stated(column: str, target: str, tables: Mapping[str, Table]) -> ForeignKey:
    name, _, title = (target, "", "") if target.lower() in tables or "." not in target else target.partition(".")
    table = _table(tables, name)
    if not title and len(table.key) != 1:
        raise NumkbError(
            f"{table.place} has no key of one column. In the profile, let {column} refer to {name}.COLUMN."
        )
    return ForeignKey((column,), table.name, (_column(table, title),) if title else table.key, STATED)


def _inferred(table: Table, tables: Sequence[Table]) -> list[ForeignKey | None]:
    """Where several tables fit a column equally well, none is chosen."""
    links: list[ForeignKey | None] = []
    for title in table.cells.columns:
        found = [
            (_evidence(table, title, other, target), other.name, target)
            for other in tables
            for target in {each[0] for each in (other.key, other.naming) if len(each) == 1}
        ]
        best = sorted(each[1:] for each in found if each[0] == max(found)[0] > 0)
        if len(names := dict(best)) > 1:
            what = f"{table.place}: {title} may refer to {' or '.join(names)}, and is linked to none"
            table.notes.append((what, "Give its foreign_keys in a profile"))
        elif best:
            links.append(ForeignKey((title,), best[0][0], best[0][1:], INFERRED))
    return links


def _evidence(table: Table, title: str, other: Table, target: str) -> int:
    """0 unless the target holds the column's values. Numbers match by chance, so they also need a fitting title."""
    is_own = (title,) in (table.key, table.naming)
    if (is_own and other is table) or not table.cells[title].count():
        return 0
    by_title = _named_after(table, title, other, target)
    by_values = title not in table.numeric and not is_own and (other is not table or bool(by_title))
    if not (by_title or by_values):
        return 0
    values = table.cells[title].drop_nulls().unique()
    share = values.is_in(other.cells[target].implode()).sum() / len(values)
    is_held = share >= (0.5 if by_title == 2 else FOUND) and (by_title or len(values) > 1)
    return by_title + by_values if is_held and other.is_unique(target) else 0


def _named_after(table: Table, title: str, other: Table, target: str) -> int:
    """2 if the title names the other table, as `home_team_id` does; 1 if it is that of its key, or names a superior."""
    own, theirs = words(title), words(target)
    noun = f"(?:{re.escape(other.noun)}|{re.escape(words(other.name))})"
    if re.fullmatch(rf"(?:.* )?{noun} ?{_ID}|(?:{_ID} )?{re.escape(other.noun)}", own):
        return 2
    if other is table:
        return bool(_ABOVE.fullmatch(own))
    return own == theirs and not re.fullmatch(_ID, own) and (title,) != table.key and bool(re.search(rf"{_ID}$", own))
