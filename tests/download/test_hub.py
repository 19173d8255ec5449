"""What a run does when the Hugging Face Hub lacks a model, and when it is only down."""

import json
from itertools import repeat

import huggingface_hub
import numpy as np
import pytest
import transformers
from huggingface_hub import constants

from numkb.config.settings import EncoderSettings, PullSettings, Settings
from numkb.correlation.model import load_base
from numkb.download import encoder
from numkb.download.encoder import download, locate_encoder
from numkb.engine.scheduler import run_steps
from numkb.errors import NumkbError, Retryable
from numkb.kb import embedder
from numkb.models.encoder import load_pretrained
from numkb.runs import correlation, preflight
from numkb.storage.store import Store
from numkb.tasks.correlate.sources import locate_base
from numkb.tasks.dag import select
from tests.helpers import make, ntriples, numkb, world
from tests.servers.hub import commit_of, serving_hub

DEFAULT, FALLBACK = EncoderSettings().name, EncoderSettings().fallback
QUICK = PullSettings(retries=2, backoff=0, timeout=0.5)
FAULTS = [429, 500, 502, 503, 504, 520, "reset", "silence"]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A tiny cased BERT. Without its tokenizer_config.json it would still load, but read `Paris` as `paris`."""
    folder, words = tmp_path_factory.mktemp("model"), ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "Paris", "paris"]
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **shape)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words))
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False}))
    others = dict.fromkeys(["pytorch_model.bin", "model.fp16.safetensors", "onnx/model.onnx", "tf_model.h5"], b"no")
    return {path.name: path.read_bytes() for path in folder.iterdir()} | others


@pytest.fixture
def hub(files, tmp_path, monkeypatch):
    """The client reads HF_ENDPOINT and the like when it is imported, so here they are set in its constants."""
    with serving_hub() as hub:
        hub.models = {DEFAULT: files, FALLBACK: files}
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        own = {"ENDPOINT": hub.url, "HUGGINGFACE_CO_URL_TEMPLATE": template, "HF_HUB_CACHE": str(tmp_path / "hub")}
        for name, value in (own | {"HF_HUB_ETAG_TIMEOUT": 0, "HF_HUB_DISABLE_IMPLICIT_TOKEN": True}).items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", hub.url)
        monkeypatch.setattr(encoder, "_settled", {})
        yield hub
    embedder._load.cache_clear()


def located(folder, patience=QUICK, **settings):
    """As a new process finds it."""
    encoder._settled.clear()
    return locate_encoder(EncoderSettings(**settings), Store(folder / "store"), patience)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried_and_never_changes_the_encoder(hub, tmp_path, fault):
    located(tmp_path, name=FALLBACK, patience=PullSettings())
    hub.requests.clear()
    hub.faults = {DEFAULT: repeat(fault)}
    with pytest.raises(Retryable, match=f"did not serve {DEFAULT}.*Run again"):
        located(tmp_path)
    assert hub.requests == [f"HEAD /{DEFAULT}/resolve/main/config.json"] * 3
    hub.faults = {DEFAULT: repeat(fault, 1)}
    assert located(tmp_path).name == DEFAULT


@pytest.mark.parametrize("headers", [{"Retry-After": 7200}, {"RateLimit": '"resolvers";r=0;t=7200'}])
def test_the_pause_that_the_hub_asks_for_is_read(hub, tmp_path, headers):
    hub.faults = {DEFAULT: repeat((429, headers))}
    with pytest.raises(NumkbError, match="asks to wait 7,200 s"):
        located(tmp_path)


@pytest.mark.parametrize(
    "absent",
    [None, (404, {"X-Error-Code": "RepoNotFound"}), (401, {"X-Error-Code": "GatedRepo"}), (403, {}), (404, {})],
)
def test_only_the_default_falls_back_where_the_hub_lacks_it(hub, tmp_path, absent):
    del hub.models[DEFAULT]
    hub.absent = absent or hub.absent
    assert (located(tmp_path).name, located(tmp_path).commit) == (FALLBACK, commit_of(FALLBACK))
    for other in ({"name": "a/b"}, {"fallback": None}, {"revision": "main"}):
        with pytest.raises(NumkbError, match="cannot be loaded: the Hub has no such model") as raised:
            located(tmp_path, **other)
        assert not isinstance(raised.value, Retryable)


@pytest.mark.parametrize("answer", [(401, {"X-Error-Message": "Invalid credentials in Authorization header"}), 200])
def test_a_bad_token_or_a_login_page_does_not_change_the_encoder(hub, tmp_path, answer):
    hub.faults = {DEFAULT: repeat(answer)}
    with pytest.raises(NumkbError, match=f"{DEFAULT} cannot be loaded"):
        located(tmp_path)


def test_a_store_that_was_made_with_the_fallback_keeps_it_through_an_outage(hub, tmp_path):
    del hub.models[DEFAULT]
    (tmp_path / "kb.nt").write_text(ntriples(*world(3)[0]))
    settings = Settings(pull={"dumps": [str(tmp_path / "kb.nt")], "retries": 1, "backoff": 0})
    store, selection = Store(tmp_path / "store"), select(until="embed-schema")
    run_steps(settings, store, selection)
    hub.faults = {"": repeat(503)}
    encoder._settled.clear()
    assert not [state for state in preflight.check(settings, store, selection).values() if isinstance(state, str)]
    with pytest.raises(Retryable):
        preflight.check(settings, Store(tmp_path / "another"), selection)


@pytest.mark.parametrize(
    "request_", ["GET /api/", "HEAD .*tokenizer_config", "GET .*vocab", "HEAD .*safetensors", "GET .*safetensors"]
)
def test_an_outage_in_any_file_leaves_no_half_of_a_model_to_be_loaded(hub, tmp_path, request_):
    found = located(tmp_path, PullSettings())
    hub.faults = {request_: repeat(503)}
    with pytest.raises(Retryable, match="503"):
        download(found, PullSettings(retries=1, backoff=0))
    hub.faults = {request_: repeat(503, 1)}
    download(found, PullSettings(retries=1, backoff=0))
    assert not [each for each in hub.requests if each.endswith((".bin", ".onnx", ".h5", "fp16.safetensors"))]
    hub.requests.clear()
    cased, uncased = embedder.load_encoder(located(tmp_path), "cpu").tokens(["Paris", "paris"])
    assert not np.allclose(cased, uncased)
    assert hub.requests == []


def test_a_mirror_that_lists_no_files_still_serves_the_encoder(hub, tmp_path):
    hub.faults = {"/api/": repeat(404)}
    assert embedder.load_encoder(located(tmp_path, PullSettings()), "cpu").width == 8


def test_a_base_model_has_a_stand_in_only_where_the_hub_lacks_a_default(hub, files, tmp_path, caplog):
    settings, store, stand_in = Settings(pull={"retries": 1, "backoff": 0}), Store(tmp_path), "FacebookAI/roberta-base"
    hub.models[stand_in] = files
    hub.faults = {"nli-deberta-v3-base": repeat(503)}
    with pytest.raises(Retryable, match=r"bases\.default"):
        correlation.check(settings, store, correlation.selected(settings, until="correlation-features"))
    hub.faults = {}
    found = locate_base("default", settings, store)
    assert (found.name, load_base(found, "default").width) == (stand_in, 8)
    assert f"{stand_in} stands in" in caplog.text
    with pytest.raises(NumkbError, match=r"Check bases\.default"):
        locate_base("default", Settings(bases={"default": "someone/model"}), store)

    make(store, "features", "correlation-features", {"default_base": found.commit})
    hub.faults = {"": repeat(503)}
    encoder._settled.clear()
    assert locate_base("default", settings, store) == found


def test_the_command_ends_in_one_message_when_the_hub_is_down(hub, tmp_path):
    hub.faults = {DEFAULT: repeat(503)}
    env = {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
    done = numkb("run", "--set=pull.backoff=0", cwd=tmp_path, env=env, check=False)
    assert (done.returncode, "503 Service Unavailable. Run again" in done.stderr) == (1, True)
    assert FALLBACK not in done.stderr + "".join(hub.requests)


@pytest.mark.parametrize("kind", ["AutoModel", "AutoModelForMaskedLM"])
def test_no_kernel_is_taken_from_the_hub_for_inference_or_training(hub, kind):
    model, _ = load_pretrained(DEFAULT, commit_of(DEFAULT), kind)
    assert not any([model.use_kernels, model.train().use_kernels, model.eval().use_kernels])


@pytest.mark.parametrize("name", ["~nobody-at-all", "~nobody-at-all/model", "a b", "a/b/c", "", "a\0b", "x" * 5000])
def test_a_name_that_is_no_model_gets_a_message(hub, tmp_path, name):
    with pytest.raises(NumkbError):
        located(tmp_path, name=name)
    with pytest.raises(NumkbError):
        locate_base("bert", Settings(bases={"bert": name}), Store(tmp_path))
