"""The cell magic %%warpglass."""

import argparse
import shlex
from typing import Any, NoReturn

from warpglass import cuda_cpp, display
from warpglass.program import Error


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Error(message)


def _run_cell(line: str, cell: str, variables: dict[str, Any]) -> object:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("--arg", action="append", default=[])
    for option in ("--name", "--view", "--show"):
        parser.add_argument(option, default="")
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise Error(f"cannot read the first line: {error}") from None
    end = words.index("--") if "--" in words else len(words)
    ours, options = parser.parse_known_args(words[:end])
    source = "\n" + cell  # So that its lines have the cell's numbers.

    if ours.arg or any(option.startswith(("--grid", "--block", "--kernel")) for option in options):
        pairs = [pair.partition("=") for pair in ours.arg]
        run = cuda_cpp.run_kernel(source, {name: variables.get(value, value) for name, _, value in pairs}, options)
    elif "main" in cell:
        run = cuda_cpp.run_program(source, *words[end + 1 :], options=options)
    else:
        raise Error("This cell has no main(). To launch its kernel, give a shape, such as: --grid 4 --block 256")
    if ours.name:
        variables[ours.name] = run
    return run.show(ours.view, select=ours.show)


def load_ipython_extension(shell: Any) -> None:
    """Adds %%warpglass. Importing this package in a notebook does that too."""

    def warpglass(line: str, cell: str) -> object:
        """Runs the cell's CUDA C++ on the simulator, and shows its findings and its views.

        %%warpglass --grid 4 --block 256 --arg x=a --arg n=1000     one kernel, where `a` is a NumPy array
        %%warpglass                                                 a whole program, with a main()

        It takes the options of `warpglass run` or `warpglass exec`, and these:

        --name VARIABLE    keeps the run in that variable
        --view NAME        opens on that view, such as warps
        --show WORDS       selects something, such as "block=3 warp=1"
        """
        try:
            return _run_cell(line, cell, shell.user_ns)
        except Error as error:
            # A compile error needs no traceback of ours, and IPython asks an exception for its own.
            lines = str(error).splitlines()
            error._render_traceback_ = lambda: lines  # type: ignore[attr-defined]
            raise

    shell.register_magic_function(warpglass, magic_kind="cell")


def load_if_in_ipython() -> None:
    if shell := display.running_shell():
        load_ipython_extension(shell)
