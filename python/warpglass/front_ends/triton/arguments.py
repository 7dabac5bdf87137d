"""From the arguments of a Triton kernel to the parameters in its PTX."""

from __future__ import annotations

import copy
import struct
import sys
import types
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from triton.backends.nvidia.driver import make_tensordesc_arg
from triton.runtime.jit import TensorWrapper

from warpglass.front_ends.cuda_tensors import storages
from warpglass.front_ends.values import Parameter, ValueType

# By Triton's names: the type, and its format for `struct`.
_TYPES = {
    **{
        f"i{bits}": (ValueType(f"int{bits}", bits // 8, f"s{bits}"), f)
        for bits, f in zip((8, 16, 32, 64), "bhiq", strict=True)
    },
    **{
        f"u{bits}": (ValueType(f"uint{bits}", bits // 8, f"u{bits}"), f)
        for bits, f in zip((8, 16, 32, 64), "BHIQ", strict=True)
    },
    **{
        f"fp{bits}": (ValueType(f"float{bits}", bits // 8, f"f{bits}"), f)
        for bits, f in zip((16, 32, 64), "efd", strict=True)
    },
    **dict.fromkeys(("i1", "u1"), (ValueType("bool", 1, "u8"), "?")),
    "bf16": (ValueType("bfloat16", 2, "bf16"), "f"),
}


@dataclass(frozen=True)
class Argument:
    """Of one parameter in the PTX."""

    name: str
    type: str  # As Triton spells it: "i32", "*fp16".
    value: Any

    @property
    def tensor(self) -> Any:
        """None unless it is PyTorch's."""
        value = self.value.base if isinstance(self.value, TensorWrapper) else self.value
        return value if "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor) else None

    def parameter(self) -> Parameter:
        if self.type == "nvTmaDesc":
            return Parameter(self.name)
        name = self.type.removeprefix("*").removeprefix("k")  # A pointer to const is "*kfp32".
        element = _TYPES[name][0] if name in _TYPES else ValueType(name, 1)  # The rest are floats of 8 bits.
        if (tensor := self.tensor) is None:
            return Parameter(self.name, element, self.type.startswith("*"))
        strides = [stride * tensor.element_size() for stride in tensor.stride()]
        return Parameter(self.name, element, True, tuple(tensor.shape), strides)

    def packed(self, visit: storages.Visit, on_cuda: bool) -> bytes:
        """Beside "cuda" tensors, one on the CPU is a mistake, and keeps its own address."""
        if self.type == "nvTmaDesc":
            return bytes(self.value)
        if (tensor := self.tensor) is not None:
            storage = storages.storage_of(tensor)
            is_reachable = storage.is_cuda or storage.is_pinned or not on_cuda
            return struct.pack("Q", visit.pointer(tensor, self.name) if is_reachable else storages.host_address(tensor))
        if self.type.startswith("*"):
            return struct.pack("Q", self.value.data_ptr() if hasattr(self.value, "data_ptr") else self.value or 0)
        kind, letter = _TYPES[self.type]
        try:
            return struct.pack(letter, self.value)[-kind.size :]
        except OverflowError:  # Such as 1e300, which a cast in C makes infinite.
            return struct.pack(letter, self.value * float("inf"))[-kind.size :]


def flatten(
    signature: Mapping[str, Any], values: Sequence[Any], descriptors: Sequence[Any] | None, visit: storages.Visit
) -> list[Argument]:
    """Leaves out constants, and takes tuples and tensor descriptors apart. `descriptors` is from the metadata."""
    layouts = iter(descriptors or ())

    def parts(name: str, kind: Any, value: Any) -> Iterator[Argument]:
        if isinstance(kind, tuple):
            for nth, (part_kind, part) in enumerate(zip(kind, value, strict=True)):
                yield from parts(f"{name}_{nth}", part_kind, part)
        elif kind.startswith("tensordesc"):
            yield from _descriptor_parts(name, kind, value, next(layouts, None), visit)
        elif kind != "constexpr":
            yield Argument(name, kind, value)

    return [
        each for (name, kind), value in zip(signature.items(), values, strict=True) for each in parts(name, kind, value)
    ]


def _descriptor_parts(name: str, kind: str, descriptor: Any, layout: Any, visit: storages.Visit) -> Iterator[Argument]:
    """With a `layout` it becomes a tensor map. On cards that have none, it is a pointer with sizes."""
    rank = len(descriptor.shape)
    kinds = ["*" + kind[kind.index("<") + 1 : kind.index("[")], *["i64"] * 2 * rank, "i1"]
    if layout:
        address = visit.pointer(Argument(name, kind, descriptor.base).tensor, name)
        descriptor = copy.copy(descriptor)
        descriptor.base = types.SimpleNamespace(data_ptr=lambda: address)
        kinds = ["nvTmaDesc"]
    kinds += ["i32"] * rank + ["i64"] * rank
    for nth, (part_kind, part) in enumerate(zip(kinds, make_tensordesc_arg(descriptor, layout), strict=True)):
        yield Argument(f"{name}_{nth}" if nth else name, part_kind, part)
