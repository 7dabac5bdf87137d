"""CuPy has NVIDIA's runtime linked into one of its modules, and that works only with NVIDIA's driver.

So each function of that copy, in this process's memory, becomes a jump to ours of the same name.
"""

import ctypes
import mmap
import re
import struct
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from warpglass.front_ends import bridge

_NEED_NO_DRIVER = {"cudaGetErrorName", "cudaGetErrorString", "cudaRuntimeGetVersion"}
_NOT_SUPPORTED = 801
_SYMBOL_TABLE = 2
_FUNCTION = 2

# From cudaDeviceProp of CUDA 13 to that of CUDA 12: the start and end of each run of fields, and its new start.
_PROPERTY_RUNS = [(0, 384, 0), (384, 388, 388), (388, 396, 396), (396, 404, 408), (404, 592, 420), (592, 620, 612)]
_PROPERTY_RUNS += [(624, 652, 640), (652, 672, 672), (672, 756, 696)]
# The fields that CUDA 13 has dropped: the offset of each, and the attribute with its value.
_OLD_PROPERTIES = {348: 13, 384: 15, 392: 17, 404: 20, 416: 69, 608: 36, 668: 87}

_callbacks: list[Any] = []  # They must live as long as the jumps to them.


def _functions_in(elf: bytes) -> dict[str, int]:
    (first,), (count,) = struct.unpack_from("Q", elf, 0x28), struct.unpack_from("H", elf, 0x3C)
    sections = list(struct.iter_unpack("4xI16xQQI20x", elf[first : first + 64 * count]))
    functions = {}
    for kind, start, size, names in sections:
        for name, info, address in struct.iter_unpack(
            "IB3xQ8x", elf[start : start + size] if kind == _SYMBOL_TABLE else b""
        ):
            at = sections[names][1] + name
            if info & 0xF == _FUNCTION:
                functions[elf[at : elf.index(0, at)].decode()] = address
    return functions


def _ours(name: str, *arguments: Any) -> int:
    return int(
        bridge.runtime()[name](*(ctypes.c_uint64(each) if isinstance(each, int) else each for each in arguments))
    )


def _device_properties(result: int, device: int) -> int:
    new = ctypes.create_string_buffer(2048)
    if status := _ours("cudaGetDeviceProperties", new, device):
        return status
    ctypes.memset(result, 0, _PROPERTY_RUNS[-1][2])
    for start, end, place in _PROPERTY_RUNS:
        ctypes.memmove(result + place, new.raw[start:end], end - start)
    for place, attribute in _OLD_PROPERTIES.items():
        _ours("cudaDeviceGetAttribute", result + place, attribute, device)
    return 0


def _pointer_attributes(result: int, pointer: int) -> int:
    longer = ctypes.create_string_buffer(128)
    status = _ours("cudaPointerGetAttributes", longer, pointer)
    ctypes.memmove(result, longer, 24)
    return status


def _location(device: int) -> int:
    """A cudaMemLocation, as it is passed in a register."""
    return 2 if ctypes.c_int(device).value < 0 else 1 | ctypes.c_uint(device).value << 32


_OF_CUDA_12: dict[str, Callable[..., int]] = {
    "cudaGetDeviceProperties_v2": _device_properties,
    "cudaPointerGetAttributes": _pointer_attributes,
    "cudaMemAdvise": lambda at, size, advice, device: _ours("cudaMemAdvise", at, size, advice, _location(device)),
    "cudaMemPrefetchAsync": lambda at, size, device, stream: _ours(
        "cudaMemPrefetchAsync", at, size, _location(device), 0, stream
    ),
}


def _as_c_function(function: Callable[..., int]) -> Any:
    _callbacks.append(ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_uint64] * function.__code__.co_argcount)(function))
    return _callbacks[-1]


def _address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _write_jumps(jumps: dict[int, int]) -> None:
    start = min(jumps) // mmap.PAGESIZE * mmap.PAGESIZE
    pages = ctypes.c_void_p(start), ctypes.c_size_t(max(jumps) + 16 - start)
    protect = ctypes.CDLL(None).mprotect
    if protect(*pages, mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC) != 0:
        raise bridge.UnsupportedError("the system does not let Warpglass replace the CUDA runtime inside CuPy")
    for place, target in jumps.items():
        jump = b"\xff\x25\0\0\0\0" + struct.pack("Q", target)  # jmp *0(%rip)
        ctypes.memmove(place, jump, len(jump))
    protect(*pages, mmap.PROT_READ | mmap.PROT_EXEC)


def install(runtime: ModuleType) -> None:
    path = str(runtime.__file__)
    functions = _functions_in(Path(path).read_bytes())
    version = runtime.runtimeGetVersion() // 1000
    if "cudaMalloc" not in functions or version < 12:
        raise bridge.UnsupportedError(
            "Warpglass needs a CuPy for CUDA 12 or 13 that has its symbols, as conda-forge's has"
        )
    base = _address(ctypes.CDLL(path).PyInit_runtime) - functions["PyInit_runtime"]
    older = {name: _as_c_function(function) for name, function in _OF_CUDA_12.items() if version == 12}
    lacking = _as_c_function(lambda: _NOT_SUPPORTED)
    _write_jumps(
        {
            base + offset: _address(older.get(name) or getattr(bridge.runtime(), name, lacking))
            for name, offset in functions.items()
            if re.fullmatch(r"cuda[A-Z]\w+", name) and name not in _NEED_NO_DRIVER
        }
    )
