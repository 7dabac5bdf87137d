"""Collects what kernels do between two points of a Python program."""

import contextlib
import ctypes
import functools
import os
import sys
from collections.abc import Iterator

from warpglass import program
from warpglass.runs import Record, Run

_open: list[Run] = []


@functools.cache
def _runtime() -> ctypes.CDLL:
    """From now on, this process's CUDA libraries use the simulator."""
    from warpglass import front_ends

    if sys.platform != "linux":
        raise program.Error("warpglass.watch() needs Linux. On this system, use launch() by itself.")
    folder = program.folder("libraries")
    runtime = ctypes.CDLL(str(folder / "libwarpglass_runtime.so"))
    runtime.warpglassBeginPeriod.restype = None
    runtime.warpglassEndPeriod.restype = ctypes.c_char_p
    front_ends.activate(folder)
    return runtime


def _end_period() -> None:
    record = Record()
    problem = _runtime().warpglassEndPeriod(os.fsencode(record.report), os.fsencode(record.capture))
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
        _runtime().warpglassBeginPeriod()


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
                _runtime().warpglassBeginPeriod()
