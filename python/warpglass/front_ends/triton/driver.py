"""What Triton asks of a device."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

from triton.backends.compiler import GPUTarget
from triton.backends.driver import DriverBase
from triton.backends.nvidia.driver import ty_to_cpp

from warpglass.front_ends import libcuda
from warpglass.front_ends.libcuda import Attribute
from warpglass.front_ends.triton import benchmark
from warpglass.front_ends.triton.launcher import Launcher, load_binary

_PROPERTIES = {
    "max_shared_mem": Attribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
    "max_num_regs": Attribute.MAX_REGISTERS_PER_BLOCK,
    "multiprocessor_count": Attribute.MULTIPROCESSOR_COUNT,
    "warpSize": Attribute.WARP_SIZE,
    "sm_clock_rate": Attribute.CLOCK_RATE,
    "mem_clock_rate": Attribute.MEMORY_CLOCK_RATE,
    "mem_bus_width": Attribute.GLOBAL_MEMORY_BUS_WIDTH,
}


class Utils:
    load_binary = staticmethod(load_binary)

    def get_device_properties(self, device: int | None) -> dict[str, int]:
        return {name: libcuda.attribute(attribute) for name, attribute in _PROPERTIES.items()}

    def fill_tma_descriptor(
        self,
        address: int,
        swizzle: int,
        element_size: int,
        element_type: int,
        block: Sequence[int],
        shape: Sequence[int],
        strides: Sequence[int],
        padding: int,
    ) -> bytes:
        def reverse(kind: Any, values: Sequence[int]) -> Any:
            return (kind * len(shape))(*reversed(values))

        l2_promotion_128, alignment, size = 2, 64, 128
        room = ctypes.create_string_buffer(size + alignment)
        start = -ctypes.addressof(room) % alignment
        libcuda.call(
            "cuTensorMapEncodeTiled",
            *(ctypes.byref(room, start), element_type, len(shape), ctypes.c_void_p(address)),
            reverse(ctypes.c_uint64, shape),
            reverse(ctypes.c_uint64, [stride * element_size for stride in strides[:-1]]),
            reverse(ctypes.c_uint32, block),
            reverse(ctypes.c_uint32, [1] * len(shape)),
            *(0, swizzle, l2_promotion_128, padding),
        )
        return room.raw[start : start + size]


class Driver(DriverBase):  # type: ignore[misc]
    utils = Utils()
    launcher_cls = Launcher

    @classmethod
    def is_active(cls) -> bool:
        return True

    def map_python_to_cpp_type(self, ty: str) -> str:
        return str(ty_to_cpp(ty))

    def get_current_device(self) -> int:
        return 0

    def set_current_device(self, device: int) -> None:
        pass

    def get_current_stream(self, device: int) -> int:
        return 0

    def get_device_capability(self, device: int | None = None) -> tuple[int, int]:
        return libcuda.capability()

    def get_current_target(self) -> Any:
        major, minor = libcuda.capability()
        return GPUTarget("cuda", major * 10 + minor, libcuda.attribute(Attribute.WARP_SIZE))

    def get_active_torch_device(self) -> Any:
        import torch

        return torch.device("cuda", 0)

    def get_device_interface(self) -> Any:
        import torch

        return torch.cuda

    def get_benchmarker(self) -> Callable[..., Any]:
        return benchmark.measure
