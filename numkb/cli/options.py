"""The options that several commands share."""

from typing import Annotated

import typer

ConfigArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[PRESET|CONFIG.yaml]",
        help="geonames, paper, geoquery, freebase-small, webqsp, cwq, or a settings file.",
    ),
]
DumpOption = Annotated[
    list[str] | None,
    typer.Option(metavar="SOURCE", help="A file, folder or URL; or a name, such as freebase or dbpedia. Repeatable."),
]
QuestionsOption = Annotated[
    str | None,
    typer.Option(metavar="SOURCE", help="A folder of train, dev and test files; one file; or a name, such as webqsp."),
]
SubgraphsOption = Annotated[
    str | None,
    typer.Option(metavar="PATH", help="Ready-made subgraphs of NSM, GraftNet or RoG, in place of those two."),
]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting. Repeatable.")
]
AliasOption = Annotated[str, typer.Option(metavar="NAME", help="The alias to move.")]
