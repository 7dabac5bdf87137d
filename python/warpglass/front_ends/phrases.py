"""The phrases of findings that every dialect has other words for, by a short name.

A test holds that each is still in the C++ that writes the findings.
"""

FILL_FIRST = "`cudaMalloc` does not clear memory: fill it first with `cudaMemset`, `cudaMemcpy` or a kernel."
CLEAR_FIRST = "clear the buffer with cudaMemset first"
GRID_SIZE = "`(n + block - 1) / block`"
HOST_MEMORY = (
    "allocate with `cudaMalloc`, copy with `cudaMemcpy`, and pass the device pointer. "
    "That goes for pointers inside a struct too."
)
NULL_POINTER = "Check that `cudaMalloc` was called for it, and that it succeeded."
SHARED_SIZE = "set the third value in `<<<grid, block, bytes>>>`"
ORDER_STREAMS = "`cudaEventRecord` and `cudaStreamWaitEvent`"
COPY_IN_STREAM = "Use `cudaMemcpyAsync` in this stream, or call `cudaDeviceSynchronize()`"
WAIT = "cudaDeviceSynchronize() or cudaStreamSynchronize()"
UNSEEN_ERROR = " Only a cudaGetLastError() after the launch would tell."


def for_host(*, empty: str, zeros: str, upload: str, wait: str, stream_wait: str, shared_size: str) -> dict[str, str]:
    """From a library's words for an allocation, a cleared one, a copy, two waits, and a launch's shared memory."""
    return {
        FILL_FIRST: f"`{empty}` does not clear memory: use `{zeros}`, or fill it first with a kernel.",
        CLEAR_FIRST: f"make the array with `{zeros}`",
        GRID_SIZE: "`(n + block - 1) // block`",
        HOST_MEMORY: f"copy the array with `{upload}`, and pass the result.",
        NULL_POINTER: "Check that the argument is an array on the device, and that it is not empty.",
        SHARED_SIZE: shared_size,
        ORDER_STREAMS: stream_wait,
        COPY_IN_STREAM: f"Give the copy this stream, or call `{wait}`",
        WAIT: f"`{wait}` or the stream's `synchronize()`",
        UNSEEN_ERROR: "",
        "cuLaunchKernel": "the launch",
        "cuLaunchCooperativeKernel": "the launch",
    }
