"""The time that a script measures on the device. It is modelled, since the simulator's own time is no GPU's."""

from __future__ import annotations

import ctypes
import functools
import sys
import time
from typing import NamedTuple

from warpglass.front_ends import libcuda


class Reading(NamedTuple):
    kernels_ms: float
    wall_ms: float

    def ms_since(self, start: Reading) -> float:
        """Of the kernels alone, without compiling and copying. Where there were none, PyTorch has done the work."""
        if self.kernels_ms == start.kernels_ms:
            _say_once("PyTorch's own operations run on the CPU here, so their times are not a GPU's")
            return self.wall_ms - start.wall_ms
        _say_once(f"kernels' times are for the {libcuda.device_name()}. On the simulator they come from a model")
        return self.kernels_ms - start.kernels_ms


@functools.cache
def _say_once(words: str) -> None:
    print(f"warpglass: {words}", file=sys.stderr)


def read() -> Reading:
    microseconds = ctypes.c_double()
    libcuda.ask("__warpglassKernelsTime", ctypes.byref(microseconds))
    return Reading(microseconds.value / 1000, time.perf_counter() * 1000)
