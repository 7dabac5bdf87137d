"""A run as the output of a notebook's cell: its text, a still picture, and the script that makes that picture live."""

from __future__ import annotations

import base64
import functools
import hashlib
import html
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warpglass import program

_WIDTH, _HEIGHT = 1100, 620


def running_shell() -> Any:
    """IPython's, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def name_of(file: str) -> str:
    """A cell's made-up file becomes "In[5]"."""
    shell = running_shell()
    cell = shell.compile.format_code_name(file) if shell else None
    return str(cell[1]) if cell else file


def _base64(path: Path) -> str:
    return base64.b64encode(path.read_bytes()).decode()


@dataclass
class _Build:
    """The browser build, as web/src/notebook.ts takes it."""

    script: str
    files: str
    version: str
    carrier: tuple[str, str] | None = None

    def must_be_carried(self) -> bool:
        """It is large, so the first output carries it for all. That cell does so again each time it runs."""
        request = getattr(running_shell(), "parent_header", None) or {}
        cell = request.get("metadata", {}).get("cellId")
        if not cell:  # Only the editors that name their cells are known to show all outputs in one page.
            return True
        turn = (cell, request["header"]["msg_id"])
        if self.carrier is not None and (self.carrier[0] != cell or self.carrier == turn):
            return False
        self.carrier = turn
        return True


@functools.cache
def _build_in(data: Path) -> _Build | None:
    web = data / "web"
    if not (web / "notebook").is_dir():
        return None
    app = [web / "notebook/frame.html", web / "engine-asyncify.bin", *sorted(web.glob("fonts/*"))]
    own = [*sorted(data.glob("devices/*.toml")), *sorted(data.glob("shaders/*")), data / "kernels/glossary.toml"]
    files = json.dumps(
        {path.relative_to(web).as_posix(): _base64(path) for path in app}
        | {f"/share/warpglass/{path.relative_to(data).as_posix()}": _base64(path) for path in own}
    )
    script = (web / "notebook/output.js").read_text(encoding="utf-8")
    return _Build(script, files, hashlib.sha256(files.encode()).hexdigest()[:16])


def _still(capture: Path, select: str) -> str:
    picture = capture.with_suffix(".png")
    options = ["--view=window", f"--size={_WIDTH}x{_HEIGHT}", *([f"--show={select}"] if select else [])]
    program.call(["render", capture, *options, "-o", picture])
    return _base64(picture)


def _block(text: str, style: str = "") -> str:
    # MathJax, which would read dollars and backslashes as formulas, leaves <pre> alone.
    return f'<pre style="white-space: pre-wrap; margin: 0 0 0.6em; {style}">{html.escape(text)}</pre>'


@dataclass(frozen=True, repr=False)
class Output:
    """What `Run.show` gives. A notebook displays it."""

    printed: str
    findings: Sequence[object]
    summary: str
    capture: Path | None
    select: str
    keep: object
    """The owner of the capture's file."""

    def __repr__(self) -> str:
        return "\n".join([*self.printed.splitlines(), *map(str, self.findings), self.summary])

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        bundle = {"text/plain": repr(self)}
        parts = [_block(self.printed.rstrip("\n"))] if self.printed else []
        parts += [_block(str(each), "border-left: 3px solid #d55e00; padding-left: 0.7em") for each in self.findings]
        parts.append(_block(self.summary, "font-weight: bold"))
        if self.capture is not None:
            try:
                bundle["image/png"] = _still(self.capture, self.select)
                parts.append(self._views(self.capture, bundle["image/png"]))
            except program.Error as error:
                parts.append(_block(f"There is no picture: {error}"))
        return bundle | {"text/html": f"<div>{''.join(parts)}</div>"}

    def _views(self, capture: Path, still: str) -> str:
        picture = (
            f'<img src="data:image/png;base64,{still}" alt="The run in the views of Warpglass" '
            'style="display: block; width: 100%; max-width: none; margin: 0">'
        )
        frame = f'style="position: relative; max-width: {_WIDTH}px"'
        build = _build_in(program.folder("data"))
        if build is None:
            return f"<div {frame}>{picture}</div>"
        carried = {"capture": _base64(capture)} | ({"build": build.files} if build.must_be_carried() else {})
        data = "".join(f'<script type="text/plain" class="{name}">{text}</script>' for name, text in carried.items())
        return (
            f'<div class="warpglass-views" data-version="{build.version}" data-show="{html.escape(self.select)}" '
            f"{frame}>{picture}{data}</div><script>{build.script}</script>"
        )
