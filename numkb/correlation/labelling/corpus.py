"""Reads sentences from plain text, JSON Lines, WikiConvert's files and Wikipedia's XML dumps."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.parquet as pq

from numkb.errors import NumkbError, raise_all
from numkb.io.encoding import not_utf8
from numkb.io.json_file import MAX_PROBLEMS, is_json
from numkb.io.rows import Row, opened, rows_in
from numkb.io.streams import Stream, blocks
from numkb.text.prose import sentences
from numkb.text.wikitext import HOLE, paragraphs

WRAPPED = range(50, 101)
"""A line of this length, with no full stop, is taken to be wrapped. Others are headings or whole sentences."""

Passage = tuple[int | str, str]
"""A page's id, and some of its text."""


@dataclass(frozen=True)
class Sentence:
    page_id: int | str
    """Where the source has no pages: the file's name, and the number of the line or row."""
    text: str


def read_sentences(path: Path | str) -> Iterator[Sentence]:
    """The format is told from the content, which may be packed. Only a table is held in memory."""
    for stream in opened(Path(path)):
        last = None
        for page_id, passage in _passages(stream, Path(path)):
            if passage == last:  # WikiConvert repeats a sentence for each of its numbers.
                continue
            last = passage
            for start, stop in sentences(passage):
                if HOLE not in (text := passage[start:stop]):
                    yield Sentence(page_id, " ".join(text.split()))


def _passages(stream: Stream, path: Path) -> Iterator[Passage]:
    head = stream.head.decode(errors="replace")
    if head.startswith("PAR1"):
        return _from_rows(_parquet(path), [])
    if "\0" in head or head.startswith("%PDF"):
        raise NumkbError(f"{stream.name} is not text. Give plain text in UTF-8, JSON Lines, or a Wikipedia XML dump.")
    if re.match(r"\s*<(?:[?!]|mediawiki|html)", head):
        return _dump(stream)
    if is_json(stream) or re.search(r"\.[ct]sv\b[^/]*$", stream.name, re.I):
        problems: list[str] = []
        column = "comment" if re.match(".*comment.*offset", head) else "text"
        return _from_rows(rows_in(stream, problems, column), problems)
    return _plain(stream)


def _page_id(written: str) -> int | str:
    return int(written) if re.fullmatch(r"\d{1,18}", written) else written


def _lines(stream: Stream) -> Iterator[tuple[int, str]]:
    lines = (line for block in blocks(stream, 1 << 20) for line in block.splitlines())
    for number, line in enumerate(lines, 1):
        try:
            yield number, line.decode().strip().strip("\ufeff\x1a")
        except UnicodeDecodeError as error:
            raise not_utf8(stream.name, number) from error


def _plain(stream: Stream) -> Iterator[Passage]:
    name, first = Path(stream.name).name, 1
    held: list[str] = []
    for number, line in _lines(stream):
        if held and not (line and _runs_on(held[-1], line)):
            yield f"{name}:{first}", " ".join(held)
            held = []
        if line:
            first = first if held else number
            held.append(line)
    if held:
        yield f"{name}:{first}", " ".join(held)


def _runs_on(line: str, following: str) -> bool:
    return following[0].islower() or (len(line) in WRAPPED and not line.rstrip("\"'”’)").endswith((".", "!", "?")))


def _parquet(path: Path) -> Iterator[Row]:
    try:
        records = (record for batch in pq.ParquetFile(path).iter_batches(1024) for record in batch.to_pylist())
        yield from (Row.of(f"{path}, row {number}", record) for number, record in enumerate(records, 1))
    except (pa.ArrowException, OSError) as error:
        raise NumkbError(f"{path} cannot be read as Parquet ({error}). Unpack it, or copy it again.") from error


def _from_rows(rows: Iterable[Row], problems: list[str]) -> Iterator[Passage]:
    for number, row in enumerate(rows, 1):
        column = "text" if "text" in row.fields else "comment"
        try:
            if column not in row.fields:
                raise ValueError("it has neither `text` nor, as in WikiConvert, `comment`")
            page = row.key("page_id") or f"{Path(re.sub(r', (line|row) [^/]*$', '', row.place)).name}:{number}"
            yield _page_id(page), row.word(column) or ""
        except ValueError as error:
            problems.append(f"{row.place}: {error}.")
            if len(problems) > MAX_PROBLEMS:
                break
    raise_all(problems)


def _dump(stream: Stream) -> Iterator[Passage]:
    """The last revision of each article."""
    events = ElementTree.iterparse(io.BufferedReader(stream), ("start", "end"))
    try:
        _, root = next(events)
        if b"<!DOCTYPE" in stream.head.partition(b"<mediawiki")[0] or not root.tag.endswith("mediawiki"):
            raise NumkbError(f"{stream.name} is XML or HTML, but no Wikipedia dump. Save its text as a plain file.")
        wikitext = ""
        for event, element in events:
            name = element.tag.rpartition("}")[2] if event == "end" else None
            if name == "revision":
                wikitext = element.findtext("{*}text", "")
                element.clear()
            elif name == "page":
                if element.findtext("{*}ns", "0").strip() == "0" and element.find("{*}redirect") is None:
                    page = element.findtext("{*}id", "").strip() or element.findtext("{*}title", "")
                    yield from ((_page_id(page), each) for each in paragraphs(wikitext))
                wikitext = ""
                root.clear()
    except (ElementTree.ParseError, LookupError) as error:
        raise NumkbError(f"{stream.name} is cut short or is not XML ({error}). Download or copy it again.") from error
