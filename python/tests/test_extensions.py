"""PyTorch's `load` and `load_inline`, under `warpglass exec`."""

import json
import sys
from pathlib import Path

import pytest

from warpglass import program

SCRIPTS = Path(__file__).parent / "scripts"


@pytest.fixture(autouse=True)
def interpreter(monkeypatch):
    monkeypatch.setenv("WARPGLASS_PYTHON", sys.executable)


def test_an_inline_kernel_runs_and_has_the_scripts_lines(tmp_path):
    done = program.call(["exec", "inline_extension.py", "--report", tmp_path / "report.json"], SCRIPTS)
    assert done.stdout.splitlines() == [
        "tensor([ 1.,  2.,  5., 10.], device='cuda:0')",
        "x must be a CUDA tensor",
        "expected scalar type Float but found Double",
    ]
    finding = json.loads((tmp_path / "report.json").read_text())["findings"][0]
    assert (finding["kind"], finding["file"], finding["line"]) == ("out-of-bounds", "inline_extension.py", 11)


def test_a_loaded_file_agrees_with_pytorch():
    done = program.call(["exec", "loaded_extension.py"], SCRIPTS)
    assert (done.returncode, done.stdout) == (0, "right\n"), done.stderr
