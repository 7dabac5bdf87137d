"""Triton. Its own compiler makes the PTX, and a driver class of ours launches that."""

from __future__ import annotations

from typing import Any

from warpglass.front_ends import bridge
from warpglass.front_ends.triton.dialect import DIALECT


def install(module: Any) -> None:
    bridge.require_version("Triton", module.__version__, "3.6", "3.6")
    bridge.add_dialect(DIALECT)
    from warpglass.front_ends.triton import benchmark, compiler, driver

    compiler.install(module)
    module.runtime.driver.set_active(driver.Driver())
    module.runtime.driver._default = module.runtime.driver.active
    module.testing.do_bench = module.testing.do_bench_cudagraph = benchmark.do_bench
