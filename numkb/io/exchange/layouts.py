"""Restates one record of NSM, GraftNet or RoG in common terms. The layout is told by the record's fields."""

import json
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, ValidationError

from numkb.io.exchange.files import OWN
from numkb.io.exchange.numbering import valid
from numkb.io.questions.files import question_problem
from numkb.io.questions.splits import hashed_split, stated_split

_READ = {"id", "question", "kind", "split", "entities", "answers", "subgraph", "q_entity", "a_entity", "graph", OWN}
_UNUSED = {"answer", "choices", "passages"}


class Own(BaseModel):
    """What an export keeps of a question beside the layout's fields. Integers are rows of its own tables."""

    source: Literal["given", "generated"] = "given"
    split: str | None = None
    kind: str | None = None
    topics: list[str] | None = None
    """Only where the question spells them otherwise than the KB does. So is `answers`."""
    answers: list[str] | None = None
    values: list[float] = []
    extra: str | None = None
    wording: str | None = None
    path: list[int] | None = None
    answer_type: int | None = None
    winner_ids: list[int] | None = None
    attribute: int | None = None
    attributes: list[int] | None = None
    nodes: list[int] = []
    """Only in RoG's layout, which has no list of nodes."""


@dataclass(frozen=True)
class Record:
    id: str
    question: str
    own: Own
    topics: list[Any]
    answers: list[Any]
    nodes: list[Any]
    edges: list[Any] | pa.Array
    """Head, relation and tail, one edge after another."""


def restate(record: Any, split: str | None) -> Record:
    """Raises ValueError with the cause."""
    if not isinstance(record, dict) or not {"subgraph", "graph"} & set(record):
        raise ValueError(
            "this is no record of NSM or GraftNet (id, question, entities, answers, subgraph), or of RoG "
            "(id, question, q_entity, a_entity, graph). A file of questions alone goes to --questions"
        )
    if type(record.get("id")) not in (str, int):
        raise ValueError("`id` must be a text or a whole number")
    if problem := question_problem(record.get("question")):
        raise ValueError(problem)
    id_, text = valid(str(record["id"])), record["question"].strip()
    own = _own(record, id_, split)
    if "subgraph" not in record:
        answers = _list(record, "answer" if "answer" in record and "a_entity" not in record else "a_entity")
        edges = flat_edges(record["graph"], "graph")
        return Record(id_, text, own, _list(record, "q_entity"), answers, [], edges)
    if not isinstance(subgraph := record["subgraph"], dict) or "tuples" not in subgraph:
        raise ValueError("`subgraph` must be an object with `tuples` and `entities`")
    return Record(
        id_,
        text,
        own,
        topics=_texts(_list(record, "entities")),
        answers=list(map(_answer, _list(record, "answers"))),
        nodes=_texts(_list(subgraph, "entities")) if "entities" in subgraph else [],
        edges=_texts(flat_edges(subgraph["tuples"], "tuples")),
    )


def _own(record: dict[str, Any], id_: str, split: str | None) -> Own:
    if (field := record.get(OWN)) is not None:
        try:
            own = Own.model_validate_json(field) if isinstance(field, str) else Own.model_validate(field)
        except ValidationError as error:
            raise ValueError(f"the field `{OWN}` is not as `numkb export` writes it. Remove it") from error
    else:
        extra = {name: value for name, value in record.items() if name not in _READ | _UNUSED}
        kind, stated = (None if record.get(name) is None else valid(str(record[name])) for name in ("kind", "split"))
        own = Own(kind=kind, split=stated, extra=json.dumps(extra, default=str) if extra else None)
    own.split = split or stated_split(own.split) or hashed_split(id_)
    return own


def _list(record: dict[str, Any], name: str) -> list[Any]:
    """A lone item stands for a list of one."""
    if name not in record:
        raise ValueError(f"`{name}` is missing; write an empty list if there are none")
    value = record[name]
    return [] if value is None else value if isinstance(value, list) else [value]


def flat_edges(edges: Any, name: str) -> list[Any] | pa.Array:
    if edges is None or (isinstance(edges, list | pa.Array) and not len(edges)):
        return []
    if isinstance(edges, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        if pc.list_value_length(edges).unique().to_pylist() == [3]:
            return edges.flatten()
    elif isinstance(edges, list) and set(map(type, edges)) == {list} and set(map(len, edges)) == {3}:
        return list(chain.from_iterable(edges))
    raise ValueError(f"`{name}` must be a list of [head, relation, tail]")


def _texts(items: Any) -> Any:
    """GraftNet writes each node and relation as an object, and looks it up by its `text`."""
    if not (isinstance(items, list) and items and isinstance(items[0], dict)):
        return items
    try:
        return list(map(itemgetter("text"), items))
    except (KeyError, TypeError) as error:
        raise ValueError("where nodes and relations are objects, each needs a `text`") from error


def _answer(answer: Any) -> Any:
    if not isinstance(answer, dict):
        return answer
    return answer["kb_id"] if isinstance(answer.get("kb_id"), str) else answer.get("text")
