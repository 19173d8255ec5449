"""A trained planner at work."""

from collections.abc import Iterator, Mapping, Sequence

from safetensors.torch import load_file

from numkb.answering.legacy_planner.cutoffs import load_cutoffs
from numkb.answering.legacy_planner.decision import Decision, decide
from numkb.answering.legacy_planner.environment import Environment
from numkb.answering.legacy_planner.network import Planner
from numkb.answering.legacy_planner.programs.language import Op
from numkb.answering.legacy_planner.reading import LinkedQuestion
from numkb.answering.legacy_planner.relation_classifier import RelationClassifier
from numkb.answering.legacy_planner.search import BeamSearch
from numkb.kb.embedder import Embedder
from numkb.models.device import pick_device, seeded
from numkb.storage.files import read_json
from numkb.storage.manifest import Version

CHUNK = 512


class TrainedPlanner:
    def __init__(self, model: Planner, env: Environment, classifier: RelationClassifier | None = None) -> None:
        self.searcher, self.env, self.classifier = BeamSearch(model, env), env, classifier

    @classmethod
    def load(cls, version: Version, inputs: Mapping[str, Version], embedder: Embedder) -> "TrainedPlanner":
        env = Environment(inputs, embedder, load_cutoffs(version.path))
        arguments = read_json(version / "config.json")["arguments"]
        with seeded(0):
            model = Planner(**{name: value for name, value in arguments.items() if name != "dropout"})
        model.load_state_dict(load_file(version / "model.safetensors"))
        return cls(model.to(pick_device(embedder.device)), env, RelationClassifier.load(version.path))

    def decision(self, question: LinkedQuestion) -> Decision:
        """Where the question names what the KB lacks, a program that uses no entity would answer another question."""
        programs = self.searcher.search(question)
        if question.unknown_names:
            programs = [each for each in programs if any(op == Op.ENTITY for op, _ in each.state.program)]
        return decide(self.classifier.added(programs, question, self.env) if self.classifier else programs, self.env)

    def decisions(self, questions: Sequence[str], topics: Sequence[Sequence[int]]) -> Iterator[Decision]:
        """For many questions, whose new words are embedded together."""
        for start in range(0, len(questions), CHUNK):
            chunk = list(map(self.env.read, questions[start : start + CHUNK], topics[start : start + CHUNK]))
            self.env.words.of([token for question in chunk for token in question.tokens])
            yield from map(self.decision, chunk)
