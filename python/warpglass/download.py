"""Installs the Linux download, for a machine such as a hosted notebook's."""

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from warpglass import program
from warpglass.program import Error


def _unpack(address: str, folder: Path) -> None:
    import http.client
    import lzma
    import tarfile
    import urllib.request

    try:
        source = (
            urllib.request.urlopen(address, timeout=60) if "://" in address else Path(address).expanduser().open("rb")
        )
        with source, tarfile.open(fileobj=source, mode="r|*") as archive:
            archive.extractall(folder, filter="data")
    except (tarfile.TarError, lzma.LZMAError, EOFError) as error:
        raise Error(f"{address} is not a whole download of Warpglass: {error}") from None
    except (OSError, http.client.HTTPException) as error:
        raise Error(f"cannot install {address}: {error}") from None


def install(address: str | os.PathLike[str]) -> Path:
    """Unpacks warpglass-linux-x86_64.tar.xz from a URL or a path, and returns the path of the program.

    This process uses that program from now on, and has it on its PATH. It replaces what an earlier call installed.
    """
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise Error("The download is for x86-64 Linux. Elsewhere, install Warpglass yourself, and put it on PATH.")
    target = program.download_folder()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        _unpack(os.fspath(address), Path(scratch))
        unpacked = next(Path(scratch).glob("*/bin/warpglass"), None)
        if unpacked is None:
            raise Error(f"{address} is not a download of Warpglass: it has no bin/warpglass.")
        shutil.rmtree(target, ignore_errors=True)
        unpacked.parents[1].rename(target)
    installed = target / "bin/warpglass"
    os.environ[program.VARIABLE] = str(installed)
    os.environ["PATH"] = f"{installed.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    return installed
