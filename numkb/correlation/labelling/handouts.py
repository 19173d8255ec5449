"""Writes what labellers get: a sheet and instructions, or Label Studio's tasks and labelling configuration."""

import csv
import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import yaml

from numkb.correlation.marked import Marked
from numkb.errors import NumkbError
from numkb.io.rows import as_text

CHOICES = ("Positive", "Negative", "Neutral", "Unanswerable")
SHEETS = ("qualification", "sentences", "prompts")

Record = dict[str, Any]


@dataclass(frozen=True)
class Procedure:
    labelling: list[str]
    writing: list[str]
    qualification: dict[str, str]
    prompts: list[str]


@cache
def procedure() -> Procedure:
    return Procedure(**yaml.safe_load(Path(__file__).with_name("procedure.yaml").read_bytes()))


def id_of(marked: Marked) -> str:
    """The letter keeps a spreadsheet from reading `12e345` as a number."""
    return f"s{hashlib.sha256(str(marked).encode()).hexdigest()[:12]}"


def check_free(path: Path) -> None:
    """Called before the work, so that none is lost. Writing checks again."""
    if path.is_symlink() or (path.exists() and (not path.is_dir() or any(path.iterdir()))):
        raise NumkbError(f"{path} exists already, and is left as it is. Remove it, or choose another --out.")


def write_new(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="") as file:
        file.write(text)


def as_sheet(records: Sequence[Record]) -> str:
    """With the byte-order mark without which Excel misreads UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([records[0], *([as_text(str(cell)) for cell in each.values()] for each in records)])
    return f"\ufeff{text.getvalue()}"


def hand_out_sentences(folder: Path, name: str, sentences: Sequence[tuple[Marked, int | str | None]]) -> None:
    """Each sentence comes with its page, if it has one."""
    records = [
        {"id": id_of(marked), **({} if page is None else {"page_id": page}), "text": str(marked)}
        for marked, page in sentences
    ]
    control = ElementTree.Element("Choices", name="label", toName="shown", choice="single-radio", required="true")
    control.extend(ElementTree.Element("Choice", value=choice) for choice in CHOICES)
    _hand_out(folder, name, records, "text", control, procedure().labelling)


def hand_out_prompts(folder: Path) -> None:
    records = [{"id": f"p{number}", "description": each} for number, each in enumerate(procedure().prompts, 1)]
    control = ElementTree.Element("TextArea", name="text", toName="shown", rows="2", maxSubmissions="1")
    _hand_out(folder, "prompts", records, "description", control, procedure().writing)


def _hand_out(
    folder: Path, name: str, records: list[Record], shown: str, control: ElementTree.Element, instructions: list[str]
) -> None:
    """The control's name is also that of the column to fill in."""
    column = control.attrib["name"]
    view = ElementTree.Element("View")
    view.extend(ElementTree.Element("Header", value=line, size="5") for line in instructions)
    view.extend([ElementTree.Element("Text", name="shown", value=f"${shown}"), control])
    ElementTree.indent(view)
    how = f"In {name}.csv, answer in the column '{column}', and put your name once in 'labeller'. Save it as CSV UTF-8."
    files = {
        f"{name}.csv": as_sheet([record | {column: "", "labeller": ""} for record in records]),
        "instructions.txt": "\n\n".join([*instructions, how]) + "\n",
        "label-studio.json": json.dumps([{"data": record} for record in records], ensure_ascii=False, indent=1) + "\n",
        "label-studio.xml": ElementTree.tostring(view, encoding="unicode") + "\n",
    }
    check_free(folder)
    for file, text in files.items():
        write_new(folder / file, text)
