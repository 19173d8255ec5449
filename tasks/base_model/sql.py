"""Translates a question's SQL into the model's actions, for a KB whose IRIs are `…/TABLE` and `…/TABLE#COLUMN`.

SQL names a row by a key, where a query has the entity, so there are several translations. The gold answer decides.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from urllib.parse import unquote

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.normalize import normalize

from numkb.answering.base_model.grammar import Action
from numkb.answering.base_model.reading import Reading
from numkb.kb.relational.database import Database
from numkb.kb.relational.joins import join_tree
from numkb.kb.relational.language import TEXT_KINDS, Column
from numkb.tasks.base_model.literals import Untranslatable, compared, limit_of

_AGGREGATES = {exp.Sum: "sum", exp.Avg: "mean", exp.Min: "minimum", exp.Max: "maximum"}
_OPERATORS = {exp.EQ: "=", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">=", exp.Like: "like"}
_NEGATED = {"=": "!=", "like": "not like", "in": "not in"}


class Tables:
    def __init__(self, database: Database, columns: Mapping[str, Sequence[str]]) -> None:
        """`columns` are each table's, in lower case. One that the KB lacks has become its entities' names."""
        self.database, self.columns = database, columns
        by_size = sorted((each for each in database.sizes if each.kind != "name"), key=database.sizes.__getitem__)
        self.named = {unquote(database.iri(each).rpartition("/")[2]).lower(): each for each in by_size}

    def key(self, owner: int) -> Column:
        keys = (each for each in self.database.sizes if each.owner == owner and self.database.is_key(each))
        return next(keys, Column(owner, "name"))


def translations(sql: str, tables: Tables, reading: Reading) -> Iterator[list[Action]]:
    """Those with entities in place of keys come first."""
    with suppress(sqlglot.ParseError):
        tree = sqlglot.parse_one(sql, dialect="sqlite")
        unions = (True, False) if isinstance(tree, exp.Union) else (False,)
        counts = range(3 if tree.find(exp.Count) and tree.find(exp.Join) else 1)
        for foreign, entities, counted, merged in product(("key", "name", "link"), (True, False), counts, unions):
            with suppress(Untranslatable):
                yield _Translator(tables, reading, foreign, entities, counted, merged).query(tree)


@dataclass
class _Scope:
    tables: dict[str, str]
    """By alias."""
    links: list[Column] = field(default_factory=list)
    classes: list[int] = field(default_factory=list)
    """Those whose columns are used, in order."""


@dataclass
class _Translator:
    tables: Tables
    reading: Reading
    foreign: str
    """Whether a foreign key stands for the key or the name of the row that it points to, or for the link."""
    entities: bool
    """Whether a key or a name stands for its entity where rows are counted, grouped or matched."""
    counted: int
    """Which of a join's tables `count(*)` counts."""
    merged: bool
    """Whether a union becomes one condition "or" another."""

    def query(self, tree: exp.Expr, inner: bool = False, matched: bool = False) -> list[Action]:
        """An inner query gives one term. If that is `matched` with another, it may be the entity."""
        tree = tree.unnest()
        if isinstance(tree, exp.Union) and self.merged:
            tree = _merged(tree)
        select = tree.this if isinstance(tree, exp.SetOperation) else tree
        if not isinstance(select, exp.Select) or not select.args.get("from_"):
            raise Untranslatable
        is_union = isinstance(tree, exp.Union)
        scope = self.scope(select, joins=not is_union)
        terms = [self.term(each, scope, matched) for each in select.expressions[: 1 if inner else None]]
        actions = [action for term in dict.fromkeys(map(tuple, terms)) for action in term]
        clauses = [] if is_union else self.clauses(select, scope)
        if isinstance(tree, exp.SetOperation):
            subject = self.term(select.expressions[0], scope, True)
            member = [*subject, "not in" if isinstance(tree, exp.Except) else "in", "query"]
            also = [*member, *self.query(select, True, True), "or"] if is_union else []
            clauses.append([*also, *member, *self.query(tree.expression, True, True)])
        for place, clause in enumerate(clauses):
            actions += ["and" if place else "where", *clause]
        if not is_union:
            actions += self.order_and_group(select, scope)
        return [*actions, *self.chosen_links(scope), "end"]

    def scope(self, select: exp.Select, joins: bool) -> _Scope:
        sources = [select.args["from_"].this, *(join.this for join in select.args.get("joins", ()))]
        if not all(isinstance(each, exp.Table) and each.name.lower() in self.tables.named for each in sources):
            raise Untranslatable
        scope = _Scope({each.alias_or_name.lower(): each.name.lower() for each in sources})
        for equality in (each for join in select.args.get("joins", ()) for each in join.find_all(exp.EQ) if joins):
            ends = [self.column(each, scope) for each in (equality.left, equality.right)]
            direct = [one for one, other in (ends, ends[::-1]) if one.target == other.owner]
            scope.links += direct[:1] or [each for each in ends if each.kind == "link"]
        return scope

    def column(self, node: exp.Expr, scope: _Scope) -> Column:
        if isinstance(node := node.unnest(), exp.Column):
            tables = [scope.tables.get(node.table.lower(), "")] if node.table else scope.tables.values()
            for table in tables:
                if (name := node.name.lower()) in self.tables.columns.get(table, ()):
                    return self.tables.named.get(f"{table}#{name}") or Column(self.tables.named[table].owner, "name")
        raise Untranslatable

    def term(self, node: exp.Expr, scope: _Scope, matched: bool = False) -> list[Action]:
        node = node.unalias().unnest()
        if isinstance(node, exp.Count):
            if isinstance(node.this, exp.Distinct):
                return ["count", *self.term(node.this.expressions[0], scope, True)]
            owners = [self.tables.named[table].owner for table in scope.tables.values()]
            owners.sort(key=lambda owner: any(link.target == owner for link in scope.links))
            return ["count", self.used(Column(owners[self.counted % len(owners)], "entity"), scope)]
        if aggregate := _AGGREGATES.get(type(node)):  # type: ignore[arg-type]
            return [aggregate, *self.term(node.this, scope)]
        column = self.column(node, scope)
        if column.kind == "link" and column.target != column.owner and self.foreign != "link":
            scope.links.append(column)
            column = self.tables.key(column.target) if self.foreign == "key" else Column(column.target, "name")
        if matched and self.entities and (column.kind == "name" or self.tables.database.is_key(column)):
            column = Column(column.owner, "entity")
        return [self.used(column, scope)]

    def used(self, column: Column, scope: _Scope) -> Column:
        scope.classes.append(column.owner)
        return column

    def clauses(self, select: exp.Select, scope: _Scope) -> list[list[Action]]:
        clauses = []
        for part in filter(None, (select.args.get("where"), select.args.get("having"))):
            for clause in _operands(normalize(part.this.copy().transform(_without_between)), exp.And):
                alternatives = [self.condition(each, scope) for each in _operands(clause, exp.Or)]
                distinct = dict.fromkeys(map(tuple, alternatives))  # The values of a list are one mention.
                clauses.append([action for each in distinct for action in ("or", *each)][1:])
        return clauses

    def condition(self, node: exp.Expr, scope: _Scope) -> list[Action]:
        is_negated = isinstance(node, exp.Not) or bool(node.args.get("negate"))
        node = node.this.unnest() if isinstance(node, exp.Not) else node
        operator = "in" if isinstance(node, exp.In) else _OPERATORS.get(type(node), "")  # type: ignore[arg-type]
        operator = _NEGATED.get(operator, "") if is_negated else operator
        if not operator or not (other := node.args.get("query") or node.args.get("expression")):
            raise Untranslatable
        if not isinstance(other, exp.Subquery):
            term = self.term(node.this, scope)
            return [*term, *compared(self.reading, term, operator, other)]
        is_matched = operator in ("in", "not in", "=", "!=") and not isinstance(other.selects[0], exp.AggFunc)
        term = self.term(node.this, scope, is_matched)
        if is_matched and isinstance(term[0], Column) and term[0].kind in ("entity", "link", *TEXT_KINDS):
            operator = {"=": "in", "!=": "not in"}.get(operator, operator)
        return [*term, operator, "query", *self.query(other, True, is_matched)]

    def order_and_group(self, select: exp.Select, scope: _Scope) -> list[Action]:
        actions: list[Action] = []
        if order := select.args.get("order"):
            first = order.expressions[0]
            actions += ["descending" if first.args.get("desc") else "ascending", *self.term(first.this, scope)]
            if limit := select.args.get("limit"):
                actions.append(limit_of(self.reading, int(limit.expression.name)))
        has_aggregate = any(each.parent_select is select for each in select.find_all(exp.AggFunc))
        if (group := select.args.get("group")) and has_aggregate:
            actions += ["per", *self.term(group.expressions[0], scope, True)]
        return actions

    def chosen_links(self, scope: _Scope) -> list[Action]:
        """Those that have a rival, or that the shortest paths miss. A join that only looks a row up is left out."""
        known, links = (
            self.tables.database.links,
            [each for each in dict.fromkeys(scope.links) if each.owner != each.target],
        )
        for _ in range(len(links)):
            ends = [*scope.classes, *(end for link in links for end in (link.owner, link.target))]
            links = [link for link in links if ends.count(link.target) > 1]
        chosen = [
            link
            for link in links
            if sum({link.owner, link.target} == {each.owner, each.target} for each in known[link.owner]) > 1
        ]
        for link in sorted(links, key=lambda link: link.owner in scope.classes):
            if link not in chosen and link not in (join_tree(known, scope.classes, chosen) or ()):
                chosen.append(link)
        return [action for link in chosen for action in ("via", link)]


def _operands(node: exp.Expr, kind: type[exp.Connector]) -> list[exp.Expr]:
    node = node.unnest()
    return [*_operands(node.this, kind), *_operands(node.expression, kind)] if isinstance(node, kind) else [node]


def _without_between(node: exp.Expr) -> exp.Expr:
    if not isinstance(node, exp.Between):
        return node
    low, high = (
        kind(this=node.this.copy(), expression=node.args[end]) for kind, end in [(exp.GTE, "low"), (exp.LTE, "high")]
    )
    return exp.paren(exp.and_(low, high))


def _merged(union: exp.Union) -> exp.Expr:
    """One query, if both sides filter the rows of the same tables."""
    sides = [union.this.copy(), union.expression.copy()]
    filters = [side.args.pop("where", None) for side in sides]
    if not all(filters) or sides[0] != sides[1] or sides[0].args.get("group"):
        raise Untranslatable
    return sides[0].where(exp.or_(*(each.this for each in filters)))  # type: ignore[no-any-return]
