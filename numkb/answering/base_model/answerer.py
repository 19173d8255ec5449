"""Answers with the base model, on any version of `normalise`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from numkb.answering.base import Answerer, evidence_of
from numkb.answering.base_model.decision import decide
from numkb.answering.base_model.explanation import explained
from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.reading import MOST_WORDS, Reader
from numkb.answering.base_model.results import Result, result_of
from numkb.answering.base_model.search import Candidate
from numkb.answering.reply import SHOWN, Answer, QueryReply
from numkb.kb.relational.database import Database
from numkb.kb.relational.language import Column
from numkb.kb.relational.mentions import Mention
from numkb.kb.relational.rdf_graph import Vocabulary
from numkb.kb.relational.sparql import sparql_of
from numkb.text.formatting import show_unit
from numkb.text.words import words_of

READINGS = 3
_YES_OR_NO = re.compile(r"\W*(?:is|are|was|were|does|do(?! you)|did|has|have)\b", re.I)


class BaseModelAnswerer(Answerer):
    needs_topics = False

    def __init__(self, database: Database, parser: Parser) -> None:
        self._database, self._parser = database, parser
        self.version, self.catalogue = "base", database.catalogue
        self._reader, self._vocabulary = Reader(database), Vocabulary(database.catalogue, database.text_properties)

    def predict(self, questions: Sequence[str], topics: Sequence[Sequence[int]]) -> Iterator[dict[str, Any]]:
        for question in questions:
            reply = self._reply(question, [])
            fields = {name: value for name, value in reply.as_json().items() if name in QueryReply.PREDICTED}
            yield {"answers": [each.iri for each in reply]} | fields

    def _reply(self, question: str, topics: list[int]) -> QueryReply:
        if len(words_of(question)) > MOST_WORDS:
            return QueryReply(reason=f"the question has more than {MOST_WORDS} words")
        if _YES_OR_NO.match(question):
            return QueryReply(reason="questions that ask for yes or no are not supported")
        if not (parsed := self._parser(self._reader, question)):
            return QueryReply(reason="no query over this KB fits the question")
        config = self._parser.config
        decision = decide(parsed, config.ranking)
        best, confidence = decision.candidates[0], decision.confidence(config.calibration)
        results = [result_of(self._database, each.query, each.solutions) for each in decision.candidates[:READINGS]]
        reason = _doubt(decision.unused, results[0], confidence >= config.threshold)
        reply = QueryReply(() if reason else self._answers(best, results[0], confidence), reason)
        reply.readings = [self._reading(*each) for each in zip(decision.candidates, results, strict=False)]
        reply.confidence, reply.unused = confidence, decision.unused
        reply.notes = ["The base model finds topics in the question, so those given were not used."] * bool(topics)
        if reason:
            reply.guess = reply.readings[0]
            return reply
        reply.values, reply.unit, reply.texts = results[0].values, results[0].unit, results[0].texts
        reply.rows, reply.columns = results[0].rows, results[0].columns
        reply.program, reply.sparql = reply.readings[0]["program"], reply.readings[0]["sparql"]
        reply.notes += self._remarks(best)
        return reply

    def _reading(self, candidate: Candidate, result: Result) -> dict[str, Any]:
        return asdict(result) | {
            "program": explained(self._database, candidate.query),
            "sparql": sparql_of(self._database, self._vocabulary, candidate.query, bool(result.answers)),
        }

    def _answers(self, candidate: Candidate, result: Result, confidence: float) -> list[Answer]:
        """The first few have the value by which they were ranked or compared."""
        query, ids = candidate.query, self.catalogue.ids(result.answers).tolist()
        deciding = [*([query.order.term] if query.order else []), *(each.term for each in query.conditions)]
        own = [each.column for each in deciding if each.kind in ("number", "date") and not each.aggregate]
        attribute = next((each.property for each in own if each.owner == query.root), None)
        evidence = {} if attribute is None else evidence_of(self.catalogue, ids[:SHOWN], attribute)
        names = self._database.entities["name"].gather(ids)
        return [
            Answer(iri, name, confidence, name, evidence.get(id_))
            for iri, name, id_ in zip(result.answers, names, ids, strict=True)
        ]

    def _remarks(self, candidate: Candidate) -> Iterator[str]:
        """On each value that is not quite the question's."""
        database, column = self._database, None
        for action in candidate.actions:
            column = action if isinstance(action, Column) else column
            if isinstance(action, Mention) and action.how == "near":
                yield f'"{action.texts[0]}" is the nearest that the KB has to what the question says.'
            if isinstance(action, Mention) and action.quantity and column and column.kind == "number":
                bound = database.bound(action.quantity, column)
                if bound and bound.assumed:
                    yield f"The KB gives no unit for {database.name(column)}, so {show_unit(bound.assumed)} is assumed."


def _doubt(unused: Sequence[str], result: Result, is_confident: bool) -> str | None:
    if unused:
        return "the best reading does not account for " + " or ".join(f'"{each}"' for each in unused)
    if result == Result():
        return "nothing in the KB fits the best reading"
    return None if is_confident else "no reading is likely enough"
