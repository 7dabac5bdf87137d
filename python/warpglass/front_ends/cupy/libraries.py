"""What CuPy has only as machine code: cuBLAS and cuRAND become ours, and NumPy does the sorting."""

import ctypes
import functools
import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import cupy
import numpy

from warpglass.front_ends import bridge

_CUBLAS_CONSTANTS = {
    "OP_N": 0, "OP_T": 1, "OP_C": 2, "POINTER_MODE_HOST": 0, "POINTER_MODE_DEVICE": 1, "SIDE_LEFT": 0, "SIDE_RIGHT": 1,
    "FILL_MODE_LOWER": 0, "FILL_MODE_UPPER": 1, "DIAG_NON_UNIT": 0, "DIAG_UNIT": 1, "DEFAULT_MATH": 0,
    "TENSOR_OP_MATH": 1, "GEMM_DEFAULT": -1, "GEMM_DEFAULT_TENSOR_OP": 99, "COMPUTE_32F": 68,
    "COMPUTE_32F_PEDANTIC": 69, "COMPUTE_32F_FAST_TF32": 77, "COMPUTE_64F": 70, "COMPUTE_64F_PEDANTIC": 71,
}  # fmt: skip
_CURAND_CONSTANTS = {
    "RNG_PSEUDO_DEFAULT": 100, "RNG_PSEUDO_XORWOW": 101, "RNG_PSEUDO_MRG32K3A": 121, "RNG_PSEUDO_MTGP32": 141,
    "RNG_PSEUDO_MT19937": 142, "RNG_PSEUDO_PHILOX4_32_10": 161,
}  # fmt: skip


@functools.cache
def _our_libraries() -> ctypes.CDLL:
    return ctypes.CDLL(str(bridge.libraries() / "libwarpglass_libraries.so"))


class _Library(ModuleType):
    """Stands in for one of CuPy's modules, whose functions are the library's without their prefix."""

    def __init__(self, prefix: str, constants: dict[str, int]) -> None:
        super().__init__(f"cupy_backends.cuda.libs.{prefix}")
        self._prefix = prefix
        vars(self).update({f"{prefix.upper()}_{name}": value for name, value in constants.items()}, available=True)

    def _call(self, name: str, *arguments: Any) -> None:
        symbol = self._prefix + name[0].upper() + name[1:]
        function = getattr(_our_libraries(), symbol + "_v2", None) or getattr(_our_libraries(), symbol, None)
        if not function:
            raise bridge.UnsupportedError(f"CuPy calls {symbol}, which Warpglass does not have")
        if status := function(*arguments):
            raise RuntimeError(f"{symbol} fails with status {status}")

    def __getattr__(self, name: str) -> Callable[..., int | None]:
        if not name[0].islower():
            raise AttributeError(name)
        return functools.partial(self._run, name)

    def _run(self, name: str, *arguments: Any) -> int | None:
        words: list[Any] = [ctypes.c_uint64(int(each)) for each in arguments]
        if "Normal" in name:  # The mean and the deviation.
            words[3:] = map(ctypes.c_double if name.endswith("Double") else ctypes.c_float, arguments[3:])
        if name.startswith(("create", "get")):
            result = ctypes.c_uint64()
            words.insert(0 if name.startswith("create") else len(words), ctypes.byref(result))
            self._call(name, *words)
            return result.value
        if not name.startswith(("set", "destroy")):
            self._call("setStream", words[0], ctypes.c_uint64(cupy.cuda.get_current_stream().ptr))
        self._call(name, *words)
        return None


def _array_at(pointer: int, shape: Any, dtype: Any) -> Any:
    size = int(numpy.prod(shape)) * numpy.dtype(dtype).itemsize
    return cupy.ndarray(shape, dtype, cupy.cuda.MemoryPointer(cupy.cuda.UnownedMemory(pointer, size, None), 0))


def _sort(dtype: Any, data: int, _scratch: int, shape: Any) -> None:
    array = _array_at(data, shape, dtype)
    array.set(numpy.sort(array.get()))


def _argsort(dtype: Any, indices: int, data: int, _scratch: int, shape: Any) -> None:
    _array_at(indices, shape, numpy.intp).set(numpy.argsort(_array_at(data, shape, dtype).get(), kind="stable"))


def _lexsort(dtype: Any, indices: int, keys: int, count: int, length: int) -> None:
    _array_at(indices, (length,), numpy.intp).set(numpy.lexsort(_array_at(keys, (count, length), dtype).get()))


def _refuse_generator(*_arguments: Any, **_options: Any) -> None:
    raise bridge.UnsupportedError(
        "CuPy has the kernels of cupy.random.default_rng only as machine code. "
        "Use cupy.random.rand and its like, or NumPy's generator and cupy.asarray"
    )


def install() -> None:
    package = importlib.import_module("cupy_backends.cuda.libs")
    for name, constants in (("cublas", _CUBLAS_CONSTANTS), ("curand", _CURAND_CONSTANTS)):
        library = _Library(name, constants)
        sys.modules[library.__name__] = vars(package)[name] = library
    vars(cupy.cuda.thrust).update(sort=_sort, argsort=_argsort, lexsort=_lexsort)
    cupy.random.default_rng = _refuse_generator
    # Without CUB, CuPy compiles reductions of its own.
    cupy._core.set_routine_accelerators([])
    cupy._core.set_reduction_accelerators([])
