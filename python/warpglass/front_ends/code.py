"""PTX together with what only Python knows of it. engine/compile/script_code.cpp reads it."""

import codecs
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from warpglass.front_ends import bridge, sources
from warpglass.front_ends.values import Parameter, ValueType

_FILE = re.compile(r'(?m)^(\s*\.file\s+\d+)\s+"((?:[^"\\]|\\.)*)"(?:\s+"((?:[^"\\]|\\.)*)")?')


@dataclass(frozen=True)
class Kernel:
    name: str
    parameters: Sequence[Parameter]  # One for each in its PTX.


@dataclass(frozen=True)
class SharedArray:
    name: str
    type: ValueType
    shape: Sequence[int]  # (0,) if the launch gives its size.


def image(
    ptx: str,
    dialect: bridge.Dialect,
    *,
    is_python: bool,
    kernels: Mapping[str, Kernel] | None = None,
    variables: Mapping[str, SharedArray] | None = None,
    linked: Sequence[str] = (),
    debug_ptx: str = "",
    shared_as_locals: str = "",
) -> bytes:
    """What to give to cuModuleLoadData. `kernels` and `variables` are by their names in the PTX.

    The PTX should have line information. Lines of the user's files count, and all others are a library's.
    """
    first = sources.script() or next((source for source, _ in sources.users_frames()), sources.Source("", "", ""))
    found = {first.filename: first}

    def rename(directive: re.Match[str]) -> str:
        parts = [os.fsdecode(codecs.escape_decode(part.encode())[0]) for part in directive.groups("")[1:]]
        path = PurePath(*parts)
        # A compiler puts a folder before a cell's name, such as <ipython-input-1>.
        source = sources.users_source(path.name if path.name.startswith("<") else str(path))
        if not source:
            return directive[0]
        found[source.filename] = source
        return f'{directive[1]} "{source.name}"'

    ptx, debug_ptx, *linked = (_FILE.sub(rename, text.rstrip("\0")) for text in (ptx, debug_ptx, *linked))
    description = {
        "dialect": dialect.name,
        "is_python": is_python,
        "sources": [{"name": each.name, "path": each.path, "text": each.text} for each in found.values()],
        "kernels": {
            entry: {"name": kernel.name, "parameters": [each.description() for each in kernel.parameters]}
            for entry, kernel in (kernels or {}).items()
        },
        "variables": {symbol: {**vars(array), "type": vars(array.type)} for symbol, array in (variables or {}).items()},
        "linked": linked,
        "debug_ptx": debug_ptx,
        "shared_as_locals": shared_as_locals.rstrip("\0"),
    }
    return bridge.encode(ptx) + b"\n// Described by a script, for Warpglass: " + bridge.to_json(description) + b"\n"
