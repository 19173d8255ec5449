"""What every kind of model offers to `ask` and `predict`."""

from collections.abc import Iterator, Sequence
from typing import Any

from numkb.answering.reply import Evidence, Reply
from numkb.errors import NumkbError
from numkb.io.questions.files import question_problem
from numkb.kb.catalogue import Catalogue
from numkb.text.formatting import DATE, show_value


class Answerer:
    """A trained model with its KB. One thread may use it at a time."""

    version: str
    catalogue: Catalogue
    needs_topics: bool
    """Whether `predict` must be given them."""

    def ask(self, question: str, topics: Sequence[str] = ()) -> Reply:
        """A topic is an IRI or a name."""
        if problem := question_problem(question):
            raise NumkbError(f"{problem[0].upper()}{problem[1:]}.")
        return self._reply(
            question, list(dict.fromkeys(map(self._topic, [topics] if isinstance(topics, str) else topics)))
        )

    def predict(self, questions: Sequence[str], topics: Sequence[Sequence[int]]) -> Iterator[dict[str, Any]]:
        """For many questions whose topics are ids: each one's `answers`, its `values` if any, and codes' `texts`."""
        raise NotImplementedError

    def _reply(self, question: str, topics: list[int]) -> Reply:
        raise NotImplementedError

    def _topic(self, text: str) -> int:
        if (id_ := int(self.catalogue.ids([text])[0])) < 0:
            named = self.catalogue.named([text.strip()]).unique("id").sort("iri")
            if named.height > 1:
                raise NumkbError(
                    f"{named.height} entities are named {text}. Give one's IRI: {', '.join(named['iri'][:8])}"
                )
            if named.is_empty():
                example = self.catalogue.entities([0]).row(0)[1]
                raise NumkbError(
                    f"The topic {text} is not in the KB. Give an entity's name, or its IRI, like {example}"
                )
            id_ = named["id"][0]
        return id_


def evidence_of(catalogue: Catalogue, entities: Sequence[int], attribute: int) -> dict[int, Evidence]:
    """For each of the entities that has the attribute, the value that counts."""
    about, held = catalogue.attributes.row(attribute, named=True), catalogue.values_of(entities, attribute)
    counts = dict(held["entity"].value_counts().rows())
    return {
        row["entity"]: Evidence(
            catalogue.name(row["entity"]),
            about["name"],
            about["iri"],
            row["value"],
            about["unit"],
            row["literal"],
            None if row["as_of"] is None else show_value(row["as_of"], DATE),
            counts[row["entity"]],
        )
        for row in held.filter("counted").iter_rows(named=True)
    }
