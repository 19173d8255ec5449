"""Finds out why torch cannot use the machine's NVIDIA card, and what to do about it."""

import os
import shutil
import subprocess
import warnings
from pathlib import Path
from typing import NamedTuple

import torch

PCI_DEVICES = Path("/sys/bus/pci/devices")
NVIDIA, DISPLAY_CLASS = "0x10de", "0x03"
LEAST_DRIVER = {11: 450, 12: 525, 13: 580}
"""For each major version of CUDA, from NVIDIA's table of minor version compatibility."""
TURING, BLACKWELL = (7, 5), (10, 0)
"""Torch's builds for CUDA 13 have no kernels before the first, and that for CUDA 12.6 has none from the second on."""
SMI_SECONDS = 30
_NO_DEVICES = 6
"""The exit status of `nvidia-smi` when a driver is installed but there is no card."""


class _Card(NamedTuple):
    name: str
    driver: str
    capability: tuple[int, int] | None

    @property
    def newest_cuda(self) -> int:
        """The major version that its driver can run, or 0."""
        branch = self.driver.partition(".")[0]
        return max(
            (cuda for cuda, least in LEAST_DRIVER.items() if branch.isdigit() and int(branch) >= least), default=0
        )


class _NoDriver(Exception):
    """Its message is what `nvidia-smi` said."""


def cuda_works(cards: int = 1) -> bool:
    """Whether torch sees a card, and has kernels for as many as are to be used."""
    return _available() and _missing_kernels(cards) is None


def cuda_problem(cards: int = 1) -> str | None:
    """The cause and the remedy, as sentences. None if there is no NVIDIA card, or if torch can use it."""
    if _available():
        return _missing_kernels(cards)
    least = LEAST_DRIVER.get(_torch_cuda(), max(LEAST_DRIVER.values()))
    try:
        card = _first_card()
    except _NoDriver as error:
        if not (_on_the_bus() if PCI_DEVICES.is_dir() else shutil.which("nvidia-smi")):
            return None
        return (
            f"This machine has an NVIDIA card, but no working driver ({error}). Install NVIDIA's driver {least} or "
            "newer and reboot. In a container, pass the card in, as with `docker run --gpus all`."
        )
    if card is None:
        return None
    if not torch.version.cuda:
        return f"This machine has an {card.name}, but torch {torch.__version__} is built without CUDA. {_remedy(card)}"
    if card.newest_cuda < min(_torch_cuda(), max(LEAST_DRIVER)):
        return (
            f"The {card.name} has driver {card.driver}, but torch {torch.__version__} is built for CUDA "
            f"{torch.version.cuda}, which needs driver {least} or newer. {_remedy(card, least)}"
        )
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return (
            f"This machine has an {card.name}, but torch sees none, and CUDA_VISIBLE_DEVICES is {visible!r}. "
            "Unset it, or set it to a card's number from `nvidia-smi -L`."
        )
    return (
        f"This machine has an {card.name} with driver {card.driver}, but CUDA {torch.version.cuda} does not start on "
        'it. `python -c "import torch; torch.cuda.init()"` gives the reason. Update the driver, and reboot.'
    )


def _available() -> bool:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "CUDA initialization")  # `cuda_problem` says it with the remedy.
        return torch.cuda.is_available()


def _torch_cuda() -> int:
    return int((torch.version.cuda or "0").partition(".")[0])


def _missing_kernels(cards: int) -> str | None:
    """Torch calls such a card available, and fails at the first kernel. Its builds for AMD cards name no CUDA."""
    built = torch.cuda.get_arch_list() if torch.version.cuda else []
    for index in range(min(cards, torch.cuda.device_count())) if built else ():
        capability = torch.cuda.get_device_capability(index)
        if not any(_runs(architecture, capability) for architecture in built):
            build = "12.6" if capability < TURING else "13"
            return (
                f"The {torch.cuda.get_device_name(index)} has compute capability {capability[0]}.{capability[1]}, but "
                f"torch {torch.__version__} has kernels only for {', '.join(built)}. "
                + (_install(build) if capability >= (5, 0) else "No build of this torch has any: use a newer card.")
            )
    return None


def _runs(architecture: str, capability: tuple[int, int]) -> bool:
    """Machine code (`sm_86`) runs on later cards of its major version, and PTX (`compute_86`) on all later ones."""
    kind, _, number = architecture.partition("_")
    built = divmod(int(number.rstrip("af")), 10)
    return built <= capability and (kind == "compute" or built[0] == capability[0])


def _remedy(card: _Card, least: int | None = None) -> str:
    """Names a build of torch that suits both the card and its driver. `least` is the driver that today's needs."""
    capability = card.capability or TURING
    if capability < TURING:
        update = "" if card.newest_cuda >= 12 else f"Update the driver to {LEAST_DRIVER[12]} or newer. "
        return update + _install("12.6")
    if card.newest_cuda >= 13:
        return _install("13")
    update = f"Update the driver to {least or LEAST_DRIVER[13]} or newer"
    if card.newest_cuda < 12:
        return f"{update}." if least else f"{update}. {_install('13')}"
    install = _install("12.9" if capability >= BLACKWELL else "12.6")
    return f"{update}, or else keep it and change torch. {install}" if least else install


def _install(cuda: str) -> str:
    return (
        f"Run `pip uninstall torch`, and install its build for CUDA {cuda} with the command from "
        "https://pytorch.org/get-started/locally/."
    )


def _first_card() -> _Card | None:
    """Old drivers do not know the field `compute_cap`, so it is asked for apart."""
    if not (listed := _query("name,driver_version")):
        return None
    name, _, driver = listed.rpartition(", ")
    try:
        major, minor = map(int, _query("compute_cap").split("."))
        capability = major, minor
    except (_NoDriver, ValueError):
        capability = None
    return _Card(name if name.startswith("NVIDIA") else f"NVIDIA {name}", driver, capability)


def _query(fields: str) -> str:
    """The first card's line, or nothing if there is no card."""
    command = ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=SMI_SECONDS
        )
    except OSError:
        raise _NoDriver("there is no nvidia-smi") from None
    except subprocess.TimeoutExpired:
        raise _NoDriver("nvidia-smi does not answer") from None
    first = (done.stdout + done.stderr).strip().partition("\n")[0].strip()
    if done.returncode == _NO_DEVICES and not _on_the_bus():
        return ""
    if done.returncode:
        raise _NoDriver(f"nvidia-smi ends with status {done.returncode}: {first.rstrip('.')}")
    return first


def _on_the_bus() -> bool:
    """Linux lists a card even with no driver. NVIDIA's network and audio devices are of other classes."""
    return any(
        vendor.read_text().strip() == NVIDIA and vendor.with_name("class").read_text().startswith(DISPLAY_CLASS)
        for vendor in PCI_DEVICES.glob("*/vendor")
    )
