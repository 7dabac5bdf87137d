"""An ElementwiseKernel is PyCUDA's own code around a few strings, which are the user's."""

import functools
from types import ModuleType
from typing import Any

from warpglass.front_ends import sources, strings


def install(elementwise: ModuleType) -> None:
    initialize = elementwise.ElementwiseKernel.__init__

    @functools.wraps(initialize)
    def initialize_with_lines(kernel: Any, *arguments: Any, **options: Any) -> None:
        initialize(kernel, *arguments, **options)
        if sources.is_called_by_user():
            for part in {"operation", "preamble", "loop_prep", "after_loop"} & kernel.gen_kwargs.keys():
                kernel.gen_kwargs[part] = strings.with_lines(kernel.gen_kwargs[part])

    elementwise.ElementwiseKernel.__init__ = initialize_with_lines
