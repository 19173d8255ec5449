"""The question sets that have a name, and the question files that a user gives."""

from pathlib import Path

from numkb.config.secrets import unseal
from numkb.config.settings import PullSettings
from numkb.download.given import existing, remote_at, unsealed
from numkb.download.mirror import is_url, obtain
from numkb.download.parts import WEBQSP_PARTS, Part, mirrored, part_files
from numkb.errors import NumkbError
from numkb.io.questions.splits import split_of
from numkb.storage.source_files import SourceFile, checksummed
from numkb.storage.store import Store
from numkb.tasks.prepare.pull import benchmarks

CWQ = {
    split: Part(
        f"ComplexWebQuestions_{split}.json",
        "",
        f"https://www.dropbox.com/sh/7pkwkrfnwqhsnpo/{token}/ComplexWebQuestions_{split}.json?dl=1",
    )
    for split, token in [
        ("train", "AAAIHeWX0cPpbpwK6w06BCxva"),
        ("dev", "AADH8beLbOUWxwvY_K38E3ADa"),
        ("test", "AABr4ysSy_Tg8Wfxww4i_UWda"),
    ]
}
CWQ_ANSWERED = Part("ComplexWebQuestions_test_wans.json", "", "")
"""CWQ's test file with its answers. Its authors do not publish it, so only a mirror can hold it."""
_PUBLISHED = {"webqsp": WEBQSP_PARTS, "cwq": CWQ}
NAMED_QUESTIONS = (*_PUBLISHED, *benchmarks.QUESTIONS)


def question_files(
    text: str | None, settings: PullSettings, store: Store, fetch: bool = True
) -> list[tuple[str | None, SourceFile]]:
    """Each question file, with its split if its name gives one."""
    if not text:
        return []
    text, settings = unseal(text), unsealed(settings)
    if parts := _PUBLISHED.get(text):
        found = {"test": file} if parts is CWQ and (file := mirrored(CWQ_ANSWERED, settings, store, fetch)) else {}
        rest = {split: part for split, part in parts.items() if split not in found}
        found |= zip(rest, part_files(list(rest.values()), settings, store, fetch), strict=True)
        return [(split, found[split]) for split in parts]
    if is_url(text):
        return [(None, file) for file in obtain([[remote_at(text)]], settings, store, fetch)]
    if recipe := benchmarks.QUESTIONS.get(text):
        folder = benchmarks.built(recipe, settings, store, fetch)
        return [(split, checksummed(path, store)) for split, path in question_paths(str(folder))]
    splits, paths = zip(*question_paths(text), strict=True)
    return list(zip(splits, obtain(paths, settings, store, fetch), strict=True))


def question_paths(text: str) -> list[tuple[str | None, Path]]:
    path = existing(text, "Questions", NAMED_QUESTIONS)
    if path.is_file():
        return [(None, path)]
    found: list[tuple[str | None, Path]] = [
        (split, each) for each in sorted(path.iterdir()) if (split := split_of(each.name)) and each.is_file()
    ]
    if not found:
        raise NumkbError(f"Questions {text}: this folder holds no train.jsonl, dev.jsonl or test.jsonl. Name a file.")
    return found
