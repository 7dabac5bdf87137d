"""Has Numba compile with line information, and hand us its PTX with the names of the parameters."""

import ctypes
import functools
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
from numba.cuda import codegen, dispatcher
from numba.cuda.cudadrv import driver

from warpglass.front_ends import bridge, code, values
from warpglass.front_ends.numba import lowering
from warpglass.front_ends.numba.dialect import DIALECT
from warpglass.front_ends.values import Parameter

# Numba links NVIDIA's libcudadevrt.a for these, which has only machine code. The header declares their real names.
_GRID_SYNC = """
#include <cooperative_groups.h>
extern "C" __device__ unsigned long long our_cudaCGGetIntrinsicHandle(int) { return 0; }
extern "C" __device__ int our_cudaCGSynchronize(unsigned long long, int) {
  cooperative_groups::this_grid().sync();
  return 0;
}
"""

_kernels: dict[str, code.Kernel] = {}
_raising: set[str] = set()  # Those with debug=True, whose variables Numba reads after each launch.


def _parameters(context: Any, name: str, kind: Any) -> Iterator[Parameter]:
    """Numba passes each member of a value as a parameter of its own."""
    if isinstance(kind, numba.types.Array):
        count = lowering.value_type(numba.types.intp)
        yield from (Parameter(f"{name}.{member}", count, False) for member in ("meminfo", "parent", "size", "itemsize"))
        yield values.array_before_its_shape(name, lowering.value_type(kind.dtype), kind.ndim)
        for member in ("shape", "strides"):
            yield from (Parameter(f"{name}.{member}[{axis}]", count, False) for axis in range(kind.ndim))
    elif isinstance(kind, numba.types.BaseTuple):
        for nth, member in enumerate(kind):
            yield from _parameters(context, f"{name}[{nth}]", member)
    elif isinstance(kind, numba.types.Complex):
        for member in ("real", "imag"):
            yield from _parameters(context, f"{name}.{member}", kind.underlying_float)
    elif isinstance(kind, numba.types.Number | numba.types.Boolean | numba.types.Record):
        yield Parameter(name, lowering.value_type(kind), isinstance(kind, numba.types.Record))
    else:
        yield from (Parameter(name) for _ in context.get_arg_packer([kind]).argument_types)


def _describe_kernels() -> None:
    compile_kernel = dispatcher._Kernel.__init__
    compile_function = dispatcher.compile_cuda

    @functools.wraps(compile_kernel)
    def compile_described(kernel: Any, function: Any, *arguments: Any, **options: Any) -> None:
        with lowering.checking_indices(bridge.checks_indices()):
            compile_kernel(kernel, function, *arguments, **{**options, "lineinfo": not options.get("debug")})
        named = zip(kernel.fndesc.args, kernel.argument_types, strict=True)
        parameters = [each for name, kind in named for each in _parameters(kernel.target_context, name, kind)]
        _kernels[kernel.entry_name] = code.Kernel(function.__name__, parameters)
        if kernel.debug:
            _raising.add(kernel.entry_name)

    @functools.wraps(compile_function)
    def compile_with_lines(*arguments: Any, **options: Any) -> Any:
        return compile_function(*arguments, **{**options, "lineinfo": not options.get("debug")})

    dispatcher._Kernel.__init__ = compile_described
    dispatcher.compile_cuda = compile_with_lines
    # What a GPU's run has cached has no lines, and what we make is not for a GPU's run.
    dispatcher.CUDADispatcher.enable_caching = lambda _: None


def _gather_starred_arguments() -> None:
    """Numba 0.68 has min and max as functions of *x, which its own CUDA target cannot call."""
    find_template = dispatcher.CUDADispatcher.get_call_template

    @functools.wraps(find_template)
    def find_gathered(function: Any, arguments: Any, keywords: Any) -> Any:
        if function.py_func.__code__.co_flags & inspect.CO_VARARGS:
            arguments, keywords = function._compiler.fold_argument_types(arguments, keywords)[1], {}
        return find_template(function, arguments, keywords)

    dispatcher.CUDADispatcher.get_call_template = find_gathered


def _compile_linked(path: str, source: str) -> str:
    compiled = bridge.compile_cuda(path, source, ["-rdc=true"])
    if "log" in compiled:
        raise driver.LinkerError(compiled["log"])
    return compiled["ptx"]


def _linked_ptx(file: Any) -> str:
    """Of a path, or of one of numba-cuda's objects that have a name and data."""
    path = Path(file.name if hasattr(file, "data") else file)
    if path.suffix not in (".ptx", ".cu"):
        raise bridge.UnsupportedError(
            f"a kernel links {path}, which is machine code. Link its .cu or .ptx file instead"
        )
    data = file.data if hasattr(file, "data") else path.read_bytes()
    text: str = data.decode() if isinstance(data, bytes) else data
    return text if path.suffix == ".ptx" else _compile_linked(str(path), text)


def _without_unused_variables(ptx: str) -> str:
    """Numba declares several for a kernel's exceptions, and the views would show them as arrays."""
    declaration = r"(?m)^[. a-z]*\.global \.align \d+ \.\w+ ([\w$]+);$"
    return re.sub(declaration, lambda found: found[0] if ptx.count(found[1]) > 1 else "", ptx)


def _image(library: Any, cc: tuple[int, int] | None = None) -> bytes:
    ptx = library.get_asm_str(cc=cc)
    linked = [_linked_ptx(file) for file in library._linking_files]
    if library.needs_cudadevrt:
        linked.append(_compile_linked(str(Path(__file__).with_name("grid.cu")), _GRID_SYNC).replace("our_cuda", "cuda"))
    kernels = {entry: _kernels[entry] for entry in re.findall(r"\.entry\s+([\w$]+)", ptx) if entry in _kernels}
    if _raising.isdisjoint(kernels):
        ptx = _without_unused_variables(ptx)
    variables = lowering.shared_arrays_in(ptx)
    return code.image(ptx, DIALECT, is_python=True, kernels=kernels, variables=variables, linked=linked)


class _LazyAttributes:
    """Numba asks for each kernel's registers, and seldom looks. Counting them takes a run of ptxas."""

    def __init__(self, read: Any) -> None:
        self._read = read

    def __getattr__(self, name: str) -> Any:
        return getattr(self._read(), name)


def _load_ptx() -> None:
    get_ptx = codegen.CUDACodeLibrary.get_asm_str
    read_attributes = driver.CtypesFunction.read_func_attr_all
    codegen.CUDACodeLibrary.get_asm_str = lambda *given, **named: lowering.with_checks_defined(get_ptx(*given, **named))
    codegen.CUDACodeLibrary.get_cubin = _image
    driver.CtypesFunction.read_func_attr_all = lambda function: _LazyAttributes(lambda: read_attributes(function))


def _our_driver() -> ctypes.CDLL:
    library = ctypes.CDLL("libcuda.so.1")
    # Numba prefers a function's _v2. CUDA 13 has added these two, which have one more parameter.
    for name in ("cuCtxGetDevice", "cuCtxSynchronize"):
        setattr(library, f"{name}_v2", library[name])
    return library


def install() -> None:
    bridge.add_dialect(DIALECT)
    vars(driver.driver).update(lib=_our_driver(), is_initialized=False, initialization_error=None)
    _describe_kernels()
    _gather_starred_arguments()
    _load_ptx()
    lowering.install()
