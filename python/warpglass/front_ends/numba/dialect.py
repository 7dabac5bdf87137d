from warpglass.front_ends import phrases
from warpglass.front_ends.bridge import Dialect

DIALECT = Dialect(
    "numba",
    {
        **phrases.for_host(
            empty="cuda.device_array",
            zeros="cuda.to_device(np.zeros(n))",
            upload="cuda.to_device",
            wait="cuda.synchronize()",
            stream_wait="`event.record(first)` and `event.wait(second)`",
            shared_size="set the fourth value in `kernel[blocks, threads, stream, bytes]`",
        ),
        "`__syncthreads()`": "`cuda.syncthreads()`",
        "`__syncwarp()`": "`cuda.syncwarp()`",
        "`__threadfence()`": "`cuda.threadfence()`",
        "`atomicAdd`": "`cuda.atomic.add`",
        "`atomicCAS`": "`cuda.atomic.cas`",
        "`threadIdx": "`cuda.threadIdx",
        "`blockIdx": "`cuda.blockIdx",
        "`threadIdx.x / 32`": "`cuda.threadIdx.x // 32`",
        "`if (i < n)`": "`if i < n:`",
        "`if (i > 0)`": "`if i > 0:`",
        "`fmaxf(x, 0)`": "`max(x, 0)`",
        "An `extern __shared__` array": "A shared array of size 0",
        ", and `volatile` does not make them": "",
        "cuMemcpyDtoH": "the copy",
        "cuMemcpyDtoHAsync": "the copy",
        "cuMemcpyHtoD": "the copy to the device",
        "cuMemcpyHtoDAsync": "the copy to the device",
    },
)
