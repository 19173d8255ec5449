"""Answers with the base model, on any version of `normalise`."""

from collections.abc import Iterator, Sequence
from typing import Any

from numkb.answering.base import Answerer
from numkb.answering.base_model.decision import decide
from numkb.answering.base_model.evidence import add_evidence
from numkb.answering.base_model.explanation import explained, remarks
from numkb.answering.base_model.notation import Notation
from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.reading import MOST_WORDS, Reader, Reading
from numkb.answering.base_model.results import result_of
from numkb.answering.base_model.search import Candidate
from numkb.answering.reply import Reply
from numkb.kb.relational.mentions import Mention
from numkb.kb.relational.rdf_graph import Vocabulary
from numkb.kb.relational.sparql import sparql_of
from numkb.text.words import words_of

READINGS = 3
_OF_A_READING = ("answers", "values", "unit", "texts", "boolean", "rows", "columns", "sparql")


class BaseModelAnswerer(Answerer):
    needs_topics = False

    def __init__(self, reader: Reader, parser: Parser, version: str = "base") -> None:
        self.reader, self._parser, self._database = reader, parser, reader.database
        self.version, self.catalogue = version, reader.database.catalogue
        self._vocabulary = Vocabulary(self.catalogue, reader.database.text_properties)
        self._notation = Notation(reader.database)

    def predict(self, questions: Sequence[str], topics: Sequence[Sequence[int]]) -> Iterator[dict[str, Any]]:
        for question, own in zip(questions, topics, strict=True):
            yield self._answer(question, own)[0]

    def _answer(self, question: str, topics: Sequence[int]) -> tuple[dict[str, Any], tuple[Reading, Candidate] | None]:
        """What `predict` gives, and the best reading."""
        fields = {name: value for name, value in Reply().as_json().items() if name in Reply.PREDICTED}
        if len(words_of(question)) > MOST_WORDS:
            return fields | {"confidence": 0.0, "reason": f"the question has more than {MOST_WORDS} words"}, None
        if not (parsed := self._parser(self.reader, question, topics)):
            return fields | {"confidence": 0.0, "reason": "no query over this KB fits the question"}, None
        config = self._parser.config
        decision = decide(parsed, config.ranking)
        readings = [self._reading(parsed.reading, each) for each in decision.candidates[:READINGS]]
        confidence = decision.confidence(config.calibration)
        reason = decision.doubt or (None if confidence >= config.threshold else "no reading is likely enough")
        fields |= {"confidence": confidence, "reason": reason, "unused": decision.unused, "readings": readings}
        fields |= {"guess": readings[0]} if reason else {name: readings[0][name] for name in _OF_A_READING}
        return fields, (parsed.reading, decision.candidates[0])

    def _reading(self, reading: Reading, candidate: Candidate) -> dict[str, Any]:
        result = result_of(self._database, candidate.query, candidate.found)
        return vars(result) | {
            "program": explained(self._database, candidate.query),
            "query": self._notation.text(reading, candidate.actions),
            "sparql": sparql_of(self._database, self._vocabulary, candidate.query, bool(result.answers)),
        }

    def _reply(self, question: str, topics: list[int]) -> Reply:
        (fields, best), reply = self._answer(question, topics), Reply()
        answers = fields.pop("answers")
        vars(reply).update(fields)
        if best and not reply.reason:
            reply.program, reply.notes = reply.readings[0]["program"], list(remarks(self._database, best[1].actions))
            add_evidence(reply, self._database, answers, *best)
            reply.note_in_asked_unit(question)
            used = {id_ for each in best[1].actions if isinstance(each, Mention) for id_ in each.entities}
            reply.notes += [f"The topic {self.catalogue.name(id_)} was not used." for id_ in topics if id_ not in used]
        return reply
