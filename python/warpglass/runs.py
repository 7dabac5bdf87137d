"""What a run gives: findings, counters and buffers."""

from __future__ import annotations

import json
import linecache
import os
import shutil
import tempfile
import weakref
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from warpglass import display, program

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Finding:
    """A mistake, or a hint. `str` gives it as the command line prints it."""

    kind: str
    """Such as "race" or "out-of-bounds"."""
    file: str
    line: int
    message: str
    advice: str
    related: tuple[tuple[str, int], ...]
    """Other files and lines, such as the other access of a race."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, eq=False)
class Launch:
    kernel: str
    grid: tuple[int, ...]
    block: tuple[int, ...]
    counters: Mapping[str, int] = field(repr=False)
    """Such as "divergent_branches" and "global_load_sectors"."""
    _read_buffers: Callable[[], dict[str, NDArray[Any]]] = field(repr=False)

    @cached_property
    def buffers(self) -> Mapping[str, NDArray[Any]]:
        """Each array after the launch, by its parameter's name. Those of very long or large runs are not kept."""
        return self._read_buffers()

    def __str__(self) -> str:
        def size(axes: tuple[int, ...]) -> str:
            return str(axes[0]) if axes[1:] == (1, 1) else str(axes[:2] if axes[2] == 1 else axes)

        return f"{self.kernel}<<<{size(self.grid)}, {size(self.block)}>>>"


class Record:
    """The report and the capture of one piece of work, in a folder that lasts as long as this does."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="warpglass-"))
        self.report = self.folder / "report.json"
        self.capture = self.folder / "run.wgc"
        self.findings: list[Finding] = []
        self.hints: list[Finding] = []
        self.launches: list[Launch] = []
        self.output = ""
        owner, folder = os.getpid(), self.folder
        weakref.finalize(self, lambda: shutil.rmtree(folder, ignore_errors=True) if os.getpid() == owner else None)

    def read(self, shown_as: Mapping[str, str] | None = None) -> None:
        """`shown_as` gives other names for files that the user never named."""
        report = json.loads(self.report.read_text(encoding="utf-8"))
        self.findings = [_finding(each, shown_as or {}) for each in report["findings"]]
        self.hints = [_finding(each, shown_as or {}) for each in report["hints"]]
        earlier: Counter[str] = Counter()
        for each in report["launches"]:
            kernel = each["kernel"]
            buffers = partial(self._buffers, kernel, earlier[kernel])
            self.launches.append(Launch(kernel, tuple(each["grid"]), tuple(each["block"]), each["counters"], buffers))
            earlier[kernel] += 1

    @cached_property
    def _unpacked(self) -> list[dict[str, Any]]:
        return list(json.loads(program.call(["buffers", self.capture, self.folder]).stdout))

    def _buffers(self, kernel: str, turn: int) -> dict[str, NDArray[Any]]:
        import numpy as np

        for row in [row for row in self._unpacked if row["kernel"] == kernel][turn : turn + 1]:
            return {name: np.load(file) for name, file in zip(row["names"], row["files"], strict=True)}
        return {}


def _finding(fields: Mapping[str, Any], shown_as: Mapping[str, str]) -> Finding:
    places = [(each["file"], each["line"]) for each in (fields, *fields["related"])]
    (file, line), *related = [(shown_as.get(file, file), line) for file, line in places]
    lines = [
        (f"{display.name_of(file)}:{line}: " if file else "")
        + f"{fields['kind'].replace('-', ' ')}: {fields['message']}"
    ]
    for path, number in dict.fromkeys(places):
        linecache.checkcache(path)
        if code := linecache.getline(path, number).rstrip():
            lines.append(f"{number:5} | {code}")
    if fields["advice"]:
        lines.append(f"  {fields['advice']}")
    return Finding(fields["kind"], file, line, fields["message"], fields["advice"], tuple(related), "\n".join(lines))


def _once_each(findings: list[Finding]) -> list[Finding]:
    first: dict[object, Finding] = {}
    for finding in findings:
        first.setdefault((finding.kind, finding.file, finding.line, finding.related), finding)
    return list(first.values())


class Run:
    """What kernels did. As the last line of a notebook's cell, it shows the views."""

    def __init__(self, *records: Record) -> None:
        self._records = list(records)
        self._catch_up: Callable[[], None] = lambda: None

    def _all(self) -> list[Record]:
        self._catch_up()
        return self._records

    @property
    def findings(self) -> list[Finding]:
        """The mistakes, once for each kind and line."""
        return _once_each([finding for record in self._all() for finding in record.findings])

    @property
    def hints(self) -> list[Finding]:
        """Advice on speed, and on what works but deserves a word."""
        return _once_each([hint for record in self._all() for hint in record.hints])

    @property
    def launches(self) -> list[Launch]:
        return [launch for record in self._all() for launch in record.launches]

    @property
    def counters(self) -> dict[str, int]:
        """Summed over all launches."""
        totals: Counter[str] = Counter()
        for launch in self.launches:
            totals.update(launch.counters)
        return dict(totals)

    @property
    def buffers(self) -> dict[str, NDArray[Any]]:
        """Each array by its parameter's name, after the last launch that had one of that name."""
        return {name: array for launch in self.launches for name, array in launch.buffers.items()}

    @property
    def output(self) -> str:
        """What `launch` or `run_program` printed."""
        return "".join(record.output for record in self._all())

    def check(self) -> None:
        """Raises AssertionError if there is a finding."""
        __tracebackhide__ = True  # For pytest.
        if self.findings:
            raise AssertionError(str(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the capture that the views show, as a .wgc file for the window."""
        capture = self._capture()
        if capture is None:
            raise program.Error("No kernel ran, so there is nothing to save.")
        shutil.copyfile(capture, path)

    def show(self, view: str = "", *, select: str = "") -> display.Output:
        """For a notebook: opens on that view, such as "warps", and selects as in a lesson's link: "block=3 warp=1"."""
        words = f"view={view} {select}" if view else select
        return display.Output(self.output, self.findings, self._summary(), self._capture(), words.strip(), keep=self)

    def _capture(self) -> Path | None:
        """The first with a finding, or else the last."""
        records = [record for record in self._all() if record.capture.exists()]
        chosen = [record for record in records if record.findings] or records[-1:]
        return chosen[0].capture if chosen else None

    def _summary(self) -> str:
        count, launches = len(self.findings), self.launches
        found = {0: "No findings", 1: "1 finding"}.get(count, f"{count} findings")
        if not launches:
            return f"{found}. No kernel ran."
        return f"{found} in {launches[0] if len(launches) == 1 else f'{len(launches)} launches'}."

    def __repr__(self) -> str:
        return "\n".join([*self.output.splitlines(), *map(str, self.findings), self._summary()])

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        return self.show()._repr_mimebundle_(**options)
