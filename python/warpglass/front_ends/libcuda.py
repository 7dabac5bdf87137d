"""The driver API, for front ends whose library cannot call it by itself."""

from __future__ import annotations

import ctypes
import enum
import functools
from typing import Any

from warpglass.front_ends import bridge


class CudaError(RuntimeError):
    pass


class Attribute(enum.IntEnum):
    """CU_DEVICE_ATTRIBUTE_*"""

    MAX_SHARED_MEMORY_PER_BLOCK = 8
    WARP_SIZE = 10
    MAX_REGISTERS_PER_BLOCK = 12
    CLOCK_RATE = 13
    MULTIPROCESSOR_COUNT = 16
    MEMORY_CLOCK_RATE = 36
    GLOBAL_MEMORY_BUS_WIDTH = 37
    L2_CACHE_SIZE = 38
    MAX_THREADS_PER_MULTIPROCESSOR = 39
    COMPUTE_CAPABILITY_MAJOR = 75
    COMPUTE_CAPABILITY_MINOR = 76
    MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81
    MAX_REGISTERS_PER_MULTIPROCESSOR = 82
    MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97


def ask(name: str, *arguments: Any) -> int:
    """Calls any function of the runtime, and gives its result."""
    return int(_function(name)(*arguments))


@functools.cache
def _function(name: str) -> Any:
    return bridge.runtime()[name]


def call(name: str, *arguments: Any) -> None:
    """In the thread's context, or else in the first device's."""
    context = ctypes.c_void_p()
    _check(ask("cuInit", 0) or ask("cuCtxGetCurrent", ctypes.byref(context)))
    if not context:
        _check(ask("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0) or ask("cuCtxSetCurrent", context))
    _check(ask(name, *arguments))


def _check(status: int) -> None:
    if status:
        words = ctypes.c_char_p()
        ask("cuGetErrorString", status, ctypes.byref(words))
        raise CudaError(f"CUDA error: {(words.value or b'unknown').decode()}")


def handle(name: str, *arguments: Any) -> ctypes.c_void_p:
    """For a function whose first parameter takes a new handle."""
    result = ctypes.c_void_p()
    call(name, ctypes.byref(result), *arguments)
    return result


def number(name: str, *arguments: Any) -> int:
    """Likewise for an int."""
    result = ctypes.c_int()
    call(name, ctypes.byref(result), *arguments)
    return result.value


@functools.cache
def attribute(which: Attribute) -> int:
    return number("cuDeviceGetAttribute", int(which), 0)


def capability() -> tuple[int, int]:
    return attribute(Attribute.COMPUTE_CAPABILITY_MAJOR), attribute(Attribute.COMPUTE_CAPABILITY_MINOR)


def device_name() -> str:
    name = ctypes.create_string_buffer(256)
    call("cuDeviceGetName", name, len(name), 0)
    return name.value.decode()


def memory() -> tuple[int, int]:
    """Free and in all, in bytes."""
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    call("cuMemGetInfo_v2", ctypes.byref(free), ctypes.byref(total))
    return free.value, total.value
