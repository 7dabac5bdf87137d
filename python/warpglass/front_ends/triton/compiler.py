"""Triton's back end for NVIDIA, stopped at PTX and always with line information."""

from __future__ import annotations

import dataclasses
from typing import Any

from triton.backends import backends
from triton.backends.nvidia.compiler import CUDABackend
from triton.compiler import ASTSource

# Without one, Triton asks ptxas, which need not be there.
PTX_VERSION = 87


class Backend(CUDABackend):  # type: ignore[misc]
    def parse_options(self, opts: dict[str, Any]) -> Any:
        return super().parse_options({**opts, "ptx_version": opts.get("ptx_version") or PTX_VERSION})

    def make_cubin(self, src: str, metadata: Any, opt: Any, capability: int) -> bytes:
        return src.encode()

    def hash(self) -> str:
        """Keeps our entries in Triton's cache apart from those for a GPU."""
        return f"warpglass-{self.target.arch}"


def install(triton: Any) -> None:
    backends["nvidia"] = dataclasses.replace(backends["nvidia"], compiler=Backend)
    triton.knobs.compilation.disable_line_info = False
    hash_of_text = ASTSource.hash

    # The PTX names its file, so two scripts must not share the entry of a kernel that both have.
    ASTSource.hash = lambda source: f"{hash_of_text(source)}-{source.fn.fn.__code__.co_filename}"
