import pytest

from numkb.cli.configure import PRESETS, configure
from numkb.errors import NumkbError
from numkb.tasks.settings import Settings


def from_file(tmp_path, content, *overrides):
    (tmp_path / "run.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return configure(str(tmp_path / "run.yaml"), [], None, list(overrides))


def test_set_wins_over_the_file_and_the_rest_keeps_its_default(tmp_path):
    settings = from_file(tmp_path, "gnn:\n  layers: 3\n  learning_rate: 1e-4\nseed: 4\n", "gnn.layers=1")
    assert settings == Settings(seed=4, gnn={"layers": 1, "learning_rate": 1e-4})


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("normalise.languages=no", {"normalise": {"languages": ["no"]}}),
        ("normalise.languages=[de, no]", {"normalise": {"languages": ["de", "no"]}}),
        ("normalise.units.a.b=meter", {"normalise": {"units": {"a.b": "meter"}}}),
        ("number-graphs.max_size=9", {"number_graphs": {"max_size": 9}}),
        ("parse.strict=true", {"parse": {"strict": True}}),
        ("encoder.revision=0123", {"encoder": {"revision": "0123"}}),
        ("runtime.dask=tcp://127.0.0.1:1", {"runtime": {"dask": "tcp://127.0.0.1:1"}}),
    ],
)
def test_set_gives_each_value_its_type(override, expected):
    assert configure(None, [], None, [override]) == Settings(**expected)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    assert from_file(tmp_path, "# é\r\nseed: 2\r\ngnn:\r\n".encode(encoding)) == Settings(seed=2)


def test_paths_in_a_file_are_relative_to_it(tmp_path):
    (tmp_path / "kb.nt").touch()
    assert from_file(tmp_path, "pull:\n  dumps: kb.nt\n").pull.dumps == [str(tmp_path / "kb.nt")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("subgraphs:\n  node: 5\n", r"run\.yaml: there is no setting subgraphs\.node\. Did you mean subgraphs\.nodes"),
        ("subgraph:\n  nodes: 5\n", r"no setting subgraph\.nodes\. Did you mean subgraphs\.nodes"),
        ("seed: many\n", "seed is 'many', but it should be a valid integer"),
        ("gnn: 3\n", "gnn is a group of settings"),
        ("seed: 1\nseed: 2\n", "line 2: seed is given twice"),
        ("gnn:\n\tlayers: 1\n", "line 2"),
        ("a: &a [1]\nb: *a\n", "aliases"),
        ("a: " + "[" * 5000, "nesting"),
        ("- seed\n", "name: value"),
        ("transformer:\n  heads: 7\n", "must divide"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    with pytest.raises(NumkbError, match=message):
        from_file(tmp_path, content)


def test_presets():
    correlation = {"correlation-reduced", "correlation-full"}
    assert set(PRESETS) == {"geonames", "paper", "geoquery", "freebase-small", "webqsp", "cwq", *correlation}
    assert configure("geonames", [], None, []) == Settings()
    assert configure("paper", [], None, []).plugin.compare == "all"
