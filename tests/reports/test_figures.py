"""What the artifacts show. No server is needed."""

import io
import logging
import re
import shlex
import shutil
import subprocess
import sys
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from matplotlib.text import Text
from PIL import Image

from numkb.config.settings import Settings
from numkb.flows.artifacts import render
from numkb.reports.figures.canvas import compact, label
from numkb.reports.figures.coverage import covered
from numkb.reports.figures.gallery import load
from numkb.storage.manifest import Report
from numkb.storage.store import Recipe, Store
from numkb.storage.tables import read_table
from numkb.tasks.dag import PLANNER, select
from tests.helpers import PLANNING, ntriples

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

STEPS = select().under(Settings(**PLANNING)).steps
TRAINING = [name for name in STEPS if "train" in name and name not in PLANNER]
PICTURES = dict.fromkeys(["parse", "graph", *TRAINING], 1) | {
    "normalise": 2,
    "number-graphs": 2,
    "question-graphs": 2,
    "subgraphs": 2,
    "evaluate": 3,
}
HOSTILE = "$\\bad$ 東京 <img src=x> ![a](b) `|\n# " + "long" * 100


@pytest.fixture(autouse=True)
def no_warnings(caplog):
    yield
    assert [each.getMessage() for each in caplog.get_records("call") if each.levelno >= logging.WARNING] == []


@pytest.fixture
def store(trained, tmp_path, monkeypatch):
    """The trained versions, with nothing drawn yet. Tests may change their files, which are not checked."""
    monkeypatch.setattr("numkb.storage.store.flaws", lambda *_: {})
    shutil.copytree(trained.folder / ".numkb" / "versions", tmp_path / "it's a store" / "versions")
    return Store(tmp_path / "it's a store")


def drawn(store, step, drawer):
    version = store.current(step)
    return list(load(drawer)(version, store.lineage(version)))


def texts(section):
    return [each.get_text() for each in section.picture.figure.findobj(Text) if each.get_text()]


def pictures(markdown):
    return [b64decode(each) for each in re.findall(r"!\[[^\]]*\]\(data:image/png;base64,(.*)\)", markdown)]


def rewrite(store, step, pattern, change):
    for path in store.current(step).path.glob(pattern):
        change(pl.read_parquet(path.read_bytes())).write_parquet(path)


