from warpglass.front_ends import phrases
from warpglass.front_ends.bridge import Dialect

DIALECT = Dialect(
    "pycuda",
    {
        **phrases.for_host(
            empty="mem_alloc` or `gpuarray.empty",
            zeros="gpuarray.zeros",
            upload="gpuarray.to_gpu",
            wait="Context.synchronize()",
            stream_wait="`event.record(first)` and `second.wait_for_event(event)`",
            shared_size="pass `shared=`",
        ),
        "cuMemcpyDtoH": "memcpy_dtoh",
        "cuMemcpyDtoHAsync": "memcpy_dtoh_async",
        "cuMemcpyHtoD": "memcpy_htod",
        "cuMemcpyHtoDAsync": "memcpy_htod_async",
        "cuMemcpyDtoD": "memcpy_dtod",
        "cuMemFree": "free",
        "the allocation's may lack `* sizeof(...)`.": "allocate the array's `nbytes`.",
    },
)
