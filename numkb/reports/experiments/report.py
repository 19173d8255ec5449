"""Writes the tables and plots of a grid as files."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from numkb.reports.experiments import plots, tables
from numkb.reports.experiments.grid import PARTS
from numkb.reports.experiments.results import Result
from numkb.storage.files import write_json
from numkb.storage.manifest import Table
from numkb.text.markdown import markdown_table

_TABLES = {part: getattr(tables, part) for part in PARTS}
_PLOTS = {"table2": plots.table2, "figure2": plots.figure2, "figure3": plots.figure3, "labels": plots.labels}


@dataclass(frozen=True)
class Section:
    part: str
    tables: list[Table]
    plot: Path | None

    def markdown(self, plot_address: str | None = None) -> str:
        image = [f"![The plot of {self.part}]({plot_address or self.plot.name})"] if self.plot else []
        return "\n\n".join([*map(markdown_table, self.tables), *image])


def write_report(results: Sequence[Result], folder: Path) -> list[Section]:
    folder.mkdir(parents=True, exist_ok=True)
    sections = []
    for part in dict.fromkeys(result.trial.part for result in results):
        own = [result for result in results if result.trial.part == part]
        section = Section(part, _TABLES[part](own), folder / f"{part}.png" if part in _PLOTS else None)
        if section.plot:
            _PLOTS[part](own).savefig(section.plot)
        names = [f"{part}-{source}" for source in tables.sources(own)] if part == "table2" else [part]
        for name, table in zip(names, section.tables, strict=True):
            with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([table.columns, *table.rows])
        sections.append(section)
    if scores := [result.hits for result in results if "evaluate" in result.versions]:
        pl.concat(scores).write_csv(folder / "scores.csv", float_precision=2)
    write_json(folder / "versions.json", {str(each.trial): list(map(str, each.versions.values())) for each in results})
    (folder / "report.md").write_text("\n\n".join(each.markdown() for each in sections) + "\n", "utf-8")
    return sections
