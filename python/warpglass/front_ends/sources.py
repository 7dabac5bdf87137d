"""Which files are the user's own, their text, and how the user would spell their paths."""

import ast
import linecache
import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

OUR_FOLDER = str(Path(__file__).parent.parent) + os.sep
_RUNNER = str(Path(OUR_FOLDER).with_name("run_script.py"))
_LIBRARY_PATHS = (OUR_FOLDER, _RUNNER, sysconfig.get_path("stdlib") + os.sep, "<string>")
_DOWNLOADS = {"copy_to_host", "get", "asnumpy", "from_device", "memcpy_dtoh", "memcpy_dtoh_async", "Out"}


@dataclass(frozen=True)
class Source:
    filename: str  # As Python knows it.
    path: str  # As findings show it.
    text: str

    @property
    def name(self) -> str:
        """For compilers, each of which has its own way with quotes and accents."""
        return "/" + re.sub(r"[^\w./-]", lambda odd: f"_{ord(odd[0]):x}", self.filename, flags=re.ASCII).lstrip("/")


_known: dict[str, Source | None] = {}
_script: list[Source] = []


def add(source: Source) -> Source:
    _known[source.filename] = _known[source.name] = source
    return source


def set_script(typed: str) -> Source:
    """The file that `exec` runs. It is the user's wherever it lies, and other files are spelled as seen from it."""
    filename = str(Path(typed).absolute())
    _script[:] = [add(Source(filename, typed, _text_of(filename)))]
    return _script[0]


def script() -> Source | None:
    return _script[0] if _script else None


def _text_of(filename: str) -> str:
    if lines := linecache.getlines(filename):
        return "".join(lines)
    try:
        return Path(filename).read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return ""


def _shown_path(filename: str) -> str:
    folder, shown = (
        (Path(_script[0].filename).parent, Path(_script[0].path).parent) if _script else (Path.cwd(), Path())
    )
    for spelling in (folder, folder.resolve()):
        if Path(filename).is_relative_to(spelling):
            return str(shown / Path(filename).relative_to(spelling))
    return filename


def _is_librarys(filename: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(filename).parts)
    return is_installed or filename.startswith(_LIBRARY_PATHS)


def users_source(filename: str) -> Source | None:
    """None for a library's file, and for code that has no text. A notebook's cell is a file too."""
    if filename not in _known:
        _known[filename] = None
        if not _is_librarys(filename) and (text := _text_of(filename)):
            add(Source(filename, _shown_path(filename), text))
    return _known[filename]


def users_frames() -> Iterator[tuple[Source, int]]:
    """The user's lines on this thread's stack, the innermost first."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if source := users_source(frame.f_code.co_filename):
            yield source, frame.f_lineno
        frame = frame.f_back


def is_called_by_user(*through: str) -> bool:
    """Whether the user's code made this call, directly or through the modules with these names."""
    frame: FrameType | None = sys._getframe()
    while frame and (frame.f_code.co_filename.startswith(OUR_FOLDER) or frame.f_globals.get("__name__") in through):
        frame = frame.f_back
    return frame is not None and users_source(frame.f_code.co_filename) is not None


def partial_reads(text: str) -> list[int]:
    """The lines that copy an array from the device, of which the script then uses only slices, or nothing.

    The runtime cannot see what NumPy reads. A script that takes a slice may know that nothing wrote the rest.
    """
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return []
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    def is_partial(use: ast.AST) -> bool:
        parent = parents[use]
        if isinstance(parent, ast.Subscript) and parent.value is use:
            return any(isinstance(part, ast.Slice) and (part.lower or part.upper) for part in ast.walk(parent.slice))
        return isinstance(parent, ast.Attribute) and parent.attr in ("shape", "dtype", "size", "nbytes")

    def is_used_in_part(array: ast.AST, copy: ast.Call) -> bool:
        if not isinstance(array, ast.Name):
            return False
        uses = (node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
        return all(is_partial(use) for use in uses if use.id == array.id and use.lineno > (copy.end_lineno or 0))

    lines: list[int] = []
    for call in nodes:
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr in _DOWNLOADS):
            continue
        parent = parents[call]
        is_filled = call.args and (call.func.attr == "Out" or isinstance(parent, ast.Expr))
        array = call.args[0] if is_filled else parent.targets[0] if isinstance(parent, ast.Assign) else call
        if is_partial(call) or is_used_in_part(array, call):
            whole = parent if call.func.attr == "Out" and isinstance(parent, ast.Call) else call
            lines += range(whole.lineno, (whole.end_lineno or 0) + 1)
    return lines
