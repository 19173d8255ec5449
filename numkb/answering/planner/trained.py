"""A trained planner at work."""

from collections.abc import Iterator, Mapping, Sequence

from numkb.answering.planner.cutoffs import load_cutoffs
from numkb.answering.planner.decision import Verdict, verdict_on
from numkb.answering.planner.environment import Workbench
from numkb.answering.planner.reading import Read
from numkb.answering.planner.relation_classifier import Hunch
from numkb.answering.planner.search import Searcher
from numkb.engine import checkpoints
from numkb.kb.embedder import Embedder
from numkb.kb.queries.language import Op
from numkb.models.planner import Planner
from numkb.storage.manifest import Version

CHUNK = 512


class Trained:
    def __init__(self, model: Planner, bench: Workbench, hunch: Hunch | None = None) -> None:
        self.searcher, self.bench, self.hunch = Searcher(model, bench), bench, hunch

    @classmethod
    def load(cls, version: Version, inputs: Mapping[str, Version], embedder: Embedder) -> "Trained":
        bench = Workbench(inputs, embedder, load_cutoffs(version.path))
        return cls(checkpoints.load(version, embedder.device), bench, Hunch.load(version.path))

    def verdict(self, question: Read) -> Verdict:
        """Where the question names what the KB lacks, a program that uses no entity would answer another question."""
        programs = self.searcher.search(question)
        if question.strangers:
            programs = [each for each in programs if any(op == Op.ENTITY for op, _ in each.state.program)]
        return verdict_on(self.hunch.added(programs, question, self.bench) if self.hunch else programs, self.bench)

    def verdicts(self, questions: Sequence[str], topics: Sequence[Sequence[int]]) -> Iterator[Verdict]:
        """For many questions, whose new words are embedded together."""
        for start in range(0, len(questions), CHUNK):
            chunk = list(map(self.bench.read, questions[start : start + CHUNK], topics[start : start + CHUNK]))
            self.bench.vectors_of([token for question in chunk for token in question.tokens])
            yield from map(self.verdict, chunk)
