"""Two of PyTorch's modes: one answers for "cuda" in its API, and one sees what each operation reads and writes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils import _device
from torch.utils._python_dispatch import TorchDispatchMode

from warpglass.front_ends.cuda_tensors.storages import expose, is_cuda, known_storage, storage_of

CPU = torch.device("cpu")
CUDA = torch.device("cuda", 0)

_BLANK = {"empty", "empty_like", "empty_strided", "new_empty", "new_empty_strided"}
_MOVES = {"clone", "_to_copy"}
# They take only a shape from an argument, or only some of its elements.
_PARTIAL_READERS = {
    *("index", "index_select", "masked_select", "gather", "take", "embedding", "where", "masked_fill"),
    *("tril", "triu", "cat", "_unsafe_view", "lift_fresh", "is_same_size", "copy_", *_MOVES),
}


def tensors_in(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, (list, tuple)) and value and not isinstance(value[0], (int, float)):
            yield from tensors_in(value)


def names_cuda(device: Any) -> bool:
    return isinstance(device, int) or str(device).startswith("cuda")


def mark_cuda(results: Any, inputs: list[Any]) -> None:
    """An input that comes back, as from an operation in place, stays where it is."""
    for tensor in tensors_in([results]):
        if torch._C._has_storage(tensor) and not any(torch._C._is_alias_of(tensor, other) for other in inputs):
            storage_of(tensor).is_cuda = True


class Operations(TorchDispatchMode):  # type: ignore[misc]
    """It also sees what autograd runs, so gradients are where their tensors are."""

    makes_cuda: bool | None = None  # Whether new tensors are "cuda" ones. None leaves that to their inputs.

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # Otherwise the first operation imports PyTorch's compiler, which takes seconds.

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        with torch._C.DisableTorchFunction():
            result = _in_float32(func, args) if _sums_in_half(func, args) else func(*args, **kwargs)
            if not func.is_view:
                self._see(func, args, kwargs, result)
        return result

    def _see(self, func: Any, args: Any, kwargs: Any, result: Any) -> None:
        name = func.overloadpacket.__name__
        reads = name not in _PARTIAL_READERS and not name.endswith("_like") and not name.startswith("new_")
        on_cuda = False
        for nth, parameter in enumerate(func._schema.arguments):
            for tensor in tensors_in([args[nth] if nth < len(args) else kwargs.get(parameter.name)]):
                if (storage := known_storage(tensor)) is None:
                    continue
                on_cuda |= storage.is_cuda
                if parameter.is_write:
                    storage.see_write(tensor)
                elif name in _MOVES and storage.has_gaps and _has_same_bytes(result, tensor):
                    storage_of(result).see_move(result, tensor)
                elif reads:
                    storage.see_read(tensor)
        if on_cuda if self.makes_cuda is None else self.makes_cuda:
            mark_cuda(result, list(tensors_in([*args, *kwargs.values()])))


def _sums_in_half(func: Any, args: Any) -> bool:
    """Whether the CPU's version loses digits that the GPU's keeps. Scripts take these results as the right ones."""
    return (
        func is torch.ops.aten.native_layer_norm_backward.default and args[0].element_size() == 2 and is_cuda(args[0])
    )


def _in_float32(func: Any, args: Any) -> tuple[Any, ...]:
    results = func(*(each.float() if isinstance(each, torch.Tensor) else each for each in args))
    return tuple(each if each is None else each.to(args[0].dtype) for each in results)


def _has_same_bytes(a: Any, b: Any) -> bool:
    return bool(a.dtype == b.dtype and a.is_contiguous() and b.is_contiguous() and a.numel() != 0)


class Devices(TorchFunctionMode):  # type: ignore[misc]
    """PyTorch turns a mode off while that handles a call, so its own code sees only tensors on the CPU."""

    def __init__(self, operations: Operations) -> None:
        self._operations = operations
        tensor = torch.Tensor
        self._handlers: dict[Any, Callable[..., Any]] = {
            tensor.device.__get__: lambda it: CUDA if is_cuda(it) else it.device,
            tensor.is_cuda.__get__: is_cuda,
            tensor.is_cpu.__get__: lambda it: it.is_cpu and not is_cuda(it),
            tensor.get_device: lambda it: 0 if is_cuda(it) else -1,
            tensor.cuda: lambda it, *_, **__: self._move(it, True),
            tensor.cpu: lambda it, *_, **__: self._move(it, False),
            tensor.to: self._to,
            tensor.type_as: self._to,
            tensor.pin_memory: self._pin,
            tensor.record_stream: lambda *_: None,
            tensor.data_ptr: _data_ptr,
            tensor.__repr__: self._repr,
            tensor.__format__: lambda it, spec: format(it, spec) if spec or it.dim() == 0 else self._repr(it),
        }
        for reader in (tensor.numpy, tensor.__array__, tensor.tolist):
            self._handlers[reader] = _reading(reader)

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = dict(kwargs or {})
        if handler := self._handlers.get(func):
            return handler(*args, **kwargs)
        device = kwargs.get("device")
        if device is None and func in _device._device_constructors():
            device = _device.CURRENT_DEVICE
        if device is not None and names_cuda(device):
            kwargs["device"] = CPU
        pins = kwargs.pop("pin_memory", False)
        name = getattr(func, "__name__", "")
        inputs = list(tensors_in([*args, *kwargs.values()]))
        on_cuda = any(map(is_cuda, inputs)) if device is None else names_cuda(device)
        if name in ("as_tensor", "asarray") and device is not None:  # These share memory where they can.
            return self._move(func(*args, **kwargs), on_cuda)
        result = self._run(on_cuda or (None if device is None else False), func, *args, **kwargs)
        if on_cuda and name != "__get__":
            mark_cuda(result, inputs)
        if name in _BLANK and result.layout == torch.strided:
            storage_of(result).is_blank = True
        if pins:
            storage_of(result).is_pinned = True
        return result

    def _run(self, makes_cuda: bool | None, func: Any, /, *args: Any, **kwargs: Any) -> Any:
        before, self._operations.makes_cuda = self._operations.makes_cuda, makes_cuda
        try:
            return func(*args, **kwargs)
        finally:
            self._operations.makes_cuda = before

    def _move(self, tensor: Any, to_cuda: bool) -> Any:
        if is_cuda(tensor) == to_cuda:
            return tensor
        moved = self._run(to_cuda, tensor.clone)
        storage_of(moved).is_blank = storage_of(tensor).is_blank
        return moved

    def _to(self, tensor: Any, *args: Any, **kwargs: Any) -> Any:
        to_cuda = is_cuda(tensor)
        if args and isinstance(args[0], torch.Tensor):
            to_cuda = is_cuda(args[0])
        elif args and isinstance(args[0], (str, int, torch.device)):
            to_cuda = names_cuda(args[0])
            args = (CPU if to_cuda else args[0], *args[1:])
        elif kwargs.get("device") is not None:
            to_cuda = names_cuda(kwargs["device"])
            kwargs["device"] = CPU if to_cuda else kwargs["device"]
        result = self._run(to_cuda, tensor.to, *args, **kwargs)
        return self._move(tensor, to_cuda) if result is tensor else result

    def _pin(self, tensor: Any, *_: Any) -> Any:
        pinned = tensor.clone()
        storage_of(pinned).is_pinned = True
        return pinned

    def _repr(self, tensor: Any, **kwargs: Any) -> str:
        text: str = _reading(torch.Tensor.__repr__)(tensor, **kwargs)
        if not is_cuda(tensor):
            return text
        ends = [text.find(f", {key}=") for key in ("size", "dtype", "grad_fn", "requires_grad")]
        end = min((at for at in ends if at >= 0), default=len(text) - 1)
        return f"{text[:end]}, device='{CUDA}'{text[end:]}"


def _reading(method: Callable[..., Any]) -> Callable[..., Any]:
    """For methods that reach a tensor's memory with no operation."""

    def read(tensor: Any, *args: Any, **kwargs: Any) -> Any:
        if storage := known_storage(tensor):
            storage.see_read(tensor)
            storage.is_blank &= storage.is_cuda  # NumPy may write to it.
        return method(tensor, *args, **kwargs)

    return read


def _data_ptr(tensor: Any) -> int:
    """Triton and PyTorch look at the pointers of all tensors, and keep none."""
    frame: Any = sys._getframe()
    while frame.f_code.co_name in ("_data_ptr", "__torch_function__"):
        frame = frame.f_back
    caller = frame.f_globals.get("__name__", "triton").partition(".")[0]
    return expose(tensor) if is_cuda(tensor) and caller not in ("torch", "triton") else int(tensor.data_ptr())


def install(module: Any) -> None:
    devices = Devices(Operations().__enter__()).__enter__()
    run_backward = module.autograd._engine_run_backward

    def run_backward_in_mode(*args: Any, **kwargs: Any) -> Any:
        with devices:  # A Function's backward is the script's own code again.
            return run_backward(*args, **kwargs)

    module.autograd._engine_run_backward = run_backward_in_mode
