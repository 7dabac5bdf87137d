"""Finds the `warpglass` program, and runs it."""

import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote, urlparse

VARIABLE = "WARPGLASS_PROGRAM"
_MISSING = f"""This package needs the warpglass program, and cannot find it. Do one of these:
  - On Linux, call warpglass.install(ADDRESS), with the URL or the path of warpglass-linux-x86_64.tar.xz.
  - Install the conda package, or run `./dev build` in a clone.
  - If you have the program, put it on PATH, or set {VARIABLE} to its path."""


class Error(Exception):
    """Warpglass could not do what was asked: a compile error, a bad argument, or something that it lacks."""


def download_folder() -> Path:
    """Where `install` puts the download."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "warpglass/download"


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="warpglass-")


def scratch() -> Path:
    """A folder that lasts as long as this process."""
    return Path(_scratch().name)


def _clone() -> Iterator[Path]:
    """The clone that pip installed this package from, if it did."""
    for record in Path(__file__).parents[1].glob("warpglass-*.dist-info/direct_url.json"):
        address = urlparse(json.loads(record.read_text(encoding="utf-8"))["url"])
        if address.scheme == "file":
            folder = Path(unquote(address.path))
            yield from (folder, folder.parent)


def _places() -> Iterator[Path | str]:
    above = Path(__file__).resolve().parents[2]
    yield above / "build/warpglass"  # This file is in a clone,
    yield above.parent.parent / "bin/warpglass"  # or in share/warpglass of an installation.
    yield Path(sys.prefix, "bin/warpglass")
    yield "warpglass"
    yield from (folder / "build/warpglass" for folder in _clone())
    yield download_folder() / "bin/warpglass"
    yield Path.home() / ".pixi/bin/warpglass"


def find() -> str:
    if named := os.environ.get(VARIABLE):
        if found := shutil.which(named):
            return str(Path(found).absolute())
        raise Error(f"{VARIABLE} names {named}, which is not a program.")
    for place in _places():
        if found := shutil.which(place):
            return str(Path(found).absolute())
    raise Error(_MISSING)


def _variables() -> dict[str, str]:
    """The extra "nvcc" of this package installs NVIDIA's compiler where the program would not look."""
    toolkits = (Path(entry, "nvidia/cu13") for entry in sys.path)
    toolkit = next((each for each in toolkits if (each / "bin/nvcc").exists()), None)
    return {**({"CUDA_HOME": str(toolkit.absolute())} if toolkit else {}), **os.environ}


def call(arguments: Sequence[str | Path], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Raises Error for bad input, but not for findings."""
    done = subprocess.run(
        [find(), *arguments],
        cwd=folder,
        env=_variables(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode not in (0, 1):
        raise Error(done.stderr.strip().removeprefix("warpglass: ") or f"warpglass ended with status {done.returncode}")
    return done


@functools.cache
def _folders(program: str) -> dict[str, str]:
    try:
        return {row["name"]: row["path"] for row in json.loads(call(["folders"]).stdout)}
    except (Error, ValueError) as error:
        raise Error(f"{program} is older than this package, or does not work. Install it again. {error}") from None


def folder(name: str) -> Path:
    """The program's "data", or its "libraries"."""
    return Path(_folders(find())[name])
