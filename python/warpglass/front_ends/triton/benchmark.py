"""`triton.testing.do_bench`, which the autotuner also uses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from triton.testing import _summarize_statistics

from warpglass.front_ends.cuda_tensors import clock


def do_bench(
    fn: Callable[[], object],
    warmup: float = 25,
    rep: float = 100,
    grad_to_none: Sequence[Any] | None = None,
    quantiles: Sequence[float] | None = None,
    return_mode: str = "mean",
) -> Any:
    """A modelled time is the same each time, so `fn` runs only twice: the first run may tune its kernels."""
    fn()
    for tensor in grad_to_none or ():
        tensor.grad = None
    return measure(fn, quantiles=quantiles, return_mode=return_mode)


def measure(fn: Callable[[], object], quantiles: Sequence[float] | None = None, return_mode: str = "mean") -> Any:
    start = clock.read()
    fn()
    return _summarize_statistics([clock.read().ms_since(start)], quantiles, return_mode)
