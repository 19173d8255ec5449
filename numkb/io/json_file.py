"""Reads JSON Lines, indented objects one after another, or an array of them. A megabyte or so is held at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from numkb.errors import NumkbError
from numkb.io.encoding import not_utf8
from numkb.io.streams import Stream

CHUNK = 1 << 20
MAX_VALUE = 1 << 30
MAX_PROBLEMS = 1000

_GAP = r"(?:[\s\ufeff\u200b\x1a,]|(?:#|//|```).*\n)*+"
"""What may stand between values: commas, comments and Markdown's fences."""
_VALUE = re.compile(_GAP)
_START = re.compile(_GAP + r'(?:\{|\[\s*(?:[{\[\]"]|$))')
_OPENS_BLOCK = re.compile(r".*[{\[][ \t]*\n")
_DECODER = json.JSONDecoder(strict=False)


def is_json(stream: Stream) -> bool:
    return bool(_START.match(stream.head.decode(errors="replace").replace("\r", "\n")))


def read_json(stream: Stream, problems: list[str] | None = None) -> Iterator[tuple[str, Any]]:
    """Each value, or each item of an array, with its place. Faults are added to `problems`, or else raised.

    Reading goes on after a bad line of JSON Lines. Anywhere else, the start of the next value cannot be told.
    """
    cursor, item = _Cursor(stream), None
    while cursor.skip_gap():
        if cursor.take("[" if item is None else "]"):
            item = 0 if item is None else None
            continue
        place = f"{stream.name}, line {cursor.line}"
        if item is not None:
            item += 1
            place += "" if cursor.starts_line else f", item {item}"
        try:
            value = cursor.value()
        except json.JSONDecodeError as error:
            is_spread = item is not None or cursor.opens_block
            _report(problems, stream.name, cursor.line_at(error.pos) if is_spread else cursor.line, error.msg)
            if is_spread or len(problems or ()) > MAX_PROBLEMS:
                return
            cursor.skip_line()
        else:
            yield place, value
    if item is not None:
        _report(problems, stream.name, cursor.line_at(len(cursor.text)), "the array has no closing bracket")


def _report(problems: list[str] | None, name: str, line: int, cause: str) -> None:
    problem = (
        f"{name}, line {line}: this is not JSON, or it is cut short ({cause.removesuffix(' at')}). "
        "Write one object on each line."
    )
    if problems is None:
        raise NumkbError(problem)
    problems.append(problem)


class _Cursor:
    """A place in a text that is read as it is needed."""

    def __init__(self, stream: Stream) -> None:
        self._name, self._file = stream.name, stream.text()
        self.text, self._at, self._ended = "", 0, False
        self.line, self.starts_line = 1, True

    def skip_gap(self) -> bool:
        """Moves to the next value, and says whether there is one."""
        before = self.line
        while True:
            self._move(gap.end() if (gap := _VALUE.match(self.text, self._at)) else self._at)
            may_be_comment = self.text[self._at : self._at + 1] in "#/`" and self.text.find("\n", self._at) < 0
            if not (may_be_comment and self._read_more()):
                self.starts_line = self.line > before
                return self._at < len(self.text)

    def take(self, bracket: str) -> bool:
        found = self.text.startswith(bracket, self._at)
        self._at += found
        return found

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self._at)
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or self.text.find("\n", error.pos) < 0
                if not (may_go_on and self._read_more()):
                    raise
            except (ValueError, RecursionError) as error:
                raise json.JSONDecodeError("too deep or too long", self.text, self._at) from error
            else:
                self._move(end)
                return value

    @property
    def opens_block(self) -> bool:
        return bool(_OPENS_BLOCK.match(self.text, self._at))

    def skip_line(self) -> None:
        while (end := self.text.find("\n", self._at)) < 0 and self._read_more():
            pass
        self._move(len(self.text) if end < 0 else end)

    def line_at(self, place: int) -> int:
        """The end of the text counts as its last line that is not empty."""
        place = min(place, len(self.text.rstrip()))
        return self.line + self.text.count("\n", self._at, place) - self.text.count("\n", place, self._at)

    def _move(self, place: int) -> None:
        self.line, self._at = self.line + self.text.count("\n", self._at, place), place

    def _read_more(self) -> bool:
        held = len(self.text) - self._at
        if self._ended or held > MAX_VALUE:
            return False
        more = self._file.read(max(CHUNK, held))
        self._ended = not more
        if self._ended:
            self.text += "\n"
        else:
            self.text, self._at = self.text[self._at :] + more, 0
        if not more.isascii() and (undecoded := re.search("[\udc80-\udcff]", self.text)):
            raise not_utf8(self._name, self.line_at(undecoded.start()))
        return True
