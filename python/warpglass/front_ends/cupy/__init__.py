"""CuPy: its own operations, RawKernel, RawModule, ElementwiseKernel and cupyx.jit."""

from types import ModuleType


def install(cupy: ModuleType) -> None:
    # Not at the top: static_runtime comes before CuPy is there.
    from warpglass.front_ends.cupy import kernels

    kernels.install(cupy)
