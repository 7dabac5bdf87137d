"""Loads a compiled Triton kernel, and launches it with its tensors copied in and out."""

from __future__ import annotations

import ctypes
import math
import operator
from collections.abc import Sequence
from typing import Any

from triton.runtime import _allocation

from warpglass.front_ends import bridge, code, libcuda
from warpglass.front_ends.cuda_tensors import storages
from warpglass.front_ends.triton.arguments import Argument, flatten
from warpglass.front_ends.triton.dialect import DIALECT, unwritten_advice

# CU_FUNC_ATTRIBUTE_*
_MAX_THREADS_PER_BLOCK, _LOCAL_SIZE_BYTES, _NUM_REGS, _MAX_DYNAMIC_SHARED_SIZE_BYTES = 0, 3, 4, 8


def load_binary(name: str, ptx: bytes, shared: int, device: int) -> tuple[Any, Any, int, int, int]:
    """Gives the module, the function, its registers, its spilled words and its largest block."""
    module = libcuda.handle("cuModuleLoadData", code.image(ptx.decode(), DIALECT, is_python=True))
    function = libcuda.handle("cuModuleGetFunction", module, name.encode())
    libcuda.call("cuFuncSetAttribute", function, _MAX_DYNAMIC_SHARED_SIZE_BYTES, shared)
    registers, local_bytes, most_threads = (
        libcuda.number("cuFuncGetAttribute", which, function)
        for which in (_NUM_REGS, _LOCAL_SIZE_BYTES, _MAX_THREADS_PER_BLOCK)
    )
    return module.value, function.value, registers, local_bytes // 4, most_threads


class Launcher:
    def __init__(self, source: Any, metadata: Any) -> None:
        self._signature = source.signature
        self._metadata = metadata

    def __call__(
        self,
        x: int,
        y: int,
        z: int,
        stream: int,
        function: int,
        packed_metadata: Any,
        launch_metadata: Any,
        enter_hook: Any,
        exit_hook: Any,
        *values: Any,
    ) -> None:
        if enter_hook:
            enter_hook(launch_metadata)
        grid = [operator.index(side) for side in (x, y, z)]
        if math.prod(grid) > 0:
            self._launch(grid, function, values)
        if exit_hook:
            exit_hook(launch_metadata)

    def _launch(self, grid: list[int], function: int, values: Sequence[Any]) -> None:
        with storages.Visit(unwritten_advice(math.prod(grid))) as visit:
            arguments = flatten(self._signature, values, getattr(self._metadata, "tensordesc_meta", None), visit)
            on_cuda = any(each.tensor is not None and storages.is_cuda(each.tensor) for each in arguments)
            arguments += self._scratch(math.prod(grid))
            packed = [ctypes.create_string_buffer(each.packed(visit, on_cuda)) for each in arguments]
            with bridge.describe_launch([each.parameter() for each in arguments]):
                self._start(grid, function, (ctypes.c_void_p * len(packed))(*map(ctypes.addressof, packed)))

    def _scratch(self, instances: int) -> list[Argument]:
        """The two pointers that follow a kernel's own parameters. The second is for Triton's profiler."""
        metadata, memory = self._metadata, None
        if size := metadata.global_scratch_size * instances * metadata.num_ctas:
            memory = _allocation._allocator.get()(size, metadata.global_scratch_align, 0)
        return [Argument("scratch", "*u8", memory), Argument("profile_scratch", "*u8", None)]

    def _start(self, grid: list[int], function: int, parameters: Any) -> None:
        metadata = self._metadata
        shape = (grid[0] * metadata.num_ctas, *grid[1:], 32 * metadata.num_warps, 1, 1, metadata.shared)
        name = "cuLaunchCooperativeKernel" if metadata.launch_cooperative_grid else "cuLaunchKernel"
        libcuda.call(name, ctypes.c_void_p(function), *shape, None, parameters, None)
