"""The commands that look after models and the store: `card`, `promote`, `diff`, `verify` and `gc`."""

from typing import Annotated

import typer

from numkb.cli.options import AliasOption
from numkb.cli.output import STORE, JsonOption, StoreOption, echo, echo_json, echo_table, existing
from numkb.engine.context import Progress
from numkb.errors import NumkbError
from numkb.registry import promotion
from numkb.registry.names import model_version, version_named
from numkb.storage.aliases import PRODUCTION
from numkb.storage.manifest import Table

ModelArgument = Annotated[
    str, typer.Argument(show_default=False, help="An alias or a version. With none, the last finished run's model.")
]
Named = Annotated[str, typer.Argument(help="An alias, a version, or STEP[@VERSION].")]


def card(model: ModelArgument = "", store: StoreOption = STORE) -> None:
    """Print a model's card, as Markdown: its scores, data and settings."""
    from numkb.reports.card import card

    opened = existing(store)
    print(card(opened, model_version(opened, model)), end="")


def promote(
    model: ModelArgument = "",
    alias: AliasOption = PRODUCTION,
    back: Annotated[bool, typer.Option("--back", help="Undo the alias's last move.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the alias.")] = False,
    store: StoreOption = STORE,
) -> None:
    """Point an alias at a model, whatever its scores."""
    if bool(model) + back + remove > 1:
        raise NumkbError("Give one of a model, --back and --remove.")
    opened = existing(store)
    if back or remove:
        echo((promotion.roll_back if back else promotion.drop)(opened, alias))
    else:
        echo(promotion.promote(opened, alias, model_version(opened, model)))


def diff(a: Named, b: Named, json: JsonOption = False, store: StoreOption = STORE) -> None:
    """Show what differs between two versions: settings, inputs, counts and scores."""
    from numkb.reports.diff import diff, same_questions

    opened = existing(store)
    first, second = version_named(opened, a), version_named(opened, b)
    tables = diff(opened, first, second)
    if json:
        rows = {each.title.lower(): [dict(zip(each.columns, row, strict=True)) for row in each.rows] for each in tables}
        echo_json({"A": str(first), "B": str(second), **rows}, indent=2)
        return
    echo(f"A is {first}, and B is {second}." if first != second else f"Both are {first}.")
    for table in tables:
        echo_table(table)
    if tables[-1].rows and not same_questions(opened, first, second):
        echo()
        echo("The two runs had different questions, so their scores compare only roughly.")


def verify(store: StoreOption = STORE) -> None:
    """Check every file against its checksum, and name those that are damaged."""
    from numkb.storage.verify import verify

    found = verify(existing(store), Progress("verify"))
    for problem in found.problems:
        echo(problem)
    checked = f"{found.files:,} files of {found.versions:,} versions ({found.size / 1e6:,.1f} MB)"
    if count := len(found.problems):
        raise NumkbError(
            f"{count:,} problem{'s' * (count > 1)} in {checked}. "
            "`numkb run` rebuilds what it needs, and `numkb gc` removes what nothing needs."
        )
    echo(f"All {checked} are whole.")


def gc(
    keep: Annotated[int, typer.Option(min=1, help="Keep the versions of so many recent runs.")] = 3,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be removed.")] = False,
    store: StoreOption = STORE,
) -> None:
    """Remove what no alias, recent run or running step needs."""
    from numkb.registry.gc import collect

    removed = collect(existing(store), keep, dry_run)
    echo_table(Table(title="", columns=["what", "MB"], rows=[[what, round(size / 1e6, 1)] for what, size in removed]))
    total = sum(size for _, size in removed) / 1e6
    echo(f"{'Would free' if dry_run else 'Freed'} {total:,.1f} MB." if removed else "Nothing to remove.")
