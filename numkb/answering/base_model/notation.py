"""A query as text: a reading's `query`, which a question file may give to learn from.

It is the actions of `grammar.py`, with brackets around inner queries, and with values in quotes as the KB or the
question has them. `docs/base-model.md` has examples.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from numkb.answering.base_model.grammar import (
    AFTER_TERMS,
    AGGREGATES,
    ARITHMETIC,
    KEYWORDS,
    OPERATIONS,
    Action,
    Expecting,
    Invalid,
    query_of,
)
from numkb.answering.base_model.reading import MOST_COLUMNS, Reader, Reading
from numkb.answering.base_model.relevance import nearest
from numkb.kb.relational.database import Database
from numkb.kb.relational.index import UNTYPED
from numkb.kb.relational.language import Column, table_of
from numkb.kb.relational.mentions import Mention
from numkb.text.words import spelling

LONGEST = 4000
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[()]|(?:not in|starts with|ends with)\b|[^\s(),"]+')
_BEFORE_LIMIT = ("top", "place")


class Notation:
    """A class's columns are spelt when one of them is first needed."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._columns: dict[tuple[str, ...], Column] = {}
        self._texts: dict[Column, str] = {}
        self._waiting: dict[int, list[Column]] = {}
        for column in database.sizes:
            self._waiting.setdefault(column.owner, []).append(column)
        self._spellings = {
            owner: [_key(each)[0] for each in self._names(Column(owner, "entity"))] for owner in self._waiting
        }
        self._classes: dict[str, list[int]] = {}
        for owner, spelt in self._spellings.items():
            for each in spelt:
                self._classes.setdefault(each, []).append(owner)

    def _column(self, text: str) -> Column | None:
        self._spell(self._classes.get((key := _key(text))[0], []))
        return self._columns.get(key)

    def _written(self, column: Column) -> str:
        self._spell([column.owner])
        return self._texts[column]

    def _spell(self, owners: Sequence[int]) -> None:
        """Together with their namesakes, since a spelling goes to the fullest column that has it."""
        columns, left, sizes = list[Column](), list(owners), self._database.sizes
        while left:
            if own := self._waiting.pop(owner := left.pop(), None):
                columns += own
                left += [other for each in self._spellings[owner] for other in self._classes[each]]
        for choice in range(3):
            for column in sorted(columns, key=lambda each: (each.kind != "name", -sizes[each], each)):
                parts = [Column(column.owner, "entity"), *[column] * (column.kind != "entity")]
                for of_class in range(choice + 1):
                    text = ".".join(self._names(each)[at] for each, at in zip(parts, (of_class, choice), strict=False))
                    if self._columns.setdefault(_key(text), column) == column:
                        self._texts.setdefault(column, text)

    def _names(self, column: Column) -> list[str]:
        """Its name; the end of its IRI; and its name with its id, which no other has."""
        if column.kind == "name":
            return ["name", "_".join(self._database.name(column).split()), "name"]
        if column == Column(UNTYPED, "entity"):
            return ["thing", "untyped", "untyped_thing"]
        name, id_ = self._database.name(column), column.owner if column.kind == "entity" else column.property
        names = name, re.split("[/#:]", self._database.iri(column))[-1], f"{name} {table_of(column)} {id_}"
        slugs = ["_".join(re.findall(r"[^\W_]+", each)) or "x" for each in names]
        return [
            each.title() if column.kind == "entity" and each in (*KEYWORDS, *_BEFORE_LIMIT) else each for each in slugs
        ]

    def text(self, reading: Reading, actions: Sequence[Action]) -> str:
        is_binary = actions[0] in OPERATIONS and actions[0] != "whether"
        parts, depth, left = list[str](), 0, iter(actions)
        after_term = False
        for action in left:
            starts_term = isinstance(action, Column) or action in (*AGGREGATES, *ARITHMETIC)
            parts += [","] * (after_term and starts_term) + ["("] * (is_binary and starts_term and not depth)
            depth += (action == "query") - (action == "end") + (is_binary and starts_term and not depth)
            if isinstance(action, Mention):
                kind = _BEFORE_LIMIT[action.how == "ordinal"]
                parts += [*[kind] * after_term, json.dumps(_literal(reading, action), ensure_ascii=False)]
            elif action in ARITHMETIC:
                first, second = (self._written(each) for each in (next(left), next(left)) if isinstance(each, Column))
                parts += [first, str(action), second]
            elif isinstance(action, Column):
                parts.append(self._written(action))
            elif depth >= 0:
                parts.append({"query": "(", "end": ")"}.get(action, action))
            after_term = isinstance(action, Column) or action in ARITHMETIC
        return "".join(
            " " * (bool(place) and part not in (",", ")") and parts[place - 1] != "(") + part
            for place, part in enumerate(parts)
        )

    def read(self, reader: Reader, question: str, topics: Sequence[int], text: str) -> tuple[Reading, list[Action]]:
        """The question, with the columns that the model would see and those of the query; and the query's actions."""
        reading, named = reader.whole(question, topics), map(self._column, _TOKEN.findall(text[:LONGEST]))
        relevance = reader.relevance(reading) | dict.fromkeys(filter(None, named), math.inf)
        reading = reader.narrowed(reading, nearest(relevance, MOST_COLUMNS))
        return reading, self.actions(reading, text)

    def actions(self, reading: Reading, text: str) -> list[Action]:
        """Raises `Invalid`, with the reason."""
        if len(text) > LONGEST:
            raise Invalid(f"it has more than {LONGEST:,} characters")
        actions: list[Action] = []
        try:
            for token in _prefixed(_TOKEN.findall(text)):
                if token.startswith('"'):
                    actions.append(self._mention(reading, actions, json.loads(token, strict=False)))
                    actions = _without_repeat(actions)
                elif token in KEYWORDS:
                    actions.append(token)
                elif column := self._column(token):
                    actions.append(column)
                else:
                    raise Invalid(f"the KB has no class or property {token}")
            query_of(self._database, reading, actions, check=True)
        except (Expecting, json.JSONDecodeError):
            raise Invalid("it is not complete") from None
        return self._without_plain_joins(reading, _with_names_shown(reading, actions))

    def _mention(self, reading: Reading, actions: Sequence[Action], literal: str) -> Mention:
        """A list that has it comes first, then a name that the link leads to, the KB's text, and the question's."""
        options: list[Action] = []
        try:
            query_of(self._database, reading, actions, check=True)
        except Expecting as expecting:
            options = expecting.options
        mentions, spelt = [each for each in options if isinstance(each, Mention)], spelling(literal)
        places = [found.span() for found in re.finditer(rf"(?<!\w){re.escape(literal)}", reading.question, re.I)]
        found = [each for each in mentions if spelt in map(spelling, (*each.texts, _literal(reading, each)))] + [
            each
            for each in mentions
            if each.quantity
            and any(start < each.quantity.stop and each.quantity.start < stop for start, stop in places)
        ]
        if not found:
            raise Invalid(f'"{literal}" is not in the question, or does not fit there')
        return found[0]

    def _without_plain_joins(self, reading: Reading, actions: list[Action]) -> list[Action]:
        """A link is predicted only if it has a rival, or is not on the shortest path."""
        for place in reversed(range(len(actions))):
            if actions[place] == "via" and isinstance(link := actions[place + 1], Column):
                ends, shorter = {link.owner, link.target}, [*actions[:place], *actions[place + 2 :]]
                rivals = [each for each in self._database.links[link.owner] if {each.owner, each.target} == ends]
                with suppress(Invalid):
                    programs = [query_of(self._database, reading, each) for each in (actions, shorter)]
                    first, second = ([set(query.links) for query in each.nested()] for each in programs)
                    actions = shorter if len(rivals) == 1 and first == second else actions
        return actions


