"""Restates the records of WebQSP, CWQ, QALD, GrailQA, KQA Pro and LC-QuAD in numkb's own fields."""

import math
import re
from collections.abc import Iterable
from typing import Any

from numkb.io.questions.sparql import ordering, resources
from numkb.io.rdf import FREEBASE, MID, canonical

Record = dict[str, Any]

_TOLD_BY = [
    ({"Parses"}, "WebQSP"),
    ({"ID", "sparql"}, "CWQ"),
    ({"uid", "sparql_wikidata"}, "LC-QuAD"),
    ({"_id", "sparql_query"}, "LC-QuAD"),
]
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def as_record(record: Any, number: int, split: str | None, gold: bool) -> Any:
    """Told by content. Any other record is returned as it is. Without `gold`, or in test, it may lack answers.

    `number` is its place in its file.
    """
    name = _format(record)
    try:
        if name == "WebQSP":
            return _webqsp(record)
        if name == "CWQ":
            return _cwq(record, gold and split != "test")
        if name == "GrailQA":
            return _grailqa(record)
        if name == "KQA Pro":
            return _kqa_pro(record, f"{split}-{number}" if split and gold else number)
        if name == "LC-QuAD":
            return _lc_quad(record, gold and split != "test")
        return _qald(record, split, gold) if name else record
    except (AttributeError, TypeError) as error:
        raise ValueError(f"this looks like a question of {name}, but is not laid out as {name}'s are") from error


def lacks_dev(record: Any) -> bool:
    """Whether the record is of a set that is published as train and test only."""
    return _format(record) in ("WebQSP", "QALD", "LC-QuAD")


def _format(record: Any) -> str | None:
    if not isinstance(record, dict):
        return None
    if name := next((name for fields, name in _TOLD_BY if record.keys() >= fields), None):
        return name
    if "id" not in record and record.keys() >= {"qid", "question"}:
        return "GrailQA"
    if "id" not in record and "question" in record and record.keys() & {"choices", "program"}:
        return "KQA Pro"
    texts = record.get("question")
    return "QALD" if isinstance(texts, list) and any(isinstance(each, dict) for each in texts) else None


def _answers(entities: Iterable[str], literals: Iterable[str]) -> Record:
    """A literal is a number in `values`; a date or a text, which no model can give, is only kept."""
    texts = list(dict.fromkeys(literals))
    numbers = {text: float(text) for text in texts if _NUMBER.fullmatch(text.strip()) and math.isfinite(float(text))}
    others = [text for text in texts if text not in numbers]
    answers = {"answers": [canonical(each) for each in entities], "values": list(numbers.values())}
    return answers | ({"literal_answers": others} if others else {})


def _freebase_answers(texts: list[str]) -> Record:
    entities = dict.fromkeys(text for text in texts if canonical(text).startswith(FREEBASE))
    return _answers(entities, [text for text in texts if text not in entities])


def _webqsp(record: Record) -> Record:
    """Topics and answers are united over all parses."""
    parses = record["Parses"]
    order = next((parse["Order"] for parse in parses if parse.get("Order")), None)
    restated = {
        "id": record["QuestionId"],
        "question": record["RawQuestion"],
        "topic_entities": [canonical(parse["TopicEntityMid"]) for parse in parses if parse.get("TopicEntityMid")],
        **_freebase_answers([answer["AnswerArgument"] for parse in parses for answer in parse.get("Answers") or []]),
        "kind": "ordinal" if order else "plain",
    }
    if order and order.get("NodePredicate"):
        restated["ordinal_relation"] = FREEBASE + order["NodePredicate"]
    if order:
        restated["ordinal_direction"] = "max" if order.get("SortOrder") == "Descending" else "min"
    return restated


def _cwq(record: Record, needs_answers: bool) -> Record:
    """The topics are all MIDs in the SPARQL. The superlatives are `ordinal`; others that sort on the way, `sorted`."""
    answers = record.get("answers", record.get("answer"))
    if answers is None and needs_answers:
        raise ValueError("this question of CWQ has no `answers`. Use a copy of the file that has them")
    if isinstance(answers, dict) and isinstance(answers.get("answer_id"), list):  # As `datasets` saves it.
        answers = answers["answer_id"]
    listed = answers if isinstance(answers, list) else [answers]
    texts = [each.get("answer_id") or each.get("answer") if isinstance(each, dict) else each for each in listed]
    type_, order = record.get("compositionality_type"), ordering(record["sparql"])
    kinds = {"superlative": "ordinal", "comparative": "comparative"}
    return {
        "id": record["ID"],
        "question": record["question"],
        "topic_entities": [canonical(mid) for mid in re.findall(rf"\bns[:/]({MID})", record["sparql"])],
        **({} if answers is None else _freebase_answers([text for text in texts if text])),
        "kind": kinds.get(str(type_), "sorted" if order else "plain"),
        **order,
        "compositionality_type": type_,
    }


