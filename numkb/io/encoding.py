"""Turns bytes into text. A byte-order mark decides the encoding, and otherwise it is the first that fits."""

import logging

from numkb.errors import NumkbError

log = logging.getLogger("numkb")

UNICODE = ("utf-8", "utf-16le", "utf-16be")
WINDOWS = "windows-1252"


def without_mark(start: bytes) -> tuple[bytes, str | None]:
    """The start of a stream less its byte-order mark, and the encoding that the mark names, if there is one."""
    from bs4.dammit import EncodingDetector

    return EncodingDetector.strip_byte_order_mark(start)


def decode(name: str, raw: bytes, spreadsheet: bool = False) -> str:
    """The text of a whole file. Only a `spreadsheet` may be in Windows-1252, which is how Excel saves CSV."""
    from bs4.dammit import UnicodeDammit

    read = UnicodeDammit(raw, user_encodings=["utf-8", WINDOWS])
    if not raw or (read.original_encoding in UNICODE and not read.contains_replacement_characters):
        return read.unicode_markup or ""
    line = raw.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
    is_damaged_utf8 = not raw.decode(errors="ignore").isascii()
    if not spreadsheet or read.original_encoding != WINDOWS or read.contains_replacement_characters or is_damaged_utf8:
        raise not_utf8(name, line)
    log.warning("%s is not UTF-8 (line %d), so it is read as Windows-1252", name, line)
    return read.unicode_markup or ""


def not_utf8(name: str, line: int) -> NumkbError:
    return NumkbError(f"{name}, line {line}: this is not UTF-8. Save the file as UTF-8.")
