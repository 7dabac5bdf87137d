"""Numba's CUDA target, both the one inside Numba and the package numba-cuda."""

import importlib.metadata
import sys
from types import ModuleType

from warpglass.front_ends import bridge


def install(cuda: ModuleType) -> None:
    numba = sys.modules["numba"]
    if numba.config.ENABLE_CUDASIM:
        raise bridge.UnsupportedError("Numba uses its own simulator. Start again without NUMBA_ENABLE_CUDASIM")
    bridge.require_version("Numba", importlib.metadata.version("numba"), "0.68", "0.68")
    if getattr(cuda, "implementation", "") == "NVIDIA":
        version = importlib.metadata.version("numba-cuda")
        if not hasattr(cuda.cudadrv.driver, "CtypesFunction"):
            raise bridge.UnsupportedError(
                f"numba-cuda {version} loads its kernels through cuda.core, which Warpglass does not support. "
                "Use an environment without numba-cuda: Numba then takes its own CUDA target"
            )
        bridge.require_version("numba-cuda", version, "0.5", "0.5")

    # Not at the top: own_simulator comes before Numba is there.
    from warpglass.front_ends.numba import kernels

    kernels.install()
