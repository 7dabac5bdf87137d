"""What a built extension calls, by `warpglass::ask` of include/pytorch/objects.h."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import torch

from warpglass.front_ends.cuda_tensors import storages
from warpglass.front_ends.cuda_tensors.modes import tensors_in


class _Call:
    """One call of an extension's function. It has the tensors whose device addresses that has taken."""

    def __init__(self) -> None:
        self._visit: storages.Visit | None = None
        self._tensors: list[Any] = []

    def pointer(self, tensor: Any) -> int:
        self._visit = self._visit or storages.Visit()
        self._tensors.append(tensor)
        return self._visit.pointer(tensor)

    def bring_back(self) -> None:
        visit, self._visit = self._visit, None
        if visit:
            visit.close()

    def on_host(self, operation: Callable[[], Any]) -> Any:
        """PyTorch sees what the kernels have written so far, and later kernels see what it writes."""
        self.bring_back()
        result = operation()
        tensors, self._tensors = self._tensors, []
        for tensor in tensors:
            self.pointer(tensor)
        return result


_calls: list[_Call] = []


class Function:
    """One of C++, with `count` parameters."""

    def __init__(self, entry: int, data: int, count: int) -> None:
        self._entry = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object)(entry)
        self._data = data
        self.count = count

    def __call__(self, *arguments: Any) -> Any:
        _calls.append(_Call())
        try:
            return self._entry(self._data, arguments)
        finally:
            _calls.pop().bring_back()


announced: list[tuple[str, str, Function]] = []


def announce(library: str, key: str, fill: Function) -> None:
    announced.append((library, key, fill))


def pointer(tensor: Any) -> int:
    if storages.is_cuda(tensor):
        return _calls[-1].pointer(tensor)
    storages.storage_of(tensor).is_blank = False  # The C++ code may write to it.
    return storages.host_address(tensor)


def _by_schema(name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """C++ passes in order what Python takes only by name. An operator's schema has the order of C++."""
    packet = getattr(torch.ops.aten, name, None)
    for overload in packet.overloads() if packet else ():
        operator = getattr(packet, overload)
        names = [each.name for each in operator._schema.arguments]
        if len(arguments) <= len(names) and not any(each.is_out for each in operator._schema.arguments):
            try:
                return operator(**dict(zip(names, arguments, strict=False)), **keywords)
            except RuntimeError as error:
                if "Declaration:" not in str(error):
                    raise
    raise TypeError(f"{name}() does not take ({', '.join(type(each).__name__ for each in arguments)})")


def _operate(name: str, operation: Callable[..., Any], given: Sequence[Any]) -> Any:
    arguments = [each for each in given if not isinstance(each, dict)]
    keywords = {key: value for each in given if isinstance(each, dict) for key, value in each.items()}
    if name.endswith("_like") or name.startswith("new_") or name in ("arange", "linspace", "eye"):
        keywords |= {"dtype": arguments.pop()} if isinstance(arguments[-1], torch.dtype) else {}
        keywords |= {"device": arguments.pop()} if isinstance(arguments[-1], torch.device) else {}

    def operate() -> Any:
        try:
            return operation(*arguments, **keywords)
        except TypeError:
            return _by_schema(name, arguments, keywords)

    return _calls[-1].on_host(operate) if any(True for _ in tensors_in(arguments)) else operate()


def method(name: str, *arguments: Any) -> Any:
    return _operate(name, getattr(torch.Tensor, name), arguments)


def function(name: str, *arguments: Any) -> Any:
    return _operate(name, getattr(torch, name, None) or getattr(torch.ops.aten, name), arguments)


def options(dtype: Any, device: Any, requires_grad: bool) -> dict[str, Any]:
    return {key: value for key, value in locals().items() if value}


def memory_format(number: int) -> dict[str, Any]:
    return {"memory_format": (torch.contiguous_format, torch.preserve_format, torch.channels_last)[number]}


def dtype(name: str) -> Any:
    return getattr(torch, name)


def device(name: str) -> Any:
    return torch.device(name)


def set_grad(on: bool) -> bool:
    before: bool = torch.is_grad_enabled()
    torch.set_grad_enabled(on)
    return before


def as_tensor(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        raise TypeError(f"the extension takes a tensor, and was given {type(value).__name__}")
    return value


def as_tuple(*items: Any) -> tuple[Any, ...]:
    return items


def ellipsis() -> Any:
    return ...


as_key = tuple[Any, ...]
as_slice = slice
