"""A script that was written without a GPU often asks for Numba's simulator. Then no kernel would reach ours."""

import os
import sys
from types import ModuleType


def install(config: ModuleType) -> None:
    if config.ENABLE_CUDASIM and "numba.cuda" not in sys.modules:
        os.environ["NUMBA_ENABLE_CUDASIM"] = "0"
        config.reload_config()
        print("warpglass: NUMBA_ENABLE_CUDASIM is ignored, so that the kernels run on Warpglass", file=sys.stderr)
