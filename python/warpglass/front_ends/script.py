"""Runs a script as `python3 script.py` would, with its kernels on Warpglass."""

import builtins
import io
import os
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType, TracebackType

from warpglass.front_ends import activate, bridge, sources

_BAD_INPUT = 2
_PACKAGES = {"cupy", "cupyx", "numba", "numpy", "pycuda", "torch", "triton"}
# By their names, so that no library need be imported to ask.
_COMPILE_ERRORS = {
    "CompilationError",
    "CompileError",
    "CompileException",
    "NumbaError",
    "NvvmError",
    "_JitCompileError",
}


def _entries(traceback: TracebackType | None) -> list[TracebackType]:
    return [traceback, *_entries(traceback.tb_next)] if traceback else []


def _hide_our_frames(error: BaseException | None, seen: set[int]) -> None:
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    kept = None
    for entry in reversed(_entries(error.__traceback__)):
        if not entry.tb_frame.f_code.co_filename.startswith((sources.OUR_FOLDER, "<frozen importlib")):
            kept = TracebackType(kept, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    error.__traceback__ = kept
    _hide_our_frames(error.__cause__, seen)
    _hide_our_frames(error.__context__, seen)


def _refuse(why: str) -> None:
    print(f"warpglass: {why}", file=sys.stderr)
    bridge.refuse_script()


def _fail(error: Exception) -> None:
    lines = [bridge.frame_number(entry.tb_frame, entry.tb_lineno) for entry in _entries(error.__traceback__)]
    bridge.end_script(next(filter(None, reversed(lines)), 0))
    if isinstance(error, bridge.UnsupportedError):
        _refuse(str(error))
    if isinstance(error, ModuleNotFoundError) and error.name in _PACKAGES:
        _refuse(
            f"the script imports {error.name}, which {sys.executable} does not have. "
            "Install it there, or set WARPGLASS_PYTHON to an interpreter that has it"
        )
    _hide_our_frames(error, set())
    sys.excepthook(type(error), error, error.__traceback__)
    if isinstance(error, SyntaxError) or any(kind.__name__ in _COMPILE_ERRORS for kind in type(error).__mro__):
        bridge.refuse_script()
    sys.exit(1)


def _run(filename: str) -> None:
    module = sys.modules["__main__"] = ModuleType("__main__")
    loader = SourceFileLoader("__main__", filename)
    vars(module).update(__file__=filename, __loader__=loader, __builtins__=builtins, __cached__=None)
    exec(compile(Path(filename).read_bytes(), filename, "exec", dont_inherit=True), vars(module))


def main(arguments: list[str]) -> None:
    """Takes the folder of our libraries, any -IFOLDER, the script, and its arguments."""
    libraries, *sys.argv = arguments
    folders = []
    while sys.argv[0].startswith("-I"):
        folders.append(sys.argv.pop(0)[2:])
    script = sources.set_script(sys.argv[0])
    sys.path[:0] = [str(Path(script.filename).resolve().parent), *(str(Path(each).resolve()) for each in folders)]
    if Path(sys.prefix, "conda-meta").is_dir():  # CuPy finds CUDA's headers by this, also if another one is active.
        os.environ["CONDA_PREFIX"] = sys.prefix
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # A hang ends the process without Python's knowledge.
    try:
        activate(libraries)
    except bridge.UnsupportedError as error:
        print(f"warpglass: {error}", file=sys.stderr)
        sys.exit(_BAD_INPUT)
    bridge.source_number(script.filename)
    try:
        _run(script.filename)
    except Exception as error:
        _fail(error)
    finally:
        bridge.end_script(0)
