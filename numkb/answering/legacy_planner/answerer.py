"""Answers with the planner."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from numkb.answering.base import Answerer, Focus, Request, evidence_of
from numkb.answering.legacy_planner.decision import Decision
from numkb.answering.legacy_planner.explanation import failure_reason, measure_name, measured_by, remarks, told, trail
from numkb.answering.legacy_planner.programs.executor import State
from numkb.answering.legacy_planner.programs.language import Op
from numkb.answering.legacy_planner.programs.schema_index import ANY
from numkb.answering.legacy_planner.programs.sets import TALLY, Measure
from numkb.answering.legacy_planner.reading import LinkedQuestion
from numkb.answering.legacy_planner.trained import TrainedPlanner
from numkb.answering.reply import DETAILED, RUNNERS_UP, Answer, Evidence, Reply, Topic
from numkb.kb.embedder import Embedder
from numkb.storage.arrays import Array
from numkb.storage.manifest import Version
from numkb.storage.store import Store


class PlanningAnswerer(Answerer):
    needs_topics = False

    def __init__(self, store: Store, version: Version, device: str = "auto") -> None:
        inputs = store.lineage(version)
        embedder = Embedder.behind(inputs, store, device)
        self._planner = TrainedPlanner.load(version, inputs, embedder)
        self._schema = self._planner.env.schema
        self.version, self.catalogue = version.manifest.version, self._schema.catalogue

    def _predictions(self, requests: Sequence[Request]) -> Iterator[dict[str, Any]]:
        questions, topics = [each.text for each in requests], [each.topics for each in requests]
        for decision in self._planner.decisions(questions, topics):
            answers = self.catalogue.entities(decision.entities)["iri"].to_list()
            numeric = {"values": list(decision.values), "texts": self._codes_in(decision)}
            yield {"answers": answers} | {name: items for name, items in numeric.items() if items}

    def focus(self, request: Request, most: int) -> Focus:
        return Focus(request.topics or self.catalogue.ids([each.iri for each in self._reply(request).topics]).tolist())

    def _codes_in(self, decision: Decision) -> list[str]:
        """If its values are codes, each as the dump has it."""
        measure = decision.program.state.top.measure if decision.program and decision.values else None
        if measure is None or measure.attribute not in self.catalogue.codes.ids:
            return []
        held = self.catalogue.values_of(measure.holders.tolist(), measure.attribute).filter("counted")
        literals = dict(held.select("entity", "literal").rows())
        return [literals[holder].strip() for holder in measure.holders.tolist()]

    def _reply(self, request: Request) -> Reply:
        read = self._planner.env.read(request.text, request.topics)
        decision = self._planner.decision(read)
        unknown = read.unknown_names and f"the KB has nothing named {' or '.join(read.unknown_names)}"
        reply = Reply(reason=(unknown or failure_reason(self._schema, decision.program)) if decision.abstains else None)
        if decision.program is None:
            return reply
        end = decision.program.state
        reply.program, (reply.topics, notes) = told(self._schema, end), self._topics(read, end)
        reply.notes = notes + remarks(self._schema, end)
        if not decision.abstains:
            self._fill(reply, decision, end)
            reply.notes += [f"This was passed over: {unknown}."] * bool(unknown)
        reply.note_in_asked_unit(request.text)
        return reply

    def _fill(self, reply: Reply, decision: Decision, end: State) -> None:
        measuring = [
            (state, things.measure) for state in end.history if (things := measured_by(state)) and things.measure
        ]
        nodes, beliefs = decision.entities, decision.beliefs
        if decision.values:
            nodes = end.top.measure.holders if end.top.measure else end.top.nodes
            beliefs = np.full(len(nodes), decision.probability)
        trails = [trail(self._schema, end.top, node) for node in nodes[:DETAILED].tolist()]
        evidence: list[Evidence | None] = [None] * len(trails)
        if measuring:
            state, measure = measuring[-1]
            chosen = measure.holders if state is end else state.top.nodes
            holders = [
                next((node for node in way if node in chosen), int(chosen[0]) if len(chosen) == 1 else ANY)
                for way, _ in trails
            ]
            ranking = next(((state, measure) for state, measure in reversed(measuring) if state is not end), None)
            found = self._evidence(measure, holders)
            evidence = [found.get(holder) for holder in holders]
            if ranking:
                near = _near_misses(*ranking).tolist()
                found = self._evidence(ranking[1], near)
                reply.runners_up = [found[node] for node in near]
        rest = len(nodes) - len(trails)
        details = zip([text for _, text in trails] + [""] * rest, evidence + [None] * rest, strict=True)
        rows = self.catalogue.entities(nodes).select("iri", "name").iter_rows()
        answers = [
            Answer(iri, name, belief, path, held)
            for (iri, name), belief, (path, held) in zip(rows, beliefs.tolist(), details, strict=True)
        ]
        if decision.values:
            reply.values, reply.texts, reply.basis = decision.values, self._codes_in(decision), answers
            reply.unit = evidence[0].unit if end.top.measure and evidence[0] else None
        else:
            reply.extend(answers)

    def _evidence(self, measure: Measure, nodes: Sequence[int]) -> dict[int, Evidence]:
        if measure.attribute != TALLY:
            return evidence_of(self.catalogue, nodes, measure.attribute)
        counted = "" if measure.counted == ANY else self._schema.kind_iris[measure.counted]
        rows = np.isin(measure.holders, nodes)
        return {
            node: Evidence(
                self.catalogue.name(node), measure_name(self._schema, measure), counted, count, None, None, None, 1
            )
            for node, count in zip(measure.holders[rows].tolist(), measure.values[rows].tolist(), strict=True)
        }

    def _topics(self, read: LinkedQuestion, end: State) -> tuple[list[Topic], list[str]]:
        """And a note wherever the words could have meant something else."""
        topics, notes = [], []
        for mention in (read.mentions[argument] for op, argument in end.program if op == Op.ENTITY):
            words, others = read.text_of(mention), [each for each in mention.namesakes if each not in mention.entities]
            namesakes = tuple(self.catalogue.entities(others)["iri"]) if others else ()
            own = [
                Topic(words, iri, name, namesakes) for _, iri, name in self.catalogue.entities(mention.entities).rows()
            ]
            topics += own
            if not mention.given and (namesakes or len(own) > 1 or mention.match != "whole"):
                note = f'"{words}" is taken as {" and ".join(f"{each.name} <{each.iri}>" for each in own[:4])}.'
                more = " and others" * (len(namesakes) > 3)
                note += f" It may also be {', '.join(f'<{iri}>' for iri in namesakes[:3])}{more}." * bool(namesakes)
                notes.append(note + " Give a topic to choose." * (bool(namesakes) or len(own) > 1))
        return topics, notes


def _near_misses(state: State, measure: Measure) -> Array:
    """Those that were not chosen, and whose values come nearest to those that were."""
    chosen = np.isin(measure.holders, state.top.nodes)
    if not chosen.any():
        return measure.holders[:0]
    values, rest = measure.values[chosen], np.flatnonzero(~chosen)
    distance = np.maximum(values.min() - measure.values[rest], measure.values[rest] - values.max())
    missed: Array = measure.holders[rest[np.argsort(distance, kind="stable")[:RUNNERS_UP]]]
    return missed
