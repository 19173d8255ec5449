"""The vectors of short texts, kept across runs. This only saves time, so whatever is wrong with it is a miss."""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_CREATE = "CREATE TABLE IF NOT EXISTS checked_vectors (text TEXT PRIMARY KEY, vector BLOB, crc INTEGER)"
_NO_DAMAGE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN")


def read_vectors(path: Path, texts: list[str]) -> dict[str, bytes]:
    """Those that are there and whole. SQLite itself does not notice a changed byte in a row."""
    found = {}
    with suppress(OSError, sqlite3.Error, UnicodeDecodeError), _opened(path) as database:
        for text in texts:
            row = database.execute("SELECT vector, crc FROM checked_vectors WHERE text = ?", [text]).fetchone()
            if row and isinstance(row[0], bytes) and row[1] == _crc(text, row[0]):
                found[text] = row[0]
    return found


def keep_vectors(path: Path, vectors: Mapping[str, bytes]) -> None:
    rows = [(text, vector, _crc(text, vector)) for text, vector in vectors.items()]
    with suppress(OSError, sqlite3.Error, UnicodeDecodeError), _opened(path) as database:
        database.executemany("INSERT OR REPLACE INTO checked_vectors VALUES (?, ?, ?)", rows)


def _crc(text: str, vector: bytes) -> int:
    return zlib.crc32(text.encode() + vector)


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """A damaged file is removed, so that the next writer starts a new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=600)) as database, database:
            database.execute(_CREATE)
            yield database
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if not getattr(error, "sqlite_errorname", "").startswith(_NO_DAMAGE):
            path.unlink(missing_ok=True)
        raise
