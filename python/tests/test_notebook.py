"""The example notebook, and what a cell displays."""

import base64
import json
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

import warpglass
from warpglass import display

EXAMPLE = Path(__file__).parents[1] / "examples/first-steps.ipynb"


@pytest.fixture
def shell(tmp_path):
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))
    shell.display_formatter.ipython_display_formatter.enabled = False
    warpglass.load_ipython_extension(shell)
    yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_the_example_shows_what_its_text_says(shell, monkeypatch):
    monkeypatch.setattr(display, "_still", lambda *_: "")  # The next test draws one.
    for cell in json.loads(EXAMPLE.read_text())["cells"]:
        if cell["cell_type"] == "code":
            shell.run_cell("".join(cell["source"])).raise_error()
    names = shell.user_ns
    assert list(names["y"][:4]) == [0, 1, 1, 9]
    assert names["sectors"] == {1: 4, 2: 8, 4: 16, 8: 32}
    (race,) = names["guilty"].findings
    assert race.kind == "race" and "a[t] = tile[63 - t]" in str(race) and "cuda.syncthreads()" in race.advice
    assert list(names["innocent"].buffers["a"][:2]) == [63, 62]
    (overrun,) = names["whole"].findings
    assert (overrun.kind, overrun.file, overrun.line) == ("out-of-bounds", "program.cu", 6)
    assert names["whole"].output == "an illegal memory access was encountered\n"
    assert str(race).startswith("In[")


def test_an_output_has_text_and_a_picture_and_users_text_stays_text(shell):
    kernel = '__global__ void k(int* a) { a[1] = printf("<script>"); /* </pre><b> */ }'
    bundle = shell.run_cell_magic("warpglass", "--grid 1 --block 1 --arg a=zeros:1", kernel)._repr_mimebundle_()
    assert "kernel.cu:2: out of bounds" in bundle["text/plain"]
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    words = bundle["text/html"].partition("<img")[0]
    assert "&lt;script&gt;" in words and "&lt;/pre&gt;&lt;b&gt;" in words and "<script>" not in words


def test_a_cell_with_no_launch_and_no_main_says_so(shell, capsys):
    assert not shell.run_cell("%%warpglass\n__global__ void k() {}").success
    assert capsys.readouterr().out.startswith("This cell has no main().")


def test_one_output_carries_the_browser_build(shell):
    build = display._Build("", "", "")

    def carries(cell, turn):
        shell.parent_header = {"metadata": {"cellId": cell}, "header": {"msg_id": turn}}
        return build.must_be_carried()

    assert [carries(*each) for each in ("a1", "a1", "b2", "a3", (None, "4"))] == [True, False, False, True, True]