def _key(text: str) -> tuple[str, ...]:
    return tuple(map(spelling, text.split(".")))


def _literal(reading: Reading, mention: Mention) -> str:
    return mention.texts[0] if mention.texts else reading.text_of(mention)


def _prefixed(tokens: list[str]) -> Iterator[str]:
    """With arithmetic before its operands, and "query" and "end" for brackets."""
    for place, token in enumerate(tokens):
        if token in ARITHMETIC and place:
            tokens[place - 1 : place + 1] = token, tokens[place - 1]
    is_binary, depth = bool(tokens) and tokens[0] in OPERATIONS and tokens[0] != "whether", 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token not in _BEFORE_LIMIT and not (token == "(" and is_binary and depth == 1):
            yield {"(": "query", ")": "end"}.get(token, token)
    if not is_binary:
        yield "end"


def _with_names_shown(reading: Reading, actions: list[Action]) -> list[Action]:
    """The model shows an entity by its name."""
    for place, action in enumerate(actions):
        if isinstance(action, Column) and action.kind == "entity":
            shown = takewhile(lambda each: each not in AFTER_TERMS, actions)
            if (name := Column(action.owner, "name")) in reading.columns and name not in shown:
                actions[place] = name
        elif not isinstance(action, Column) and action != "whether":
            break
    return actions


def _without_repeat(actions: list[Action]) -> list[Action]:
    """The values of a list are one mention, so their conditions are one too."""
    return actions[:-4] if actions[-4:-3] == ["or"] and actions[-7:-4] == actions[-3:] else actions
