"""Tries torch, FAISS or the encoder in a process of its own, since a broken library may crash the one that loads it."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from numkb.config.settings import EncoderSettings, PullSettings, RuntimeSettings
from numkb.errors import NumkbError

SECONDS = 300


class Broken(Exception):
    """The probe crashed or hung. The message is the last that it said."""


def probe(name: str, given: Mapping[str, Any], environment: Mapping[str, str] | None = None) -> Any:
    """The result of the function of that name. Its `NumkbError` is raised here."""
    with TemporaryDirectory() as folder:
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", __name__, name, json.dumps(given), folder],
                env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise Broken(f"it gave no answer in {SECONDS} s") from None
        if done.returncode:
            last = done.stderr.strip().rpartition("\n")[2].rstrip(".")
            raise Broken(last if done.returncode == 1 and last else f"it crashed with status {done.returncode}")
        result, refusal = json.loads(Path(folder, "result.json").read_bytes())
    if refusal:
        raise NumkbError(refusal)
    return result


def _device(given: dict[str, Any], scratch: Path) -> dict[str, Any]:
    import torch

    from numkb.models.device import cuda_problem, describe, pick_device

    settings, found = RuntimeSettings(**given), {"torch": str(torch.__version__)}
    try:
        device = pick_device(settings.device, settings.processes)
        weights = torch.ones(8, 8, device=device, requires_grad=True)
        (weights @ weights).sum().backward()
    except NumkbError as error:
        return found | {"device": None, "problem": str(error)}
    except RuntimeError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        return found | {
            "device": None,
            "problem": f"A trial failed: {cause}. Free the device, or set runtime.device=cpu.",
        }
    idle = cuda_problem() if settings.device == "auto" and device.type != "cuda" else None
    return found | {"device": describe(device), "problem": idle}


def _faiss(given: dict[str, Any], scratch: Path) -> dict[str, Any]:
    """A search, beside torch as in a run if it is to be on the GPU."""
    import numpy as np

    from numkb.io.faiss_indexes import by_inner_product, gpus, load_faiss

    if given["gpu"]:
        import torch

        torch.cuda.init()
    faiss, rows = load_faiss(), np.eye(8, dtype=np.float32)
    on_gpu = given["gpu"] and gpus() > 0
    if by_inner_product(rows, rows, on_gpu)[1][:, 0].tolist() != list(range(8)):
        raise RuntimeError("a search gave a wrong result")
    if on_gpu:
        (torch.eye(8, device="cuda") @ torch.eye(8, device="cuda")).cpu()
    return {"version": faiss.__version__, "gpu build": hasattr(faiss, "StandardGpuResources"), "on gpu": on_gpu}


def _locate(given: dict[str, Any], scratch: Path) -> str:
    from numkb.download.encoder import locate_encoder
    from numkb.storage.store import Store

    return locate_encoder(EncoderSettings(**given), Store(scratch), PullSettings(retries=1, timeout=15)).name


def _load(given: dict[str, Any], scratch: Path) -> int:
    from numkb.download.encoder import locate_encoder
    from numkb.kb.embedder import load_encoder
    from numkb.storage.store import Store

    return load_encoder(locate_encoder(EncoderSettings(**given), Store(scratch)), "cpu").width


if __name__ == "__main__":
    function = {"device": _device, "faiss": _faiss, "locate": _locate, "load": _load}[sys.argv[1]]
    try:
        outcome = [function(json.loads(sys.argv[2]), Path(sys.argv[3])), None]
    except NumkbError as error:
        outcome = [None, str(error)]
    Path(sys.argv[3], "result.json").write_bytes(json.dumps(outcome).encode())
