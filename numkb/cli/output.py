"""What the commands share: the store option, and printing that leaves data as plain text."""

import json
import sys
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from numkb.errors import NumkbError
from numkb.storage.manifest import Table
from numkb.storage.store import Store
from numkb.text.formatting import show_cell

STORE = ".numkb"
StoreOption = Annotated[
    str, typer.Option("--store", envvar="NUMKB_STORE", metavar="DIR|URL", help="A folder, or s3://BUCKET/PREFIX.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def echo(line: str = "") -> None:
    print(show_cell(line))


def echo_json(value: Any, indent: int | None = None) -> None:
    print(json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent))


def echo_table(table: Table) -> None:
    if not table.rows:
        return
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, cell in zip(table.columns, table.rows[0], strict=True):
        shown.add_column(name, justify="right" if isinstance(cell, int | float) else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*(Text(show_cell(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 1000)
    with console.capture() as captured:
        if table.title:
            console.print(Text(f"\n{table.title}", style="bold"))
        console.print(shown)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def existing(store: str) -> Store:
    opened = Store(store)
    if not opened.exists():
        raise NumkbError(f"There is no store at {opened.address}. Make one with `numkb run`, or give --store.")
    return opened
