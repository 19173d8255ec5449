"""Gives back to the system what a finished step has freed, so that the steps beside it can have it."""

import ctypes
import gc
import sys
from contextlib import suppress


def release_memory() -> None:
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc keeps freed memory, and has this.
            ctypes.CDLL(None).malloc_trim(0)
