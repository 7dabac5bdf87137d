"""A front end makes one Python library run its kernels on Warpglass. It is installed when that library is imported."""

import importlib
import os
from pathlib import Path
from types import ModuleType

from warpglass.front_ends import bridge, imports

# A library's module, and ours whose install(module) is called straight after that one is imported.
HOOKS = {
    "cupy": "warpglass.front_ends.cupy",
    "cupy_backends.cuda.api.runtime": "warpglass.front_ends.cupy.static_runtime",
    "cupyx.jit": "warpglass.front_ends.cupy.jit",
    "numba.core.config": "warpglass.front_ends.numba.own_simulator",
    "numba.cuda": "warpglass.front_ends.numba",
    "pycuda.driver": "warpglass.front_ends.pycuda",
    "pycuda.compiler": "warpglass.front_ends.pycuda.compiler",
    "pycuda.elementwise": "warpglass.front_ends.pycuda.elementwise",
    "torch": "warpglass.front_ends.cuda_tensors",
    "torch.utils.cpp_extension": "warpglass.extensions",
    "triton": "warpglass.front_ends.triton",
}


def activate(libraries: str | os.PathLike[str]) -> None:
    """From now on this process's kernels run on Warpglass. `libraries` is the folder with libwarpglass_runtime.so."""
    if bridge.connect(Path(libraries)):
        imports.after_each(HOOKS, _install)


def _install(name: str, module: ModuleType) -> None:
    try:
        importlib.import_module(HOOKS[name]).install(module)
    except (AttributeError, ImportError) as error:
        raise bridge.UnsupportedError(
            f"this version of {name} does not work with Warpglass, which expects other insides: {error}"
        ) from error
