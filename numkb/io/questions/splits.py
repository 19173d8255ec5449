"""Tells from a file's name which split it holds."""

import re

SPLITS = {"train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ["dev", "val", "valid", "validation"], "dev"
)
PACKED = r"(?:\.(?:gz|gzip|bz2|bzip2|xz|zst|zstd|zip))"

_SPLIT = f"({'|'.join(SPLITS)})"
_NAMES = (
    rf"{_SPLIT}\.(?:jsonl|json|ndjson|csv|tsv)",
    rf"WebQSP\.{_SPLIT}\.json",
    rf"ComplexWebQuestions_{_SPLIT}(?:_\w+)?\.json",
    rf"qald[\w-]*?[-_]{_SPLIT}(?:[-_][\w-]+)?\.json",
)


def split_of(name: str) -> str | None:
    """For `train.jsonl` and the like, and for the names under which WebQSP, CWQ and QALD are published."""
    matches = (re.fullmatch(f"{pattern}{PACKED}?", name, re.I) for pattern in _NAMES)
    return next((SPLITS[match[1].lower()] for match in matches if match), None)
