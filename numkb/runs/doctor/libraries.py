"""Checks torch, the device, FAISS and the encoder. It downloads no model, and writes to no cache."""

import os
from tempfile import TemporaryDirectory

from numkb.config.settings import EncoderSettings, RuntimeSettings
from numkb.errors import NumkbError
from numkb.io.faiss_indexes import uses_faiss
from numkb.runs.doctor import faiss_gpu
from numkb.runs.doctor.machine import Finding
from numkb.runs.doctor.probes import Broken, probe

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_AFRESH = "Run: python -m pip uninstall --yes faiss-cpu faiss-gpu && python -m pip install faiss-cpu"
_FOR_THE_GPU = "numkb install-faiss-gpu"
NEEDS_TORCH = Finding("it cannot be checked without torch", "Mend torch first.")


def check_torch(settings: RuntimeSettings) -> tuple[Finding, Finding]:
    """Torch, and the device."""
    try:
        found = probe("device", settings.model_dump(include={"device", "processes"}))
    except Broken as error:
        remedy = "Run `python -m pip uninstall torch`, and install it as https://pytorch.org/get-started/locally/ says."
        return Finding(f"it cannot be loaded: {error}", remedy), NEEDS_TORCH
    return Finding(found["torch"]), Finding(found["device"] or f"{settings.device} cannot be used", found["problem"])


def check_faiss(gpu: bool) -> Finding:
    """`gpu` says whether runs will use a CUDA device."""
    if not uses_faiss():
        return Finding("not used on this system, where it clashes with torch; NumPy searches in its place")
    wanted = gpu and faiss_gpu.is_offered()
    afresh = f"{_AFRESH} && {_FOR_THE_GPU}" if wanted else _AFRESH
    builds = faiss_gpu.in_site_packages()
    if len(builds) > 1 and not faiss_gpu.is_installed():
        return Finding("faiss-cpu and faiss-gpu are in one folder, where each overwrites the other's files", afresh)
    try:
        found = probe("faiss", {"gpu": gpu})
    except (Broken, NumkbError) as error:
        cause = str(error).partition(". `numkb doctor`")[0]
        return Finding(f"it does not work: {cause}" if builds else "it is not installed", afresh)
    build = f"faiss-{'gpu' if found['gpu build'] else 'cpu'} {found['version']}"
    if not wanted or found["on gpu"]:
        return Finding(f"{build}, searching on the {'GPU' if found['on gpu'] else 'CPU'}")
    if found["gpu build"]:
        return Finding(f"{build} does not see the GPU that torch uses", afresh)
    return Finding(f"{build} leaves the GPU idle", f"Run: {_FOR_THE_GPU}")


def check_encoder(settings: EncoderSettings, in_use: str | None = None) -> Finding:
    """One that is on this machine is loaded. For any other, the Hub is asked. `in_use` is the store's encoder."""
    name = settings.name
    try:
        if not _is_here(name, settings.revision):
            name = _on_hub(settings, in_use)
        found = name if name == settings.name else f"{settings.name} cannot be had here, so {name} stands in; it"
        if not _is_here(name, settings.revision):
            return Finding(f"{found} is on the Hub, and the first run downloads it")
        width = probe("load", settings.model_dump() | {"name": name}, {"HF_HUB_OFFLINE": "1"})
    except NumkbError as error:
        return Finding(f"{name} cannot be used", str(error))
    except Broken as error:
        remedy = "Run `python -m pip install --force-reinstall transformers`, or set encoder.name to another model."
        return Finding(f"{name} cannot be used: {error}", remedy)
    return Finding(f"{found} loads, and is {width} wide")


def _on_hub(settings: EncoderSettings, in_use: str | None) -> str:
    """As in a run, a store that was made with the fallback goes on with it while the Hub is out of reach."""
    try:
        with TemporaryDirectory() as cache:
            return str(probe("locate", settings.model_dump(), {"HF_HUB_CACHE": cache}))
    except NumkbError:
        is_default = settings.name == EncoderSettings().name and not settings.revision
        if is_default and in_use and in_use == settings.fallback and _is_here(in_use, None):
            return in_use
        raise


def _is_here(name: str, revision: str | None) -> bool:
    from huggingface_hub import try_to_load_from_cache

    if os.path.isdir(os.path.expanduser(name)):  # noqa: PTH111, PTH112 (pathlib raises on an unknown user)
        return True
    try:
        return any(isinstance(try_to_load_from_cache(name, file, revision=revision), str) for file in _WEIGHTS)
    except ValueError:  # It is no name on the Hub.
        return False
