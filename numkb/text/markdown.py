"""Tables and text as Markdown, for the Prefect UI and for reports."""

import re

from numkb.storage.manifest import Cell, Table
from numkb.text.formatting import show_cell

_LOOK_ALIKES = str.maketrans("|`", "¦\N{MODIFIER LETTER GRAVE ACCENT}")
"""Even inside code, a bar ends a cell, and a backtick confuses the older UI's parser."""


def markdown_table(table: Table) -> str:
    return f"### {table.title}\n\n{grid(table)}"


def grid(table: Table) -> str:
    """A table without its title."""
    rule = ["---:" if isinstance(cell, int | float) else "---" for cell in table.rows[0]]
    lines = [list(map(plain, table.columns)), rule, *(list(map(plain, row)) for row in table.rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def plain(cell: Cell) -> str:
    """Text from the data must not become markup, an image or a link. It is safe anywhere but at a line's start."""
    text = show_cell(cell)
    if isinstance(cell, str) and re.search(r"[\\`*_\[\]<>|~&!$]|://|www\.|@\S*\.", text):
        return code(text.translate(_LOOK_ALIKES))
    return text


def code(text: str) -> str:
    fence = _fence(text, 1)
    return f"{fence} {show_cell(text)} {fence}"


def code_block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}\n{text}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
