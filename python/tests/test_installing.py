"""Getting this package, and the program."""

import functools
import http.server
import os
import shutil
import subprocess
import sys
import tarfile
import threading
from pathlib import Path

import pytest

import warpglass
from warpglass import program

PACKAGE = Path(__file__).parents[1]


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A user with no Warpglass."""
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"})
    return os.environ


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "download/bin").mkdir(parents=True)
    (tmp_path / "download/bin/warpglass").write_text("#!/bin/sh\necho the download\n")
    (tmp_path / "download/bin/warpglass").chmod(0o755)
    with tarfile.open(tmp_path / "download.tar.xz", "w:xz") as packed:
        packed.add(tmp_path / "download", "warpglass-linux-x86_64")
    return tmp_path / "download.tar.xz"


@pytest.fixture
def host(tmp_path):
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_install_takes_a_url_and_a_failure_keeps_the_last(bare, archive, host):
    warpglass.install(f"{host}/{archive.name}")
    with pytest.raises(warpglass.Error, match="404"):
        warpglass.install(f"{host}/other.tar.xz")
    archive.write_bytes(archive.read_bytes()[:90])
    with pytest.raises(warpglass.Error, match="is not a"):
        warpglass.install(archive)
    assert program.call([]).stdout == "the download\n"


def test_the_program_is_told_of_the_nvcc_that_pip_installed(bare, tmp_path, monkeypatch):
    (tmp_path / "nvidia/cu13/bin").mkdir(parents=True)
    (tmp_path / "nvidia/cu13/bin/nvcc").touch()
    monkeypatch.syspath_prepend(tmp_path)
    bare[program.VARIABLE] = "printenv"
    assert program.call(["CUDA_HOME"]).stdout == f"{tmp_path}/nvidia/cu13\n"


def test_pip_installs_from_git_and_the_package_says_how_to_get_the_program(bare, archive, tmp_path):
    def run(*words):
        return subprocess.run(words, env=bare, cwd=tmp_path, capture_output=True, text=True)

    shutil.copytree(PACKAGE, tmp_path / "clone/python", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for words in (["init"], ["add", "."], ["-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "-m", "A"]):
        assert run("git", "-C", "clone", *words).returncode == 0
    address = f"git+{(tmp_path / 'clone').as_uri()}#subdirectory=python"
    pip = run(
        sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-deps", "-t", "a/b", address
    )
    assert pip.returncode == 0, pip.stderr
    assert (tmp_path / "a/b/warpglass/py.typed").exists()

    bare["PYTHONPATH"] = "a/b"
    ask = (sys.executable, "-c", "import warpglass; print(warpglass.program.call([]).stdout)")
    assert "call warpglass.install(ADDRESS)" in run(*ask).stderr
    warpglass.install(archive)
    del bare[program.VARIABLE]
    bare["PATH"] = "/usr/bin:/bin"
    assert "the download" in run(*ask).stdout
