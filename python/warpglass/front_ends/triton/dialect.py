"""For host code. engine/analysis/findings/triton_terms.cpp words the findings in kernels."""

from warpglass.front_ends import phrases
from warpglass.front_ends.bridge import Dialect

DIALECT = Dialect(
    "triton",
    {
        "cuMemcpyDtoH brings back": "this launch leaves out",
        "host code uses": "the script uses",
        "cuLaunchKernel": "the launch",
        "cuLaunchKernelEx": "the launch",
        "cuLaunchCooperativeKernel": "the launch",
        phrases.UNSEEN_ERROR: "",
    },
)


def unwritten_advice(instances: int) -> str:
    return (
        f"The grid has {instances:,} program instance{'s' * (instances != 1)}. Check that it covers every element, as "
        "with `triton.cdiv(n, BLOCK)`, and that the offsets and the mask of `tl.store` reach them all. If the gap is "
        "meant, make the tensor with `torch.zeros`."
    )
