"""Numba's CUDA target, both the one inside Numba and the package numba-cuda."""

from types import ModuleType


def install(cuda: ModuleType) -> None:
    # Not at the top: own_simulator comes before Numba is there.
    from warpglass.front_ends.numba import kernels

    kernels.install(cuda)
