"""Restates the records of WebQSP and CWQ in numkb's own fields."""

import re
from typing import Any

from numkb.tasks.rdf import canonical


def as_record(record: Any) -> Any:
    """Told by content. Any other record is returned as it is."""
    if isinstance(record, dict) and "Parses" in record:
        return _webqsp(record)
    if isinstance(record, dict) and "ID" in record and "sparql" in record:
        return _cwq(record)
    return record


def _webqsp(record: dict[str, Any]) -> dict[str, Any]:
    """Topics and answers are united over all parses."""
    parses = record["Parses"]
    answers = [answer for parse in parses for answer in parse.get("Answers") or []]
    return {
        "id": record["QuestionId"],
        "question": record["RawQuestion"],
        "topic_entities": [canonical(parse["TopicEntityMid"]) for parse in parses if parse.get("TopicEntityMid")],
        "answers": [canonical(answer["AnswerArgument"]) for answer in answers],
        "kind": "ordinal" if any(parse.get("Order") for parse in parses) else "plain",
    }


def _cwq(record: dict[str, Any]) -> dict[str, Any]:
    """The topics are the MIDs in the SPARQL, and a question is ordinal if that sorts."""
    answers = record.get("answers") or record.get("answer") or []
    return {
        "id": record["ID"],
        "question": record["question"],
        "topic_entities": [canonical(mid) for mid in re.findall(r"\bns:([mg]\.[0-9a-z_]+)", record["sparql"])],
        "answers": [canonical(each["answer_id"] if isinstance(each, dict) else each) for each in answers],
        "kind": "ordinal" if re.search(r"\bORDER\s+BY\b", record["sparql"], re.I) else "plain",
        "compositionality_type": record.get("compositionality_type"),
    }
