"""Answers with the base model, on any version of `normalise`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from numkb.answering.base import Answerer, Focus, Request
from numkb.answering.base_model.decision import Decision, decide
from numkb.answering.base_model.grammar import Invalid, query_of
from numkb.answering.base_model.notation import Notation
from numkb.answering.base_model.parser import Parsed, Parser
from numkb.answering.base_model.reading import MOST_WORDS, Reader, Reading
from numkb.answering.base_model.replies.evidence import add_evidence, add_topics
from numkb.answering.base_model.replies.explanation import explained, remarks
from numkb.answering.base_model.replies.focus import focus_of
from numkb.answering.base_model.results import result_of
from numkb.answering.base_model.search import Candidate, Decoded, executed
from numkb.answering.metrics import has_answer
from numkb.answering.reply import Reply
from numkb.errors import NumkbError
from numkb.kb.relational.executor import TooManyRows
from numkb.kb.relational.language import Column
from numkb.kb.relational.major import MAJOR
from numkb.kb.relational.mentions import Mention
from numkb.kb.relational.rdf_graph import Vocabulary
from numkb.kb.relational.sparql import sparql_of
from numkb.text.words import words_of

READINGS = 3
_OF_A_READING = ("answers", "values", "unit", "texts", "boolean", "rows", "columns", "sparql")
Fields = dict[str, Any]
Best = tuple[Reading, Candidate]


class BaseModelAnswerer(Answerer):
    needs_topics = False
    takes_queries = True

    def __init__(self, reader: Reader, parser: Parser, version: str = "base") -> None:
        self.reader, self._parser, self._database = reader, parser, reader.database
        self.version, self.catalogue = version, reader.database.catalogue
        self._vocabulary = Vocabulary(self.catalogue, reader.database.text_properties)
        self._notation = Notation(reader.database)

    def focus(self, request: Request, most: int) -> Focus:
        if parsed := self._parser.or_none(self.reader, request.text, request.topics):
            reading, candidates = parsed.reading, self._decision(request, parsed).candidates
        else:
            reading, candidates = self.reader.read(request.text, request.topics), []
        if request.query and (chosen := self._chosen(request, request.query, [])[1]):
            reading, candidates = chosen[0], [chosen[1]]
        focus = focus_of(self._database, reading, candidates, most)
        return focus._replace(topics=request.topics or focus.topics)

    def _predictions(self, requests: Sequence[Request]) -> Iterator[dict[str, Any]]:
        return (self._answer(each)[0] for each in requests)

    def _answer(self, request: Request) -> tuple[Fields, Best | None]:
        """What `predict` gives, and the best reading."""
        fields = {name: value for name, value in Reply().as_json().items() if name in Reply.PREDICTED}
        if len(words_of(request.text)) > MOST_WORDS:
            return fields | {"confidence": 0.0, "reason": f"the question has more than {MOST_WORDS} words"}, None
        decided, best = self._decided(request)
        if request.query:
            decided, best = self._chosen(request, request.query, decided["readings"])
        fields |= decided
        if best:
            first = fields["readings"][0]
            fields |= {"guess": first} if fields["reason"] else {name: first[name] for name in _OF_A_READING}
        return fields, best

    def _decided(self, request: Request) -> tuple[Fields, Best | None]:
        try:
            parsed = self._parser(self.reader, request.text, request.topics)
        except TooManyRows as error:
            return _declined(f"the likeliest reading is past the limit: {error}")
        if not parsed:
            return _declined("no query over this KB fits the question")
        config, decision = self._parser.config, self._decision(request, parsed)
        readings = [self._reading(parsed.reading, each) for each in decision.candidates[:READINGS]]
        confidence = decision.confidence(config.calibration)
        reason = decision.doubt or (None if confidence >= config.threshold else "no reading is likely enough")
        fields = {"confidence": confidence, "reason": reason, "unused": decision.unused, "readings": readings}
        return fields, (parsed.reading, decision.candidates[0])

    def _decision(self, request: Request, parsed: Parsed) -> Decision:
        """Among the queries that heed the profile's words, if any does."""
        heeding = [each for each in parsed.candidates if not self._unheeded(request, each)]
        decision = decide(replace(parsed, candidates=heeding or parsed.candidates), self._parser.config.ranking)
        unused = [request.as_said(each) for each in decision.unused if not _is_explained(request, each)]
        return replace(
            decision, unused=list(dict.fromkeys([*unused, *self._unheeded(request, decision.candidates[0])]))
        )

    def _unheeded(self, request: Request, candidate: Candidate) -> list[str]:
        """The profile's words whose property the query does not use."""
        used = {self._database.name(each) for each in candidate.actions if isinstance(each, Column)}
        return [
            each.said for each in request.replacements if each.meaning.is_property and each.meaning.name not in used
        ]

    def _chosen(self, request: Request, query: str, others: list[Fields]) -> tuple[Fields, Best | None]:
        """The user's reading comes before the model's. One that was saved for an older KB may no longer be read."""
        try:
            reading, actions = self._notation.read(self.reader, request.text, request.topics, query)
            found = executed(self._database, [Decoded(0.0, query_of(self._database, reading, actions), actions)])
        except (Invalid, TooManyRows) as error:
            cause = str(error) or "its parts are in an order that no query has"
            if not request.is_corrected:
                raise NumkbError(f"The query cannot be read: {cause}.") from None
            return _declined(f"its saved correction cannot be read: {cause}", others)
        first = self._reading(reading, found[0])
        rest = [each for each in others if each["query"] != first["query"]]
        reason = None if has_answer(first) else "nothing in the KB fits this reading"
        return {"confidence": 1.0, "reason": reason, "readings": [first, *rest][:READINGS]}, (reading, found[0])

    def _reading(self, reading: Reading, candidate: Candidate) -> Fields:
        result = result_of(self._database, candidate.query, candidate.found)
        return vars(result) | {
            "program": explained(self._database, candidate.query),
            "query": self._notation.text(reading, candidate.actions),
            "sparql": sparql_of(self._database, self._vocabulary, candidate.query, bool(result.answers)),
        }

    def _reply(self, request: Request) -> Reply:
        (fields, best), reply = self._answer(request), Reply()
        answers = fields.pop("answers")
        vars(reply).update(fields, values=tuple(fields["values"]))
        if best:
            add_topics(reply, self._database, *best)
            if any(isinstance(each, Mention) and each.texts == (MAJOR,) for each in best[1].actions):
                majors = self.reader.cutoffs.found(request.text)
                reply.notes += [f'"{each.said}" is read as "{each.meant}".' for each in majors]
        if best and not reply.reason:
            reply.program = reply.readings[0]["program"]
            reply.notes += remarks(self._database, best[1].actions)
            add_evidence(reply, self._database, answers, best[1])
            reply.note_in_asked_unit(request.text)
            used = {id_ for each in best[1].actions if isinstance(each, Mention) for id_ in each.entities}
            unused = [self.catalogue.name(id_) for id_ in request.topics if id_ not in used]
            reply.notes += [f"The topic {name} was not used." for name in unused]
        return reply


def _declined(reason: str, readings: Sequence[Fields] = ()) -> tuple[Fields, None]:
    return {"confidence": 0.0, "reason": reason, "readings": list(readings)}, None


def _is_explained(request: Request, words: str) -> bool:
    """The model may doubt a property's own name, but the profile has said that it is meant."""
    return any(each.meaning.is_property and words.lower() == each.meaning.name.lower() for each in request.replacements)
