"""Runs CUDA kernels with no GPU, finds their mistakes, and shows what each thread did.

`watch` is for kernels of Numba, CuPy, PyCUDA and Triton. `launch` and `run_program` are for CUDA C++.
"""

from warpglass.cuda_cpp import launch, run_program
from warpglass.download import install
from warpglass.magic import load_if_in_ipython, load_ipython_extension
from warpglass.program import Error
from warpglass.runs import Finding, Launch, Run
from warpglass.watching import activate, watch

__all__ = [
    "Error",
    "Finding",
    "Launch",
    "Run",
    "activate",
    "install",
    "launch",
    "load_ipython_extension",
    "run_program",
    "watch",
]

load_if_in_ipython()
