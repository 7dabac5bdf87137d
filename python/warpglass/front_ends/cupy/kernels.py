"""CuPy's classes for kernels in strings, which now tell where each string is in the script."""

from types import ModuleType
from typing import Any

import cupy

from warpglass.front_ends import bridge, sources, strings, values
from warpglass.front_ends.cupy import compiler, earlier, libraries
from warpglass.front_ends.cupy.dialect import DIALECT, JIT_DIALECT


def _with_lines(text: Any) -> Any:
    return strings.with_lines(text) if isinstance(text, str) and sources.is_called_by_user() else text


def _launch(kernel: Any, grid: Any, block: Any, args: Any, **options: Any) -> None:
    with bridge.describe_launch([values.argument(each) for each in args]):
        kernel(grid, block, args, **options)


class RawKernel(cupy.RawKernel):  # type: ignore[misc]
    def __init__(self, code: str, *arguments: Any, **options: Any) -> None:
        super().__init__(_with_lines(code), *arguments, **options)

    def __call__(self, grid: Any, block: Any, args: Any, **options: Any) -> None:
        _launch(super().__call__, grid, block, args, **options)


class RawModule(cupy.RawModule):  # type: ignore[misc]
    def __init__(self, *, code: str | None = None, **options: Any) -> None:
        super().__init__(code=_with_lines(code), **options)

    def get_function(self, name: str) -> Any:
        return _ModulesKernel(super().get_function(name))


class _ModulesKernel:
    """A RawModule makes its kernels of CuPy's own class, whose calls cannot be changed."""

    def __init__(self, kernel: Any) -> None:
        vars(self)["_kernel"] = kernel

    def __call__(self, grid: Any, block: Any, args: Any, **options: Any) -> None:
        _launch(self._kernel, grid, block, args, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._kernel, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._kernel, name, value)


class ElementwiseKernel(cupy.ElementwiseKernel):  # type: ignore[misc]
    def __init__(self, in_params: str, out_params: str, operation: str, *arguments: Any, **options: Any) -> None:
        for part in {"preamble", "loop_prep", "after_loop"} & options.keys():
            options[part] = _with_lines(options[part])
        super().__init__(in_params, out_params, _with_lines(operation), *arguments, **options)


def install(module: ModuleType) -> None:
    bridge.require_version("CuPy", module.__version__, "13.4", "14.0")
    bridge.add_dialect(JIT_DIALECT)
    bridge.add_dialect(DIALECT)
    earlier.find()
    compiler.install()
    libraries.install()
    vars(module).update(RawKernel=RawKernel, RawModule=RawModule, ElementwiseKernel=ElementwiseKernel)
    # The pool rounds sizes up and hands out used memory, which would hide overruns and unwritten elements.
    module.cuda.set_allocator(None)
