"""warpglass.launch and warpglass.run_program."""

import numpy as np
import pytest

import warpglass

KERNELS = """
__global__ void add(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i];
}
__global__ void turn(float2* z, bool speak) {
  z[threadIdx.x] = make_float2(-z[threadIdx.x].y, z[threadIdx.x].x);
  if (speak && threadIdx.x == 0) printf("<b>turned</b>\\n");
}
"""


def add(*arguments, **named):
    return warpglass.launch(KERNELS, 4, 32, *arguments, kernel="add", **named)


def test_results_arrive_in_the_arrays():
    x, y = np.arange(100, dtype=np.float32), np.ones(100, np.float32)
    run = add(x, y, 100)
    assert (y == x + 1).all()
    assert (run.buffers["y"] == y).all()
    assert run.findings == []
    assert run.counters["divergent_branches"] == 1
    assert run.counters["global_store_sectors"] == 13  # 400 bytes
    assert repr(run) == "No findings in add<<<4, 32>>>."


def test_arrays_keep_their_type_shape_and_what_was_not_written():
    x, whole = np.full(6, 0.1), np.full((3, 4), 0.3)
    add(x=x, y=whole[:, ::2], n=4)
    assert (x == 0.1).all()
    assert (whole[:2, ::2] == np.float32(0.1) + np.float32(0.3)).all()
    assert (whole[2] == 0.3).all() and (whole[:, 1::2] == 0.3).all()


def test_complex_numbers_and_printing():
    z = np.array([1, 2j], np.complex64)
    run = warpglass.launch(KERNELS, (1, 1), [2], z, True, kernel="turn")
    assert list(z) == [1j, -2]
    assert run.output == "<b>turned</b>\n"


def test_a_finding_has_its_line():
    run = add("iota:100", "zeros:128", 128)
    (finding,) = run.findings
    assert (finding.kind, finding.file, finding.line) == ("out-of-bounds", "kernel.cu", 4)
    assert "y[i] += x[i];" in str(finding)
    with pytest.raises(AssertionError, match=r"x\[100\]"):
        run.check()


def test_a_capture_can_be_saved(tmp_path):
    add("iota:1", "zeros:1", 1).save(tmp_path / "my run.wgc")
    assert '"add"' in warpglass.program.call(["buffers", tmp_path / "my run.wgc", tmp_path]).stdout


def test_mistakes_in_the_call_are_named():
    y = np.ones(4, np.float32)
    with pytest.raises(warpglass.Error, match=r"^kernel\.cu\(1\): error: identifier \"b\""):
        warpglass.launch("__global__ void k() { b = 1; }", 1, 1)
    with pytest.raises(warpglass.Error, match="add has 3 parameters"):
        add(y, y.copy(), 4, 5)
    with pytest.raises(warpglass.Error, match="x is given twice"):
        add(y, y.copy(), 4, x=y)
    with pytest.raises(TypeError, match="list"):
        add([1.0], y, 1)
    with pytest.raises(ValueError, match="shares memory"):
        add(y, y, 4)
