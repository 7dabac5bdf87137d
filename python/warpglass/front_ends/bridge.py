"""The calls into our runtime that are not CUDA's. runtime/scripts/bridge.cpp has their other side."""

import atexit
import ctypes
import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

from warpglass.front_ends import sources
from warpglass.front_ends.values import Parameter


class UnsupportedError(RuntimeError):
    """The script needs what Warpglass lacks. `exec` prints only the message, and ends with status 2."""


@dataclass(frozen=True)
class Dialect:
    """A library's own words for phrases of the findings, which are written for CUDA C++."""

    name: str
    phrases: Mapping[str, str]


class _Connection:
    def __init__(self, libraries: Path) -> None:
        self.libraries = libraries
        self.runtime = ctypes.CDLL(str(libraries / "warpglass-toolkit/libwarpglass_for_python.so"))
        if not hasattr(ctypes.CDLL("libcuda.so.1"), "__warpglassCompile"):
            raise UnsupportedError("this process has loaded NVIDIA's driver. Start it again, and use Warpglass first")
        self.numbers: dict[str, int | None] = {}
        self._find_frame = ctypes.CFUNCTYPE(ctypes.c_uint64)(_current_frame)
        self.runtime["__warpglassUseScriptFrames"](self._find_frame)
        atexit.register(self.runtime["__warpglassUseScriptFrames"], None)


_connection: _Connection | None = None


def connect(libraries: Path) -> bool:
    """Loads the runtime under the driver's name. Returns false if that was done before."""
    global _connection
    if _connection:
        return False
    if sys.platform != "linux":
        raise UnsupportedError("kernels in Python are checked only on Linux. On Windows, use WSL")
    try:
        _connection = _Connection(libraries)
    except OSError as error:
        raise UnsupportedError(f"{sys.executable} cannot load Warpglass's runtime: {error}") from error
    return True


def _connected() -> _Connection:
    assert _connection, "activate() comes first"
    return _connection


def runtime() -> ctypes.CDLL:
    """Has the functions of the driver API and of the runtime API."""
    return _connected().runtime


def libraries() -> Path:
    return _connected().libraries


def _call(name: str, result: Any, *arguments: Any) -> Any:
    function = runtime()["__warpglass" + name]
    function.restype = result
    return function(*arguments)


def encode(text: str) -> bytes:
    return text.encode(errors="replace")


def to_json(value: Any) -> bytes:
    return encode(json.dumps(value, ensure_ascii=False))


def source_number(filename: str) -> int | None:
    """Makes one of the user's files known to the runtime. None for a library's."""
    numbers = _connected().numbers
    if filename not in numbers:
        numbers[filename] = None
        if source := sources.users_source(filename):
            lines = sources.partial_reads(source.text)
            partial_reads = (ctypes.c_uint32 * len(lines))(*lines)
            texts = encode(source.path), encode(source.text)
            numbers[filename] = _call(
                "AddScriptSource", ctypes.c_uint32, *texts, partial_reads, ctypes.c_size_t(len(lines))
            )
    return numbers[filename]


def frame_number(frame: FrameType, line: int | None) -> int:
    """A line as the runtime knows it, or 0 for one of a library."""
    number = source_number(frame.f_code.co_filename)
    return 0 if number is None else number << 32 | (line or 0)


def _current_frame() -> int:
    frame = sys._getframe().f_back
    while frame and source_number(frame.f_code.co_filename) is None:
        frame = frame.f_back
    return frame_number(frame, frame.f_lineno) if frame else 0


def add_dialect(dialect: Dialect) -> None:
    """Host code's findings use the dialect of the latest launch, and before any launch the one that was added last."""
    texts = [encode(text) for pair in dialect.phrases.items() for text in pair]
    phrases = (ctypes.c_char_p * len(texts))(*texts)
    _call("AddDialect", None, encode(dialect.name), phrases, ctypes.c_size_t(len(dialect.phrases)))


@contextmanager
def describe_launch(parameters: Sequence[Parameter]) -> Iterator[None]:
    """Around a launch, with an entry for each parameter in its PTX. For CUDA C++, only their types are looked at."""
    _call("DescribeLaunch", None, to_json({"parameters": [each.description() for each in parameters]}))
    try:
        yield
    finally:
        _call("DescribeLaunch", None, b"")


def compile_cuda(path: str, source: str, flags: Sequence[str]) -> dict[str, str]:
    """With Warpglass's own compilers. Gives `ptx`, `debug_ptx` and `shared_as_locals`, or else the error's `log`."""
    job = to_json({"path": path, "source": source, "flags": list(flags)})
    answer: dict[str, str] = json.loads(_call("Compile", ctypes.c_char_p, job))
    return answer


def checks_indices() -> bool:
    """Whether a kernel should have checks of its own: not on a GPU, nor with --fast or in a profile."""
    return bool(_call("ChecksIndices", ctypes.c_bool))


def end_script(failed_frame: int) -> None:
    _call("EndScript", None, ctypes.c_uint64(failed_frame))


def refuse_script() -> None:
    """Writes the report so far, and ends the process with status 2."""
    sys.stdout.flush()
    sys.stderr.flush()
    _call("RefuseScript", None)


def require_version(library: str, version: str, oldest: str, newest: str) -> None:
    """Says so if the version is outside those that are tested. `newest` stands for all that begin with it."""

    def numbers(text: str) -> list[int]:
        return [int(part) for part in re.findall(r"\d+", text)]

    if not (numbers(oldest) <= numbers(version) and numbers(version)[: len(numbers(newest))] <= numbers(newest)):
        tested = oldest if oldest == newest else f"{oldest} to {newest}"
        print(
            f"warpglass: this is {library} {version}, and Warpglass is tested with {tested}. It may not work.",
            file=sys.stderr,
        )