def test_a_run_draws_every_step_so_that_reuse_needs_no_matplotlib_and_no_file(trained, store):
    assert "could not" not in trained.first.stderr
    shutil.copytree(trained.folder / ".numkb" / "cache" / "figures", store.root / "cache" / "figures")
    for path in store.root.glob("versions/**/*.parquet"):
        path.unlink()
    for step in STEPS:
        version = store.current(step)
        markdown = render(store, version, reused=True)
        assert markdown.startswith(f"## {version}\n\nIt was **reused**")
        assert all(f"{count:,}" in markdown for count in version.manifest.counts.values())
        assert all(each.manifest.version in markdown for each in store.lineage(version).values())
        assert [Image.open(io.BytesIO(each)).format for each in pictures(markdown)] == ["PNG"] * PICTURES.get(step, 0)
        assert len(markdown) < 150_000
    script = """
import sys
from numkb.storage.store import Store
from numkb.reports.figures.gallery import gallery
store = Store(sys.argv[1])
assert gallery(store, store.current("evaluate")).sections and "matplotlib" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script, store.root], check=True)


def test_the_command_names_the_store_unless_it_is_the_default(store, tmp_path, monkeypatch):
    def command(store):
        return shlex.split(render(store, store.current("names"), reused=False).split("```")[1])

    own = ["numkb", "run", "--only", str(store.current("names"))]
    assert command(store) == [*own, "--store", str(store.root)]
    monkeypatch.chdir(tmp_path)
    default = Store(store.root.rename(".numkb"))
    assert command(default) == own


def test_histograms_and_conversions(store):
    (histograms,) = drawn(store, "normalise", "values:histograms")
    assert {"population", "elevation", "area"} <= set(texts(histograms))
    (conversions,) = drawn(store, "normalise", "values:conversions")
    assert {"area: squareKilometre → m²", "24"} <= set(texts(conversions))
    ((_, written, stored),) = conversions.table.rows
    assert stored == f"{int(written.split()[0]) * 10**6:,} m²"


def test_rejected_lines_are_counted_by_reason(store):
    lines = pl.DataFrame({"reason": ["common"] * 5 + [f"rare {number}" for number in range(10)]})
    rewrite(store, "parse", "rejected.parquet", lambda _: lines)
    (section,) = drawn(store, "parse", "sources:rejected_lines")
    (axes,) = section.picture.panels
    bars = {name.get_text(): bar.get_width() for name, bar in zip(axes.get_yticklabels(), axes.patches, strict=True)}
    assert (bars["common"], bars["other reasons"], sum(bars.values())) == (5, 3, 15)


def test_a_kb_with_one_value_no_edge_and_no_rejected_line(build):
    built = build(ntriples('x:a x:size "1"'), until="graph")
    parse, normalise, graph = (render(built.store, built[step], False) for step in ("parse", "normalise", "graph"))
    assert "No line was rejected" in parse and not pictures(parse)
    assert "needed converting" in normalise and len(pictures(normalise)) == 1
    assert "The median entity has 0." in graph


def test_coverage_counts_the_first_nodes_and_ends_at_the_steps_own_figure(store):
    any_, share = covered(pl.DataFrame({"nodes": [[5, 6, 7], [1, 2], []], "answer_ids": [[7, 6], [1, -1], []]}), 3)
    assert any_ == pytest.approx([100 / 3, 200 / 3, 200 / 3]) and share == pytest.approx([50 / 3, 100 / 3, 50])
    (section,) = drawn(store, "subgraphs", "coverage:coverage")
    ends = {line.get_label(): line.get_ydata()[-1] for line in section.picture.panels[0].lines}
    counts = store.current("questions").manifest.counts
    mean = sum(counts[each] * ends[f"{each}: any answer"] for each in ("given", "generated")) / (
        counts["given"] + counts["generated"]
    )
    assert round(mean, 1) == store.current("subgraphs").manifest.counts["any answer %"]


def test_the_example_subgraph_names_its_topic_and_answer(store):
    (section,) = drawn(store, "subgraphs", "subgraph:example")
    questions = read_table(store.current("questions") / "questions.parquet")
    question = questions.filter(question=re.match("“(?:` )?(.*?)(?: `)?”", section.note)[1]).row(0, named=True)
    names = read_table(store.current("normalise") / "entities")["name"]
    assert names[question["topic_ids"][0]] in texts(section)
    assert any(re.match(rf"{names[question['answer_ids'][0]]}  ·  \d", text) for text in texts(section))


def test_a_number_graph_has_an_edge_for_each_pair_and_marks_the_answer(store):
    graph = {"values": pl.lit([float(each) for each in range(1, 9)]), "answer": 1.0}
    rewrite(store, "question-graphs", "graphs.parquet", lambda graphs: graphs.with_columns(**graph))
    (section,) = drawn(store, "question-graphs", "number_graphs:example")
    (axes,) = section.picture.panels
    assert [(each.get_text()[0], "answer" in each.get_text()) for each in axes.texts] == [
        (str(value), value == 1) for value in range(1, 7)
    ]
    assert len(axes.patches) == 15 and "6 of its 8 values" in section.note


def test_curves_follow_the_history_even_if_the_loss_is_not_a_number(store):
    history = pl.DataFrame({"epoch": [1, 2, 3], "loss": [2.0, 1.0, np.nan], "dev": [0.5, 0.75, 0.25]})
    rewrite(store, "train-reasoner", "history.parquet", lambda _: history)
    (section,) = drawn(store, "train-reasoner", "training:curves")
    loss, dev = (axes.lines[0].get_ydata().tolist() for axes in section.picture.panels)
    assert (loss[:2], dev) == ([2, 1], [50, 75, 25])
    assert "75.0" in texts(section) and pictures(section.markdown())


@pytest.mark.parametrize(
    ("models", "split", "bars", "whose"),
    [
        (["reasoner", "plugin", "planner"], "test", 3, ["with the plug-in", "of the planner"]),
        (["reasoner", "planner"], "test", 2, ["of the reasoner", "of the planner"]),
        (["reasoner", "plugin"], "dev", 2, ["with the plug-in"]),
    ],
)
def test_scores_and_wrong_answers_of_the_models_that_there_are(trained, store, models, split, bars, whose):
    rewrite(store, "evaluate", "*.parquet", lambda rows: rows.filter(pl.col("model").is_in(models), split=split))
    scores = read_table(store.current("evaluate") / "scores.parquet").filter(source="generated", kind="all")
    section = drawn(store, "evaluate", "scores:scores")[1]
    assert section.title == f"{split.capitalize()} Hits@1 on generated questions"
    series = section.picture.panels[0].containers
    assert len(series) == bars and [each[0].get_width() for each in series] == scores["hits_at_1"].to_list()
    mistakes = drawn(store, "evaluate", "answers:mistakes")
    assert [each.title for each in mistakes] == [f"Wrong answers {each}" for each in whose]
    if split == "test":
        wrong = (
            r"“what is the largest town in Land23”\n  - \*\*Wrong:\*\* (` )?(Town|Land)\d+.*not-in-the-kb ` \(not in"
        )
        assert re.search(wrong, mistakes[0].note)


def test_no_questions_draw_nothing(store):
    for step in ("questions", "question-graphs", "subgraphs", "evaluate"):
        rewrite(store, step, "**/*.parquet", pl.DataFrame.clear)
    for step in ("questions", "question-graphs", "subgraphs", "evaluate"):
        assert not pictures(render(store, store.current(step), reused=False))


def test_hostile_text_stays_text_when_threads_draw_at_once(store):
    def spoil(rows):
        spoilt = {"name", "question", "reason"}.intersection(rows.select(pl.col(pl.String)).columns)
        return rows.with_columns(pl.lit(HOSTILE).alias(name) for name in spoilt)

    steps = ["parse", "normalise", "questions", "question-graphs", "subgraphs", "evaluate"]
    for step in steps:
        rewrite(store, step, "**/*.parquet", spoil)
    kind = pl.col("kind").replace("superlative", HOSTILE)
    rewrite(store, "evaluate", "scores.parquet", lambda rows: rows.filter(source="given").with_columns(kind))
    with ThreadPoolExecutor(len(steps)) as pool:
        pages = list(pool.map(lambda step: render(store, store.current(step), reused=False), steps))
    assert [len(pictures(page)) for page in pages] == [1, 2, 0, 2, 2, 1]
    assert all("東京" in page for page in pages[1:])
    for page in pages:
        outside_code = re.sub(r"` [^`\n]* `|\(data:image/png;base64,.*\)", "", page)
        assert not re.search(r"<img|!\[a\]|\$|^# ", outside_code, re.M) and "long" * 60 not in page


def test_labels():
    assert label("$5 é 東\n" + "x" * 20, 12) == r"\$5 é �\nxxx…"
    assert list(map(compact, [0, -0.12549, 999.9, 48_250_001, 1e20])) == ["0", "-0.125", "1k", "48.3M", "1e+20"]


def test_a_steps_own_pictures_are_titled_by_their_names(tmp_path):
    store = Store(tmp_path)
    with store.draft(Recipe("names", 1, {}, {})) as draft:
        (draft.out / "inner").mkdir(parents=True)
        for name in ("label-balance.png", "inner/hidden.png"):
            Image.new("RGB", (4, 4)).save(draft.out / name)
        version = store.commit(draft, Report())
    markdown = render(store, version, reused=False)
    assert "### Label balance" in markdown and pictures(markdown) == [(version / "label-balance.png").read_bytes()]


def test_a_failure_only_warns_and_is_not_cached(store, caplog):
    version = store.current("number-graphs")
    path = store.current("normalise") / "attributes.parquet"
    whole = path.read_bytes()
    path.write_text("damaged")
    assert len(pictures(render(store, version, reused=False))) == 1
    assert "could not draw number_graphs:example" in caplog.text
    caplog.clear()
    path.write_bytes(whole)
    assert len(pictures(render(store, version, reused=True))) == 2


def test_a_damaged_cache_is_redrawn_and_one_that_cannot_be_written_only_warns(store, caplog):
    version = store.current("names")
    markdown = render(store, version, reused=True)
    (cached,) = (store.root / "cache" / "figures").iterdir()
    cached.write_text("{")
    assert render(store, version, reused=True) == markdown
    shutil.rmtree(store.root / "cache")
    (store.root / "cache").touch()
    assert render(store, version, reused=True) == markdown and "could not cache" in caplog.text
    caplog.clear()
