"""Reads question files: JSON Lines, a JSON array, or WebQSP and CWQ as published."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numkb.errors import NumkbError, raise_all
from numkb.tasks.parse.streams import Stream, open_members
from numkb.tasks.questions.published import as_record

MAX_FILE = 1 << 30
MAX_QUESTION = 2000
SPLITS = {"train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ["dev", "val", "valid", "validation"], "dev"
)
_READ = ("id", "question", "topic_entities", "answers", "values", "kind", "split")


@dataclass(frozen=True)
class Question:
    place: str
    id: str | int
    text: str
    topics: list[str]
    answers: list[str] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    kind: str | None = None
    split: str | None = None
    extra: str | None = None


def read_questions(files: list[tuple[str | None, Path]], gold: bool = True) -> list[Question]:
    """`files` pairs each path with its split, if it has one. Without `gold`, only id, text and topics are read."""
    questions: list[Question] = []
    problems: list[str] = []
    places: dict[str, str] = {}
    for split, path in files:
        for stream in open_members(str(path), path, lambda name: bool(re.search(r"(train|dev|test)\.jsonl?$", name))):
            named = re.search(r"\.zip/.*\b(train|dev|test)\.jsonl?$", stream.name)
            for place, record in _records(stream, problems):
                try:
                    question = _question(place, as_record(record), split or (named and named[1]), gold)
                except (ValueError, TypeError, KeyError, OverflowError) as error:
                    problems.append(f"{place}: {f'{error} is missing' if isinstance(error, KeyError) else error}.")
                    continue
                if gold and places.setdefault(str(question.id), place) != place:
                    problems.append(f"{place}: the id {question.id} is also at {places[str(question.id)]}. Change one.")
                questions.append(question)
    raise_all(problems)
    if files and not questions:
        raise NumkbError(f"There is no question in {', '.join(str(path) for _, path in files)}.")
    return questions


def question_problem(text: Any) -> str | None:
    if not isinstance(text, str) or not text.strip():
        return "`question` must be a text that is not empty"
    if len(text) > MAX_QUESTION:
        return f"the question has {len(text):,} characters, and the limit is {MAX_QUESTION:,}"
    return "the question is not valid Unicode" if re.search("[\ud800-\udfff]", text) else None


def _records(stream: Stream, problems: list[str]) -> Iterator[tuple[str, Any]]:
    raw = bytearray()
    while block := stream.read(1 << 22):
        raw += block
        if len(raw) > MAX_FILE:
            raise NumkbError(f"{stream.name} is larger than the limit of {MAX_FILE >> 30} GiB for a question file.")
    try:
        text = raw.decode().replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise NumkbError(f"{stream.name}, line {line}: this is not UTF-8. Save the file as UTF-8.") from error
    decoder, gap = json.JSONDecoder(strict=False), re.compile(r"(?:[\s\ufeff]|(?<![^\n])(?:#|//).*)*+")
    at, line, counted = 0, 1, 0
    while (skipped := gap.match(text, at)) and (at := skipped.end()) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        end = text.find("\n", at) % (len(text) + 1)
        spread = text[at:end].strip() in ("{", "[") or text[at] == "["  # Indented JSON, not JSON Lines.
        try:
            value, size = decoder.raw_decode(text[at:] if spread else text[at:end])
        except (ValueError, RecursionError) as error:
            cause = (
                f"{error.msg} (column {error.colno})"
                if isinstance(error, json.JSONDecodeError)
                else "too deep or too long"
            )
            problems.append(
                f"{stream.name}, line {line + getattr(error, 'lineno', 1) - 1}: "
                f"this is not JSON: {cause}. Write one object on each line."
            )
            if spread or len(problems) > 1000:
                return
            at = end
            continue
        at += size
        items = value.get("Questions") if isinstance(value, dict) else value
        if isinstance(items, list):
            yield from ((f"{stream.name}, line {line}, item {number}", item) for number, item in enumerate(items, 1))
        else:
            yield f"{stream.name}, line {line}", value


def _question(place: str, record: Any, split: str | None, gold: bool) -> Question:
    if not isinstance(record, dict):
        raise ValueError("a question must be a JSON object with id, question, topic_entities and answers")
    id_, text = record["id"], record["question"]
    if type(id_) not in (str, int) or re.search("[\ud800-\udfff]", str(id_)):
        raise ValueError("`id` must be a text or a whole number")
    if problem := question_problem(text):
        raise ValueError(problem)
    topics = _listed(record, "topic_entities", (str,), "IRIs")
    if not gold:
        return Question(place, id_, text.strip(), topics)
    if record.get("answers") is None and record.get("values") is None:
        raise ValueError('it has neither `answers` nor `values`; write `"answers": []` if the KB has none')
    split = split or SPLITS.get(str(record.get("split")).strip().lower())
    if split is None and record.get("split") is not None:
        raise ValueError(f"`split` is {record['split']!r:.40}, but must be train, dev or test")
    tenth = int(hashlib.sha256(str(id_).encode()).hexdigest(), 16) % 10
    extra = {name: value for name, value in record.items() if name not in _READ}
    return Question(
        place,
        id_,
        text.strip(),
        topics,
        answers=_listed(record, "answers", (str,), "IRIs"),
        values=[float(each) for each in _listed(record, "values", (int, float), "numbers")],
        kind=None if record.get("kind") is None else str(record["kind"]),
        split=split or ("train" if tenth < 8 else "dev" if tenth == 8 else "test"),
        extra=json.dumps(extra) if extra else None,
    )


def _listed(record: dict[str, Any], name: str, kinds: tuple[type, ...], what: str) -> list[Any]:
    """A lone item stands for a list of one."""
    value = record.get(name)
    items = [] if value is None else value if isinstance(value, list) else [value]
    if any(type(item) not in kinds or re.search("[\ud800-\udfff]|^(nan|-?inf)$", str(item)) for item in items):
        raise ValueError(f"`{name}` must be a list of {what}")
    return list(dict.fromkeys(items))
