from warpglass.front_ends import phrases
from warpglass.front_ends.bridge import Dialect

DIALECT = Dialect(
    "cupy",
    {
        **phrases.for_host(
            empty="cp.empty",
            zeros="cp.zeros",
            upload="cp.asarray",
            wait="cp.cuda.Device().synchronize()",
            stream_wait="`second.wait_event(first.record())`",
            shared_size="pass `shared_mem=`",
        ),
        "cudaMemcpy": "the copy",
        "cudaMemcpyAsync": "the copy",
    },
)

JIT_DIALECT = Dialect(
    "cupyx.jit",
    {
        **DIALECT.phrases,
        "`__syncthreads()`": "`jit.syncthreads()`",
        "`__syncwarp()`": "`jit.syncwarp()`",
        "`atomicAdd`": "`jit.atomic_add`",
        "`atomicCAS`": "`jit.atomic_cas`",
        "`threadIdx": "`jit.threadIdx",
        "`blockIdx": "`jit.blockIdx",
        "`threadIdx.x / 32`": "`jit.threadIdx.x // 32`",
        "`if (i < n)`": "`if i < n:`",
        "`if (i > 0)`": "`if i > 0:`",
        "An `extern __shared__` array": "A shared array with no size",
        ", and `volatile` does not make them": "",
    },
)
