"""Has CuPy compile to PTX, with its own NVRTC and a cache apart, and loads that with its lines and names."""

import functools
import os
import re
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy
from cupy.cuda import compiler, function

from warpglass.front_ends import code, strings, values
from warpglass.front_ends.cupy import earlier
from warpglass.front_ends.cupy.dialect import DIALECT, JIT_DIALECT

_DTYPES = {
    "bool": "?", "signed char": "b", "char": "b", "unsigned char": "B", "short": "h", "unsigned short": "H",
    "int": "i", "unsigned int": "I", "long long": "q", "unsigned long long": "Q", "float16": "e", "float": "f",
    "double": "d", "complex<float>": "F", "complex<double>": "D",
}  # fmt: skip


class _Ptx:
    """Stands in for CuPy's Module and LinkState while it compiles, and only keeps what they are given."""

    data = b""
    mapping = None

    def load(self, data: bytes, _name: str = "") -> None:
        self.data = data

    add_ptr_data = load

    def add_ptr_file(self, _path: str) -> None:
        """That is libcudadevrt.a, whose functions the simulator has by itself."""

    def complete(self) -> bytes:
        return self.data

    def _set_mapping(self, mapping: Any) -> None:
        self.mapping = mapping


def _parameter(declaration: str, aliases: dict[str, str]) -> values.Parameter:
    name = re.findall(r"\w+", declaration)[-1].removeprefix("_raw_")
    array = re.search(r"CArray<\s*(.+?),\s*(\d+)", declaration)
    letter = array and _DTYPES.get(aliases.get(array[1], array[1]).removeprefix("thrust::"))
    if not (array and letter):
        return values.Parameter(name)
    return values.array_before_its_shape(name, values.type_of(numpy.dtype(letter)), int(array[2]))


def _generated_kernels(source: str) -> dict[str, code.Kernel]:
    """Those that CuPy has written. Their arrays are structs, so their names and types come from the text."""
    aliases = {alias: kind for kind, alias in re.findall(r"typedef ([^;]+) (\w+);", source)}
    kernels = {}
    for name, declarations in re.findall(r"__global__ void (\w+)\(([^)]*CArray<[^)]*)\)", source):
        parts = re.findall(r"(?:[^,<]|<(?:[^<>]|<[^<>]*>)*>)+", declarations)
        kernels[name] = code.Kernel(name.partition("__")[0] or name, [_parameter(part, aliases) for part in parts])
    return kernels


def _shared_as_locals(source: str) -> str:
    """NVRTC has no debug data for a __shared__ array, but it has for a local one."""
    return re.sub(r"(?m)^((?:(?!extern).)+?)(?:static\s+)?__shared__", r"\1", source)


def install() -> None:
    compile_module = compiler._compile_with_cache_cuda
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "warpglass/cupy"

    @functools.wraps(compile_module)
    def compile_described(source: str, options: tuple[str, ...], *arguments: Any, **named: Any) -> Any:
        def to_ptx(text: str, *more: str) -> Any:
            # nvcc would give machine code, and NVRTC takes the same options.
            given = ["nvrtc" if each == "nvcc" else each for each in arguments]
            return compile_module(text, (*options, *more), *given, **named)

        source = earlier.with_lines(source)
        is_users = strings.is_marked(source)
        try:
            compiled = to_ptx(source, "-lineinfo") if is_users else to_ptx(source)
        except compiler.CompileException as error:
            error._msg = strings.with_users_paths(error._msg)
            raise
        kernels = _generated_kernels(source)
        debug_ptx = shared_as_locals = ""
        if is_users and not kernels:
            debug_ptx = to_ptx(source, "-G").data.decode()
            if (changed := _shared_as_locals(source)) != source:
                with suppress(compiler.CompileException):
                    shared_as_locals = to_ptx(changed, "-G", "-w").data.decode()
        is_python = "-DCUPY_JIT_MODE" in options
        module = function.Module()
        module._set_mapping(compiled.mapping)
        module.load(
            code.image(
                compiled.data.decode(),
                JIT_DIALECT if is_python else DIALECT,
                is_python=is_python,
                kernels=kernels,
                debug_ptx=debug_ptx,
                shared_as_locals=shared_as_locals,
            )
        )
        return module

    compiler._use_ptx = True
    compiler._get_cudadevrt_path = lambda: ""
    compiler.get_cache_dir = lambda: str(cache)
    compiler.function = SimpleNamespace(Module=_Ptx, LinkState=_Ptx)
    compiler._compile_with_cache_cuda = compile_described
