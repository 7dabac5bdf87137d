"""Takes over PyTorch's `load` and `load_inline` for sources with CUDA in them.

They are built against engine/compile/include/pytorch, which takes seconds where PyTorch's own headers take minutes, and
which needs no CUDA build of PyTorch.
"""

import functools
import hashlib
import inspect
import json
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from warpglass import program
from warpglass.extensions import definitions
from warpglass.front_ends import bridge, sources, strings

Request = Mapping[str, Any]
"""The arguments of `load` or `load_inline`, by name."""


def _listed(value: Any) -> list[str]:
    return [os.fspath(value)] if isinstance(value, str | os.PathLike) else [os.fspath(each) for each in value or ()]


def _flags(request: Request) -> Iterator[str]:
    def words(name: str) -> list[str]:
        return shlex.split(" ".join(_listed(request.get(name))))

    yield f"-DTORCH_EXTENSION_NAME={request['name']}"
    yield from words("extra_cuda_cflags")
    yield from (word for word in words("extra_cflags") if word.startswith(("-D", "-U", "-I", "-std")))
    yield from (word for word in words("extra_ldflags") if word.startswith(("-l", "-L")))
    yield from (f"-I{Path(folder).absolute()}" for folder in _listed(request.get("extra_include_paths")))


def _build(request: Request, files: list[str], folder: Path | None = None) -> ModuleType:
    # Each build has a file of its own, since a library is loaded once for each path. Findings read its lines later.
    library = Path(tempfile.mkdtemp(dir=program.scratch()), "extension.so")
    try:
        program.call(["nvcc", "-shared", "-Xcompiler", "-fPIC", *_flags(request), *files, "-o", library], folder)
    except program.Error as error:
        log = str(error).replace(f"{folder}/", "") if folder else error
        raise bridge.UnsupportedError(f"cannot build the extension {request['name']}:\n{log}") from None
    return definitions.load(request["name"], library)


def _load(request: Request) -> ModuleType | None:
    files = _listed(request["sources"])
    return _build(request, files) if any(name.lower().endswith(".cu") for name in files) else None


def _write(path: Path, text: str) -> None:
    """Another process may be compiling the same text."""
    if not path.exists() or path.read_bytes() != text.encode():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())


def _with_copies(text: str, folder: Path) -> str:
    """A build spells a file as seen from its own source. So #line names a copy of the script that lies below that."""

    def moved(directive: re.Match[str]) -> str:
        source = sources.users_source(directive[2])
        if source is None or not (folder / source.path).resolve().is_relative_to(folder.resolve()):
            return directive[0]
        _write(folder / source.path, source.text)
        return directive[1] + json.dumps(str(folder / source.path), ensure_ascii=False)

    return re.sub(r'(?m)^(#line \d+ )"(.*)"$', moved, text)


def _load_inline(request: Request) -> ModuleType | None:
    if not request.get("cuda_sources"):
        return None

    def text(name: str) -> str:
        return "#include <torch/extension.h>\n" + "".join(map(strings.with_lines, _listed(request.get(name))))

    texts = {"cuda.cu": text("cuda_sources"), "main.cpp": text("cpp_sources")}
    if functions := _listed(request.get("functions")):
        lines = "".join(f'  m.def("{name}", {name});\n' for name in functions)
        texts["main.cpp"] += f"\nPYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {{\n{lines}}}\n"
    # The same text has the same path in each run, so the compilers' cache knows it.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "warpglass-extensions")
    folder = cache / hashlib.sha256(repr(texts).encode()).hexdigest()[:16]
    for name, each in texts.items():
        _write(folder / name, _with_copies(each, folder))
    return _build(request, list(texts), folder)


def _replace(module: ModuleType, name: str, ours: Callable[[Request], ModuleType | None]) -> None:
    theirs = getattr(module, name)

    @functools.wraps(theirs)
    def load(*arguments: Any, **named: Any) -> Any:
        return ours(inspect.signature(theirs).bind(*arguments, **named).arguments) or theirs(*arguments, **named)

    # A notebook may have imported the name before it began to watch.
    for holder in (module, sys.modules["__main__"]):
        if getattr(holder, name, None) is theirs:
            setattr(holder, name, load)


def install(module: ModuleType) -> None:
    _replace(module, "load", _load)
    _replace(module, "load_inline", _load_inline)
