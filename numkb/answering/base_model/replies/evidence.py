"""What a reply shows besides its answer: the topics, the values that decided it, and the runners-up."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import polars as pl

from numkb.answering.base import evidence_of
from numkb.answering.base_model.reading import Reading
from numkb.answering.base_model.replies.paths import paths_to
from numkb.answering.base_model.results import heading
from numkb.answering.base_model.search import Candidate
from numkb.answering.reply import DETAILED, MOST_NAMESAKES, RUNNERS_UP, Answer, Evidence, Reply, Topic
from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import label, passing, solutions
from numkb.kb.relational.language import ENTITY_KINDS, NUMERIC_KINDS, Column, Query, Term
from numkb.kb.relational.mentions import Mention


def add_evidence(reply: Reply, database: Database, answers: Sequence[str], best: Candidate) -> None:
    if not isinstance(query := best.query, Query):
        return
    shown, rows, ids = query.select[0], cast(pl.DataFrame, best.found), database.catalogue.ids(answers).tolist()
    deciding = [*([query.order.term] if query.order else []), *(each.term for each in query.conditions)]
    end = shown.column if shown.kind == "link" and len(query.select) == 1 else Column(query.root, "entity")
    reply += _described(database, query, rows, end, ids, deciding, reply.confidence or 0)
    if reply.values and not answers and not query.group:
        source = shown.column if shown.column.kind in ENTITY_KINDS else Column(query.root, "entity")
        rows = solutions(database, replace(query, select=(Term(source), Term(shown.column))))
        ids = rows.drop_nulls(label(shown.column))[label(source)].unique(maintain_order=True).to_list()
        reply.basis = _described(database, query, rows, source, ids, [Term(shown.column), *deciding], 1.0)
    if answers and not query.aggregates:
        reply.runners_up = _runners_up(database, query, rows)


def add_topics(reply: Reply, database: Database, reading: Reading, best: Candidate) -> None:
    """A list has one for each name. Namesakes of the topic's own class count in the answer, and come first."""
    for mention in dict.fromkeys(each for each in best.actions if isinstance(each, Mention) and each.entities):
        rivals = [each for each in reading.mentions if each.span == mention.span and each.how in (mention.how, "exact")]
        rivals.sort(key=lambda each: each.column != mention.column)
        others = [id_ for each in rivals for id_ in each.entities[:MOST_NAMESAKES] if id_ not in mention.entities]
        elsewhere = database.catalogue.entities(list(dict.fromkeys(others)))["iri"]
        named = database.catalogue.entities(mention.entities).group_by("name", maintain_order=True).agg("iri")
        for name, (iri, *same) in named.rows():
            topic = Topic(reading.text_of(mention), iri, name, (*same, *elsewhere)[:MOST_NAMESAKES])
            reply.topics = [*reply.topics, topic]
            if same and not reply.reason:
                remedy = f"To mean one, give it as the topic: {', '.join([iri, *same][:4])}"
                reply.notes.append(f'Several entities are named "{name}", and all count. {remedy}')


def _is_measure(term: Term) -> bool:
    return not term.aggregate and term.kind in NUMERIC_KINDS and not term.column.arithmetic


def _described(
    database: Database,
    query: Query,
    rows: pl.DataFrame,
    end: Column,
    ids: list[int],
    deciding: Sequence[Term],
    probability: float,
) -> list[Answer]:
    """The entities `ids` in the column `end`."""
    paths = paths_to(database, query, rows, end, ids[:DETAILED])
    evidence = _evidence(database, rows, end, ids[:DETAILED], deciding) if label(end) in rows else {}
    return [
        Answer(iri, name, probability, paths.get(id_, name) if place < DETAILED else "", evidence.get(id_))
        for place, (id_, iri, name) in enumerate(database.catalogue.entities(ids).select("id", "iri", "name").rows())
    ]


def _evidence(
    database: Database, rows: pl.DataFrame, end: Column, ids: list[int], deciding: Sequence[Term]
) -> dict[int, Evidence]:
    """The value by which each was ranked or compared. It may be another entity's in its row, or a count."""
    rows = rows.filter(pl.col(label(end)).is_in(ids)).unique(label(end), keep="first")
    for term in deciding:
        if term.aggregate == "count" and label(term) in rows:
            name, iri = heading(database, term), "" if term.column.kind == "name" else database.iri(term.column)
            return {
                id_: Evidence(database.names[id_], name, iri, count, None, None, None, 1)
                for id_, count in zip(rows[label(end)], rows[label(term)], strict=True)
            }
        if _is_measure(term) and (holder := label(Column(term.column.owner, "entity"))) in rows:
            found = evidence_of(database.catalogue, rows[holder].to_list(), term.column.property)
            return {id_: found[each] for id_, each in zip(rows[label(end)], rows[holder], strict=True) if each in found}
    return {}


def _runners_up(database: Database, query: Query, winning: pl.DataFrame) -> list[Evidence]:
    """Those that come next in the ranking."""
    order = query.order
    if not order or not order.limit or not _is_measure(order.term):
        return []
    entity, key = label(Column(order.term.column.owner, "entity")), label(order.term)
    columns = list(dict.fromkeys([order.term.column, *(each.term.column for each in query.conditions)]))
    is_behind = pl.col(key) < winning[key].min() if order.descending else pl.col(key) > winning[key].max()
    rows = passing(database, query, columns).select(entity, key).filter(is_behind)
    rows = rows.unique(entity) if rows[entity].n_unique() < rows.height else rows
    best = rows.lazy().sort(key, entity, descending=[order.descending, False]).head(RUNNERS_UP)
    ids = best.collect()[entity].to_list()
    evidence = evidence_of(database.catalogue, ids, order.term.column.property)
    return [evidence[id_] for id_ in ids]
