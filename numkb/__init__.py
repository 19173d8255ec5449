"""numkb: from a knowledge base dump to a model that answers numeric questions.

The public API is `__all__`, `numkb.nn`, the flows, and the command line: see `docs/python.md`. All else is internal.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from numkb.errors import NumkbError

if TYPE_CHECKING:
    from numkb.answering.reply import Reply
    from numkb.answering.retrieval import Retrieval, Retrieved
    from numkb.config.settings import Settings
    from numkb.correlation.judge import Judgement

__all__ = ["CorrelationModel", "Model", "NumkbError", "Settings"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """`Settings` is imported on first use, so that the models can be imported with torch and numpy alone."""
        if name != "Settings":
            raise AttributeError(f"module 'numkb' has no attribute {name!r}")
        from numkb.config.settings import Settings

        return Settings

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


class Model:
    """A trained model with its KB: the last finished run's, unless `version` names another, an alias or `base`.

    `store` may also be the folder of an exported model. The `words` of `profile` count in place of the run's.
    """

    def __init__(
        self, store: str | Path = ".numkb", version: str | None = None, profile: str | Path | None = None
    ) -> None:
        from numkb.registry.loading import NamedModel
        from numkb.storage.store import Store

        self._named = NamedModel(Store(store), version or "", profile)
        self._retrieval: Retrieval | None = None
        self._version, self._answerer = self._named.ready()

    def ask(self, question: str, topics: Sequence[str] = (), query: str | None = None) -> "Reply":
        """The answers, best first. A topic is an IRI or a name; with none, it is found in the question.

        A `query`, such as that of another of the reply's readings, is answered in place of the model's own.
        """
        return self._answerer.ask(question, topics, query)

    def retrieve(
        self,
        question: str,
        topics: Sequence[str] = (),
        nodes: int | None = None,
        hops: int | None = None,
        attributes: int | None = None,
    ) -> "Retrieved":
        """The question's subgraph and ranked attributes. As a text, it is lines for a language model's prompt."""
        from numkb.answering import retrieval

        if not self._retrieval:
            self._retrieval = retrieval.Retrieval(self._named.store, self._named.inputs(self._version), self._answerer)
        return self._retrieval(question, topics, nodes=nodes, hops=hops, attributes=attributes)


class CorrelationModel:
    """The model of the last `numkb correlate run`, or else the shipped one, unless `version` names another."""

    def __init__(self, store: str | Path = ".numkb", version: str | None = None) -> None:
        from numkb.correlation.judge import Judge
        from numkb.storage.store import Store

        self._judge = Judge(Store(store), version or "")

    def judge(self, text: str) -> list["Judgement"]:
        """The judgement of the two numbers between `**`; or with no marks, one for each pair in a paragraph."""
        from numkb.correlation.pairing import checked_pairs

        return self._judge(checked_pairs(text))
