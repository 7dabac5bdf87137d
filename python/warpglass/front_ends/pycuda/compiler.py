"""PyCUDA would run nvcc for machine code. Our own compile takes its place, and gives PTX with lines and names."""

import functools
from pathlib import Path
from types import ModuleType
from typing import Any

from pycuda import driver

from warpglass.front_ends import bridge, code, sources, strings
from warpglass.front_ends.pycuda.dialect import DIALECT


def _compile_plain(source: str, options: list[str], *_unused: Any) -> bytes:
    compiled = bridge.compile_cuda(str(Path.cwd() / "<string>.cu"), source, options)
    if "log" in compiled:
        raise driver.CompileError(
            "the kernel does not compile", options, stderr=strings.with_users_paths(compiled["log"])
        )
    return code.image(
        compiled["ptx"],
        DIALECT,
        is_python=False,
        debug_ptx=compiled["debug_ptx"],
        shared_as_locals=compiled["shared_as_locals"],
    )


def install(compiler: ModuleType) -> None:
    compile_source = compiler.compile

    @functools.wraps(compile_source)
    def compile_with_lines(source: Any, *arguments: Any, **options: Any) -> Any:
        is_users = sources.is_called_by_user(compiler.__name__)
        return compile_source(strings.with_lines(str(source)) if is_users else source, *arguments, **options)

    vars(compiler).update(compile=compile_with_lines, compile_plain=_compile_plain)
