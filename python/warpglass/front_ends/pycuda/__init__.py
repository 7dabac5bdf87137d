"""PyCUDA. It calls the driver API, so only its compiler and the types of arguments need our attention."""

import functools
import sys
from types import ModuleType
from typing import Any

from warpglass.front_ends import bridge, values
from warpglass.front_ends.pycuda.dialect import DIALECT


def install(driver: ModuleType) -> None:
    bridge.require_version("PyCUDA", sys.modules["pycuda"].VERSION_TEXT, "2025.1", "2025.1")
    bridge.add_dialect(DIALECT)
    launch = driver.Function.__call__

    @functools.wraps(launch)
    def launch_described(function: Any, *arguments: Any, **options: Any) -> Any:
        given = [each.array if isinstance(each, driver.ArgumentHandler) else each for each in arguments]
        with bridge.describe_launch([values.argument(each) for each in given]):
            return launch(function, *arguments, **options)

    driver.Function.__call__ = launch_described
