"""Runs CUDA C++: one kernel on NumPy arrays, or a whole program."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from warpglass import program, watching
from warpglass.runs import Record, Run

if TYPE_CHECKING:
    from numpy.typing import NDArray

Source = str | os.PathLike[str]
Size = int | Sequence[int]


def _file_of(source: Source, name: str) -> tuple[Path, dict[str, str]]:
    """Its file, and the name that findings give that. The same text gets the same path, so it is compiled once."""
    if not isinstance(source, str) or ("\n" not in source and source.lower().endswith((".cu", ".ptx"))):
        return Path(source).absolute(), {}
    path = Path(program.scratch(), hashlib.sha256(source.encode()).hexdigest()[:16], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(source, encoding="utf-8")
    return path, {str(path): name}


def _call(command: str, source: Source, name: str, words: Sequence[str], record: Record) -> tuple[str, str]:
    """Returns the standard output and the standard error."""
    path, shown_as = _file_of(source, name)
    outputs = [f"--report={record.report}", f"--capture={record.capture}"]
    try:
        done = program.call([command, path, *outputs, *(["-I."] if shown_as else []), *words])
    except program.Error as error:
        raise program.Error(str(error).replace(str(path), shown_as.get(str(path), str(path)))) from None
    if not record.report.exists():
        raise program.Error(done.stderr.strip())
    record.read(shown_as)
    return done.stdout, done.stderr


def _text_of(name: str, value: object) -> str:
    import numpy as np

    if value is None:
        return "null"
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, str | int | float | np.integer | np.floating):
        return str(value)
    if isinstance(value, tuple):
        return ",".join(_text_of(name, part) for part in value)
    raise TypeError(f"The argument {name} is a {type(value).__name__}. It must be a NumPy array or a number.")


def _as_numbers(array: NDArray[Any]) -> NDArray[Any]:
    """Flat, with a complex number as two, and a struct as its bytes."""
    flat = array.flatten()
    return flat.view("u1") if flat.dtype.kind == "V" else flat.view(flat.real.dtype)


def _changed(before: NDArray[Any], after: NDArray[Any]) -> NDArray[Any]:
    """Compares bits, in the kernel's type, so that what it only read is not rounded to that type."""
    import numpy as np

    with np.errstate(all="ignore"):
        bits = f"u{after.itemsize}"
        return np.asarray(before.astype(after.dtype).view(bits) != after.view(bits))


def _copy_back(arrays: Mapping[str, NDArray[Any]], folder: Path) -> None:
    import numpy as np

    for index, (name, array) in enumerate(arrays.items()):
        numbers, after = _as_numbers(array), np.load(folder / f"out-{index}.npy").ravel()
        changed = _changed(np.load(folder / f"in-{index}.npy"), after)
        if not changed.any():
            continue
        if any(other != name and np.shares_memory(array, arrays[other]) for other in arrays):
            raise ValueError(f"The kernel writes to {name}, which shares memory with another argument. Pass a copy.")
        if not array.flags.writeable:
            raise ValueError(f"The kernel writes to {name}, which is read-only. Pass a copy.")
        numbers[changed] = after[changed]
        array[...] = numbers.view(array.dtype).reshape(array.shape)


def _array_words(arrays: Mapping[str, NDArray[Any]], folder: Path) -> Iterator[str]:
    import numpy as np

    for index, (name, array) in enumerate(arrays.items()):
        np.save(folder / f"in-{index}.npy", _as_numbers(array))
        yield from (f"--arg={name}=@{folder / f'in-{index}.npy'}", f"--save={name}={folder / f'out-{index}.npy'}")


def run_kernel(source: Source, arguments: Mapping[str, object], options: Sequence[str]) -> Run:
    """`options` are those of `warpglass run`."""
    import numpy as np

    arrays = {name: value for name, value in arguments.items() if isinstance(value, np.ndarray)}
    words = [f"--arg={name}={_text_of(name, value)}" for name, value in arguments.items() if name not in arrays]
    if not any(option.startswith("--backend") for option in options):
        words.append("--backend=cpu")  # A GPU would find no races.
    record = Record()
    with tempfile.TemporaryDirectory(prefix="warpglass-") as folder:
        words += _array_words(arrays, Path(folder))
        record.output, _ = _call("run", source, "kernel.cu", [*words, "--quiet", *options], record)
        _copy_back(arrays, Path(folder))
    watching.add(record)
    return Run(record)


def launch(
    source: Source,
    grid: Size,
    block: Size,
    *arguments: object,
    kernel: str = "",
    shared: int = 0,
    options: Sequence[str] = (),
    **named: object,
) -> Run:
    """Runs one kernel of CUDA C++ on the simulator. What it writes to an array is in that array afterwards.

    `source` is the code, or the path of a file. The kernel's arguments go in order, or by their names. Each is a NumPy
    array, a number, or a text such as "empty:1000". `kernel` is needed if there are several, `shared` is the bytes of
    dynamic shared memory, and `options` are more of `warpglass run`, such as "-DTILE=16".
    """

    def size(axes: Size) -> str:
        return ",".join(map(str, axes)) if isinstance(axes, Sequence) else str(axes)

    words = [f"--grid={size(grid)}", f"--block={size(block)}", f"--shared={shared}"]
    words += ["--kernel", kernel] if kernel else []
    return run_kernel(source, {str(index): value for index, value in enumerate(arguments)} | named, [*words, *options])


def _without_findings(errors: str, record: Record) -> str:
    """The program shares its standard error with the runtime, whose findings the run shows by itself."""
    for finding in record.findings:
        errors = re.sub(rf"(?m)^.*: {re.escape(finding.message)}\n(?:(?: |\d+ \|).*\n)*", "", errors)
    return re.sub(r"(?m)^warpglass: \d+ findings?\n", "", errors)


def run_program(source: Source, *arguments: str, options: Sequence[str] = ()) -> Run:
    """Builds and runs a whole program, as `warpglass exec` does. `options` are that command's, or nvcc's."""
    record = Record()
    record.output, errors = _call("exec", source, "program.cu", ["--quiet", *options, "--", *arguments], record)
    record.output += _without_findings(errors, record)
    watching.add(record)
    return Run(record)
