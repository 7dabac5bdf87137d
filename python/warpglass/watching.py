"""Collects what kernels do between two points of a Python program."""

import contextlib
import ctypes
import functools
import os
from collections.abc import Iterator
from typing import Any

from warpglass import program
from warpglass.runs import Record, Run

_open: list[Run] = []


@functools.cache
def _function(name: str) -> Any:
    """From the first call on, this process's CUDA libraries use the simulator."""
    from warpglass import front_ends
    from warpglass.front_ends import bridge

    try:
        front_ends.activate(program.folder("libraries"))
    except bridge.UnsupportedError as error:
        raise program.Error(str(error)) from None
    function = bridge.runtime()[f"__warpglass{name}"]
    function.restype = ctypes.c_char_p if name == "EndPeriod" else None
    return function


def _begin_period() -> None:
    from warpglass.front_ends import sources

    _function("BeginPeriod")(ctypes.c_bool(sources.script() is not None))


def _end_period() -> None:
    record = Record()
    problem = _function("EndPeriod")(os.fsencode(record.report), os.fsencode(record.capture))
    if record.report.exists():
        record.read()
        if record.launches or record.findings or record.hints:
            for run in _open:
                run._records.append(record)
    if problem:
        raise program.Error(problem.decode(errors="replace"))


def _catch_up() -> None:
    """Gives the open runs what has happened so far."""
    try:
        if _open:
            _end_period()
    finally:
        _begin_period()


def add(record: Record) -> None:
    """For work that another process did."""
    if _open:
        _catch_up()
    for run in _open:
        run._records.append(record)


@contextlib.contextmanager
def watch() -> Iterator[Run]:
    """Checks the kernels that are launched in the block, on the simulator.

    A kernel's fault raises no exception here. It is one of the run's findings.
    """
    run = Run()
    _catch_up()
    _open.append(run)
    run._catch_up = _catch_up
    try:
        yield run
    finally:
        run._catch_up = lambda: None
        try:
            _end_period()
        finally:
            _open.remove(run)
            if _open:
                _begin_period()


def activate() -> None:
    """Sends this process's kernels to the simulator from now on, as the first `watch` does.

    Call it before a library first uses its device, if that comes before any `watch`.
    """
    with watch():
        pass