def _grailqa(record: Record) -> Record:
    """Its public test file has only ids and questions."""
    nodes, function = (record.get("graph_query") or {}).get("nodes") or [], record.get("function")
    kinds = {"argmax": "ordinal", "argmin": "ordinal", "count": "count", "none": "plain"}
    restated = {
        "id": record["qid"],
        "question": record["question"],
        "topic_entities": [canonical(node["id"]) for node in nodes if node["node_type"] == "entity"],
        "kind": function and kinds.get(function, "comparative"),
    }
    if record.get("answer") is not None:
        restated |= _freebase_answers([str(each["answer_argument"]) for each in record["answer"]])
    return restated | {name: record[name] for name in ("level", "s_expression") if name in record}


def _kqa_pro(record: Record, id_: str | int) -> Record:
    """It has no ids, and its topics and answers are names. The kind is the last function of the program."""
    program, answer = record.get("program") or [{}], record.get("answer")
    restated = {"id": id_, "question": record["question"], "kind": program[-1].get("function")}
    if answer in ("yes", "no"):
        restated |= _answers([], []) | {"boolean": answer == "yes"}
    elif answer is not None:
        restated |= _answers([], [str(answer)])
    return restated | {name: record[name] for name in ("choices",) if name in record}


def _lc_quad(record: Record, needs_answers: bool) -> Record:
    """Version 1 or 2. Where a question of version 2 is missing, its paraphrase or its template's text stands in."""
    answers = record.get("answers") or record.get("answer") or None
    if answers is None and needs_answers:
        raise ValueError("LC-QuAD is published without answers. Run its query on your KB, and add the `answers`")
    texts = [record.get(name) for name in ("corrected_question", "question", "paraphrased_question", "NNQT_question")]
    text = next((each for each in texts if isinstance(each, str) and len(each.strip()) > len("n/a")), "")
    sparql = record.get("sparql_wikidata") or record["sparql_query"]
    order = ordering(sparql)
    restated = {
        "id": record["uid" if "uid" in record else "_id"],
        "question": re.sub("[{}<>]", "", text),
        "topic_entities": resources(sparql),
        "kind": "ordinal" if order else "plain",
    }
    if answers is not None:
        listed = [str(each) for each in (answers if isinstance(answers, list) else [answers])]
        iris = [each for each in listed if "://" in each]
        restated |= _answers(iris, [each for each in listed if "://" not in each])
    return restated | order


def _qald(record: Record, split: str | None, gold: bool) -> Record:
    """Each split numbers its questions anew, so an id gains its split where that is known: `train-1`."""
    query = record.get("query") or {}
    sparql = query if isinstance(query, str) else query.get("sparql") or ""
    asked = {
        "id": f"{split}-{record['id']}" if split and gold else record["id"],
        "question": _english(record["question"]),
        "topic_entities": record.get("topic_entities") or resources(sparql),
    }
    if not gold or (split == "test" and record.get("answers") is None):
        return asked
    answers, order = _qald_answers(record["answers"]), ordering(sparql)
    kept = {name: record[name] for name in ("split", "answertype") if name in record}
    return asked | answers | {"kind": _qald_kind(answers, sparql, bool(order))} | order | kept


def _english(versions: list[Record]) -> Any:
    for version in versions:
        if re.match(r"en\b", str(version.get("language")).strip(), re.I) and version.get("string"):
            return version["string"]
    raise ValueError('it has no English text. Add one with `"language": "en"`')


def _qald_answers(given: Record | list[Record]) -> Record:
    """They are one or more results in SPARQL's JSON format."""
    results = [given] if isinstance(given, dict) else given
    rows = [row for result in results for row in (result.get("results") or {}).get("bindings") or []]
    terms = [term for row in rows for term in row.values()]
    iris = [str(term["value"]) for term in terms if term.get("type") == "uri"]
    literals = [str(term["value"]) for term in terms if term.get("type") != "uri"]
    truths = [str(result["boolean"]).lower() == "true" for result in results if result.get("boolean") is not None]
    return _answers(iris, literals) | ({"boolean": truths[0]} if truths else {})


def _qald_kind(answers: Record, sparql: str, sorts: bool) -> str:
    if "boolean" in answers:
        return "boolean"
    if not answers["answers"] and (answers["values"] or "literal_answers" in answers):
        return "count" if re.search(r"\bCOUNT\s*\(", sparql.partition("{")[0], re.I) else "value"
    return "ordinal" if sorts else "plain"
