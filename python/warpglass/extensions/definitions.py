"""Makes a module, and PyTorch operators, of what an extension defines: see include/pytorch/binding.h."""

import ctypes
import inspect
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from warpglass.extensions import services
from warpglass.extensions.services import Function
from warpglass.front_ends.bridge import UnsupportedError
from warpglass.front_ends.cuda_tensors import modes

# An operator lasts as long as its library.
_libraries: list[Any] = []


class _Module:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def define(self, name: str, function: Function, *extras: object) -> None:
        """`extras` has a name and any default for each `py::arg`."""
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        named = [each for each in extras if isinstance(each, tuple)] or [(f"arg{i}", []) for i in range(function.count)]
        signature = inspect.Signature(
            [inspect.Parameter(word, kind, default=next(iter(given), inspect.Parameter.empty)) for word, given in named]
        )

        def call(*arguments: Any, **keywords: Any) -> Any:
            bound = signature.bind(*arguments, **keywords)
            bound.apply_defaults()
            return function(*bound.args)

        call.__name__ = call.__qualname__ = name
        setattr(self._module, name, call)


class _Operators:
    def __init__(self, name: str, key: str) -> None:
        self._name, self._key = name, key
        self._library = torch.library.Library(name, "FRAGMENT")
        _libraries.append(self._library)

    def define(self, schema: str, function: Function | None = None) -> None:
        if "(" not in schema:
            raise UnsupportedError(f'the operator {schema} needs a schema, such as "{schema}(Tensor x) -> Tensor"')
        self._library.define(schema)
        if function:
            self.implement(schema.partition("(")[0].strip(), function)

    def implement(self, name: str, *rest: Any) -> None:
        """To PyTorch's dispatcher, our "cuda" tensors are on the CPU."""
        *device, function = rest
        if self._key in ("CPU", "Meta") or device == [torch.device("cpu")]:
            return
        self._library.impl(name, self._with_defaults(name, function), "CPU")

    def _with_defaults(self, name: str, function: Function) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            operator, _, overload = name.partition(".")
            schema = getattr(getattr(getattr(torch.ops, self._name), operator), overload or "default")._schema
            rest = [keywords.get(each.name, each.default_value) for each in schema.arguments[len(arguments) :]]
            # Inside an operator, the modes that give "cuda" tensors are off.
            with torch._C._EnableTorchFunction(), modes.Operations() as operations, modes.Devices(operations):
                return function(*arguments, *rest)

        return call


def load(name: str, library: Path) -> ModuleType:
    services.announced.clear()
    try:
        ctypes.PyDLL(str(library))
    except OSError as error:  # Such as for a function that is declared and never defined.
        raise ImportError(str(error).replace(str(library), name)) from None
    module = ModuleType(name)
    for operators, key, fill in services.announced:
        fill(_Operators(operators, key) if operators else _Module(module))
    return module
