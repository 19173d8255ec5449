"""Prints a row for each model. The exit status is 1 if one fails, or if its losses on the device are not the CPU's."""

import argparse
import sys
import time
import traceback
from functools import partial

import numpy as np
import torch

from benchmarks.gpu.cases import CASES
from benchmarks.gpu.data import QUICK, Data, Sizes
from benchmarks.gpu.running import Run, train
from numkb.errors import NumkbError
from numkb.models.device import describe, pick_device, precision_for

AIM = 20
THREADS = 2
CPU = torch.device("cpu")
FULL_GAP, MIXED_GAP = 0.005, 0.05
"""How far a loss may be from the CPU's, as a share of it. Even in 32 bits, cuDNN multiplies in TF32."""
GRADIENT_GAP = 0.03
"""An untrained model has much the same loss whatever it computes, so its gradient in 32 bits is compared as well."""
COLUMNS = ["MB a batch", "collating", "CPU ex/s"]
DEVICE_COLUMNS = ["device ex/s", "ratio", f"aim of {AIM}", "peak MB", "32-bit gap", "16-bit gap", "grad. gap", "losses"]


def gap(run: Run, reference: Run, precision: torch.dtype | None = None) -> float:
    """In float16 only the first loss counts, since updates are skipped until the gradients' scale has been found."""
    gaps = np.abs(run.losses - reference.losses) / np.abs(reference.losses)
    return float(gaps[0] if precision == torch.float16 else gaps.max())


def gradient_gap(run: Run, reference: Run) -> float:
    """The length of the difference, as a share of the reference's."""
    squares = [
        [float(each.square().sum()) for each in (run.gradients.get(name, 0) - expected, expected)]
        for name, expected in reference.gradients.items()
    ]
    return float(np.sqrt(np.divide(*np.sum(squares, 0))))


def measured(name: str, data: Data, device: torch.device, updates: int, threads: int) -> tuple[list[str], bool]:
    """The row's cells, and whether the device agrees with the CPU.

    They are compared without dropout. The device is then timed as a run uses it: with dropout, and in 16 bits.
    """
    run = partial(train, name, data, threads=threads)
    cpu = run(CPU, updates, mixed=False, dropout=False)
    cells = [f"{cpu.sent / 1e6:.1f}", f"{cpu.collating:.1%}", f"{cpu.speed:,.0f}"]
    if device == CPU:
        return cells, True
    mixed = (precision := precision_for(device, None)) is not None
    full = run(device, updates, mixed=False, dropout=False)
    half = run(device, updates, mixed=True, dropout=False) if mixed else None
    gaps = [gap(full, cpu), half and gap(half, cpu, precision), gradient_gap(full, cpu)]
    agree = all((each or 0) <= most for each, most in zip(gaps, (FULL_GAP, MIXED_GAP, GRADIENT_GAP), strict=True))
    timed = run(device, 4 * updates, mixed=mixed, dropout=True)
    ratio = timed.speed / cpu.speed
    cells += [f"{timed.speed:,.0f}", f"{ratio:.1f} x", "met" if ratio >= AIM else "missed"]
    cells += ["" if timed.memory is None else f"{timed.memory / 1e6:,.0f}"]
    return [*cells, *("" if each is None else f"{each:.3%}" for each in gaps), "agree" if agree else "DIFFER"], agree


def show(name: str, cells: list[str]) -> None:
    print(f"{name:<17}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def peak_memory() -> str:
    if sys.platform == "win32":
        return "is not measured on Windows"
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.1f} GB"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--device", choices=["auto", "cpu", "cuda", "mps"], default="auto")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES), metavar="MODEL", help=" ".join(CASES))
    parser.add_argument("--quick", action="store_true", help="tiny sizes, whose speeds mean nothing")
    parser.add_argument("--threads", type=int, default=THREADS, help="of the CPU; the aim is for %(default)s")
    options, start, failed = parser.parse_args(arguments), time.perf_counter(), []
    if options.threads < 1:
        parser.error("--threads must be 1 or more")
    try:
        device = pick_device(options.device)
    except NumkbError as error:
        parser.error(str(error).replace("runtime.device", "--device"))
    against = "alone" if device == CPU else f"against {describe(device)}"
    print(f"torch {torch.__version__}: the CPU (threads: {options.threads}) {against}")
    show("model", COLUMNS if device == CPU else COLUMNS + DEVICE_COLUMNS)
    data = Data(QUICK if options.quick else Sizes())
    for name in options.only:
        try:
            cells, agree = measured(name, data, device, 4 if options.quick else 8, options.threads)
        except (RuntimeError, NumkbError):  # The other models may still work.
            traceback.print_exc()
            cells, agree = ["FAILED"], False
        show(name, cells)
        failed += [] if agree else [name]
    print(f"{time.perf_counter() - start:.0f} s, peak main memory {peak_memory()}")
    if failed:
        print(f"Failed, or the losses differ: {', '.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
