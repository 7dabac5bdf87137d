"""Lets PyTorch, with or without its CUDA build, have "cuda" tensors.

Such a tensor is an ordinary one on the CPU whose storage has a mark, so PyTorch's own operations run on the CPU. A
kernel gets a copy of the storage in device memory: see `storages.Visit`.
"""

from __future__ import annotations

from types import ModuleType


def install(module: ModuleType) -> None:
    from warpglass.front_ends.cuda_tensors import modes, torch_cuda

    torch_cuda.install(module)
    modes.install(module)
