"""What a reply shows besides its answer: the topics, the values that decided it, and the runners-up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

import polars as pl

from numkb.answering.base import evidence_of
from numkb.answering.base_model.reading import Reading
from numkb.answering.base_model.replies.paths import paths_to
from numkb.answering.base_model.search import Candidate
from numkb.answering.reply import MOST_NAMESAKES, RUNNERS_UP, SHOWN, Answer, Evidence, Reply, Topic
from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import label, passing, solutions
from numkb.kb.relational.language import ENTITY_KINDS, Column, Query, Term
from numkb.kb.relational.mentions import Mention


def add_evidence(reply: Reply, database: Database, answers: Sequence[str], best: Candidate) -> None:
    if not isinstance(query := best.query, Query):
        return
    shown = query.select[0]
    deciding = [*([query.order.term] if query.order else []), *(each.term for each in query.conditions)]
    own = [each.column for each in deciding if not each.aggregate and each.column.owner == query.root]
    ids = database.catalogue.ids(answers).tolist()
    end = shown.column if shown.kind == "link" and len(query.select) == 1 else Column(query.root, "entity")
    paths = paths_to(database, query, cast(pl.DataFrame, best.found), end, ids[:SHOWN])
    reply += _described(database, ids, [] if shown.kind == "link" else own, reply.confidence or 0, paths)
    if reply.values and not answers and not query.group:
        source = shown.column if shown.column.kind in ENTITY_KINDS else Column(query.root, "entity")
        rows = solutions(database, replace(query, select=(Term(source), Term(shown.column))))
        ids = rows.drop_nulls(label(shown.column))[label(source)].unique(maintain_order=True).to_list()
        paths = paths_to(database, query, rows, source, ids[:SHOWN])
        reply.basis = _described(database, ids, [] if source.kind == "link" else [shown.column, *own], 1.0, paths)
    if answers and shown.kind != "link" and not query.aggregates:
        reply.runners_up = _runners_up(database, query, ids)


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


def _attribute(columns: Sequence[Column]) -> int | None:
    return next((each.property for each in columns if each.kind in ("number", "date") and not each.arithmetic), None)


def _described(
    database: Database, ids: list[int], deciding: Sequence[Column], probability: float, paths: Mapping[int, str]
) -> list[Answer]:
    """The first few have the value by which they were ranked or compared."""
    attribute, entities = _attribute(deciding), database.catalogue.entities(ids)
    evidence = {} if attribute is None else evidence_of(database.catalogue, ids[:SHOWN], attribute)
    return [
        Answer(iri, name, probability, paths.get(id_, name), evidence.get(id_))
        for id_, iri, name in entities.select("id", "iri", "name").rows()
    ]


def _runners_up(database: Database, query: Query, winners: Sequence[int]) -> list[Evidence]:
    order = query.order
    if not order or order.limit != 1 or order.term.column.owner != query.root:
        return []
    if (attribute := _attribute([order.term.column])) is None:
        return []
    entity, key = label(Column(query.root, "entity")), label(order.term)
    columns = list(dict.fromkeys([order.term.column, *(each.term.column for each in query.conditions)]))
    rows = (
        passing(database, query, columns).select(entity, key).drop_nulls().remove(pl.col(entity).is_in(list(winners)))
    )
    rows = rows.unique(entity) if rows[entity].n_unique() < rows.height else rows
    best = rows.lazy().sort(key, entity, descending=[order.descending, False]).head(RUNNERS_UP)
    ids = best.collect()[entity].to_list()
    evidence = evidence_of(database.catalogue, ids, attribute)
    return [evidence[id_] for id_ in ids]
