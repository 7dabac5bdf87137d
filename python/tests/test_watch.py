"""warpglass.watch, in a process of its own: how that ends is part of what is tested."""

import os
import subprocess
import sys
from pathlib import Path

TESTS = """
import cupy, numpy as np
import pytest
import warpglass
from numba import cuda

@cuda.jit
def fill(a, n):
    if cuda.grid(1) < n:
        a[cuda.grid(1)] = 7

@cuda.jit
def spin(a):
    while cuda.atomic.add(a, 0, 0) == 0:
        pass

ones = cupy.RawKernel('extern "C" __global__ void ones(float* a) { a[threadIdx.x] = 1; }', "ones")

@cuda.jit
def corner(grid):
    grid[1, 2] = 1

def test_a_kernel_that_is_older_than_the_first_block_is_checked():
    with warpglass.watch() as run:
        ones((1,), (5,), (cupy.empty(4, "f"),))
        corner[1, 1](np.zeros((2, 3)))
    assert [(each.kind, each.line) for each in run.findings] == [("out-of-bounds", 17)]
    assert run.buffers["grid"].tolist() == [[0, 0, 0], [0, 0, 1]]
    assert run.buffers.keys() == {"a", "grid"}

def test_a_fault_or_a_hang_spoils_no_later_block():
    for _ in range(2):
        with warpglass.watch() as guilty:
            fill[1, 32](np.zeros(8, np.int32), 32)
            spin[1, 1](np.zeros(1, np.int32))
        assert [(each.kind, each.line) for each in guilty.findings][0] == ("out-of-bounds", 10)
        assert guilty.findings[1].kind == "hang"
        a = np.zeros(8, np.int32)
        with warpglass.watch() as innocent:
            fill[1, 32](a, 4)
        assert innocent.findings == []
        assert list(a) == list(innocent.buffers["a"]) == [7] * 4 + [0] * 4
        assert innocent.counters["global_store_requests"] == 1

def test_blocks_nest_and_see_cuda_cpp():
    with warpglass.watch() as outer:
        fill[1, 32](np.zeros(8, np.int32), 8)
        with warpglass.watch() as inner:
            warpglass.launch("__global__ void other() {}", 1, 1)
        assert [each.kernel for each in outer.launches] == ["fill", "other"]
    assert [each.kernel for each in inner.launches] == ["other"]

@pytest.mark.xfail(strict=True, raises=pytest.fail.Exception)
def test_the_fixture_fails_a_test_with_a_finding(warpglass_run):
    fill[1, 32](np.zeros(8, np.int32), 9)

def test_the_fixture_passes_its_twin(warpglass_run):
    fill[1, 32](np.zeros(8, np.int32), 8)
"""


def test_watching_under_pytest(tmp_path):
    (tmp_path / "test_kernels.py").write_text(TESTS)
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    words = [sys.executable, "-m", "pytest", "-p", "warpglass.pytest_plugin", "-q"]
    done = subprocess.run(words, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert "4 passed, 1 xfailed" in done.stdout, done.stdout + done.stderr
    assert (done.returncode, done.stderr) == (0, "")
