"""The commands that use a trained model: `ask` and `predict`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from numkb.cli.output import STORE, JsonOption, StoreOption, echo, echo_json
from numkb.errors import NumkbError, raise_all
from numkb.storage.store import Store

if TYPE_CHECKING:
    from numkb.answering.base import Answerer
    from numkb.io.questions.files import Question

ModelOption = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        show_default=False,
        help="An alias such as production, a version, STEP[@VERSION], or base, which needs no training.",
    ),
]
TopicOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="IRI",
        help="The entity that it is about, by IRI or name. Repeatable. [default: found in the question]",
    ),
]
ProfileOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A profile whose `words` count. [default: the run's]"),
]


def load_answerer(store: str, model: str, profile: Path | None) -> "Answerer":
    from numkb.registry.loading import load_model

    return load_model(Store(store), model, profile)


def ask(
    question: Annotated[str, typer.Argument(help="In English.")],
    topic: TopicOption = None,
    query: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A query to answer, in place of the model's own.")
    ] = None,
    json: JsonOption = False,
    model: ModelOption = "",
    profile: ProfileOption = None,
    store: StoreOption = STORE,
) -> None:
    """Answer a question, and show the evidence."""
    answerer = load_answerer(store, model, profile)
    reply = answerer.ask(question, topic or [], query)
    if json:
        echo_json({"question": question, "model": answerer.version, **reply.as_json()})
        return
    for line in reply.lines():
        echo(line)


def predict(
    file: Annotated[Path, typer.Argument(help="A question file. Only id, question and topic_entities are read.")],
    model: ModelOption = "",
    profile: ProfileOption = None,
    store: StoreOption = STORE,
) -> None:
    """Print a JSON line for each question: its id, its answers, best first, and its values if it is numeric.

    Values that are codes also come as texts, as the dump has them.
    A question whose topics are not in the KB gets no answer, and the command then ends with an error that names it.
    """
    from numkb.io.questions.files import read_questions

    questions = read_questions([(None, existing_file(file))], gold=False)
    predictions, problems = predictions_of(load_answerer(store, model, profile), questions)
    for question, predicted in zip(questions, predictions, strict=True):
        echo_json({"id": question.id, **predicted})
    raise_all([f"{problem} Give `topic_entities` IRIs of the KB." for problem in problems])


def existing_file(path: Path) -> Path:
    if not path.exists() or path.is_dir():
        raise NumkbError(f"{path}: there is no such file. Give a question file, such as test.jsonl.")
    return path


def predictions_of(answerer: "Answerer", questions: list["Question"]) -> tuple[Iterator[dict[str, Any]], list[str]]:
    """And a message for each question whose topics are not all in the KB."""
    from numkb.engine.context import Progress
    from numkb.tasks.prepare.questions.step import link_topics

    topics, problems = link_topics(questions, answerer.catalogue, answerer.needs_topics)

    def predictions() -> Iterator[dict[str, Any]]:
        progress = Progress("predict")
        for done, predicted in enumerate(answerer.predict([each.text for each in questions], topics)):
            progress(f"{done:,} of {len(questions):,} questions")
            yield {"answers": []} if questions[done].topics and not topics[done] else predicted

    return predictions(), problems
