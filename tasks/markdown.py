"""Tables as Markdown, for the Prefect UI and for reports."""

import re

from numkb.storage.manifest import Cell, Table
from numkb.tasks.wording import show_cell


def markdown_table(table: Table) -> str:
    rule = ["---:" if isinstance(cell, int | float) else "---" for cell in table.rows[0]]
    lines = [list(map(_plain, table.columns)), rule, *(list(map(_plain, row)) for row in table.rows)]
    return f"### {table.title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(cell: Cell) -> str:
    """Text from the data must not become markup, an image or a link."""
    text = show_cell(cell)
    if isinstance(cell, str) and re.search(r"[\\`*_\[\]<>|~&!$]|://|www\.|@\S*\.", text):
        fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
        return f"{fence} {re.sub(r'[|]', '¦', text)} {fence}"
    return text
