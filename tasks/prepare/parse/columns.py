"""Turns the spans that the scanner found into Arrow columns."""

import numpy as np
import pyarrow as pa

from numkb.engine.kernels import inlined, kernel
from numkb.io.rdf import LANG_STRING, STRING
from numkb.storage.arrays import Array
from numkb.tasks.prepare.parse.scanner import DATATYPE, LANGUAGE, NONE, OBJECT, PREDICATE, SUBJECT


def to_table(data: Array, terms: Array) -> pa.Table:
    return pa.table(
        {
            "subject": _strings(data, terms, SUBJECT),
            "predicate": _coded(data, terms, PREDICATE),
            "object": _strings(data, terms, OBJECT),
            "datatype": _coded(data, terms, DATATYPE, implied=(LANG_STRING, STRING)),
            "language": _coded(data, terms, LANGUAGE),
        }
    )


def _strings(data: Array, terms: Array, role: int) -> pa.Array:
    offsets, text = _gather(data, terms, role)
    return pa.StringArray.from_buffers(len(terms), pa.py_buffer(offsets), pa.py_buffer(text))


def _coded(data: Array, terms: Array, role: int, implied: tuple[str, ...] = ()) -> pa.Array:
    """`implied` holds the texts of `TAGGED` and `PLAIN`, which the line does not spell out."""
    codes, firsts = _dictionary(data, terms, role)
    texts = pa.concat_arrays([pa.array(implied, pa.string()), _strings(data, terms[firsts], role)])
    indices = np.where(codes < NONE, codes + 1, codes) + len(implied)
    return pa.DictionaryArray.from_arrays(pa.array(indices, mask=codes == NONE), texts, safe=False)


@kernel
def _gather(data: Array, terms: Array, role: int) -> tuple[Array, Array]:
    """One term of each line, as the offsets and bytes of an Arrow string array."""
    offsets = np.zeros(len(terms) + 1, np.int32)
    for row in range(len(terms)):
        offsets[row + 1] = offsets[row] + terms[row, role, 1] - terms[row, role, 0]
    out = np.empty(offsets[-1], np.uint8)
    for row in range(len(terms)):
        source, target = np.uint64(terms[row, role, 0]), np.uint64(offsets[row])
        for index in range(np.uint64(offsets[row + 1]) - target):
            out[target + index] = data[source + index]
    return offsets, out


@kernel
def _dictionary(data: Array, terms: Array, role: int) -> tuple[Array, Array]:
    """For a term with few values: each line's code (or its `NONE`, `PLAIN`, `TAGGED`), and each code's first line."""
    codes, firsts = np.empty(len(terms), np.int32), np.empty(len(terms), np.int64)
    slots = np.full(2 * len(terms) + 1, -1, np.int32)
    count = 0
    for row in range(len(terms)):
        start, end = terms[row, role, 0], terms[row, role, 1]
        if start < 0:
            codes[row] = start
            continue
        slot = 0
        for index in range(end - start):  # A weighted sum, unlike a chained hash, runs many bytes at a time.
            slot += data[np.uint64(start + index)] * ((index * index * 40503 + 7919) & 0xFFFF)
        slot %= len(slots)
        while slots[slot] >= 0:
            other, other_end = terms[firsts[slots[slot]], role, 0], terms[firsts[slots[slot]], role, 1]
            if other_end - other == end - start and _same(data, start, other, end - start):
                break
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot], firsts[count], count = count, row, count + 1
        codes[row] = slots[slot]
    return codes, firsts[:count]


@inlined
def _same(data: Array, first: int, second: int, size: int) -> bool:
    difference = 0
    for index in range(np.uint64(size)):
        difference |= data[np.uint64(first) + index] ^ data[np.uint64(second) + index]
    return difference == 0
