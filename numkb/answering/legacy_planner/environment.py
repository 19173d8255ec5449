"""The planner's environment: the KB's linker, executor and valid actions, and the vectors of its words."""

from collections.abc import Collection, Mapping

from numkb.answering.legacy_planner.lexicon import Lexicon
from numkb.answering.legacy_planner.linker import Linker
from numkb.answering.legacy_planner.name_index import NameIndex
from numkb.answering.legacy_planner.programs.executor import Cutoffs, Executor
from numkb.answering.legacy_planner.programs.schema_index import SchemaIndex
from numkb.answering.legacy_planner.programs.valid_actions import ActionFinder
from numkb.answering.legacy_planner.reading import LinkedQuestion, read
from numkb.answering.legacy_planner.word_vectors import WordVectors
from numkb.kb.embedder import Embedder
from numkb.storage.manifest import Version


class Environment:
    def __init__(self, inputs: Mapping[str, Version], embedder: Embedder, cutoffs: Cutoffs | None = None) -> None:
        self.embedder, self.schema = embedder, SchemaIndex(inputs)
        self.lexicon, self.executor = Lexicon(self.schema), Executor(self.schema, cutoffs)
        self.action_finder = ActionFinder(self.executor.sets)
        names = NameIndex(inputs["names"].path)
        self.linker = Linker(names, self.schema, self.lexicon.ordinary_words())
        self.words = WordVectors(embedder)

    def read(self, text: str, topics: Collection[int] = ()) -> LinkedQuestion:
        return read(self.schema, self.linker, text, topics)
