"""Checks CUDA kernels that are written in Python or called from it, with no GPU."""
