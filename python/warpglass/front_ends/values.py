"""Types and kernel parameters, as the runtime is told of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ValueType:
    name: str
    size: int
    scalar: str = ""  # Of each component, as PTX spells it: "f32". Empty for a record.
    components: int = 1


def type_of(dtype: Any) -> ValueType:
    """Of a NumPy dtype."""
    if dtype.kind == "c":
        return ValueType(dtype.name, dtype.itemsize, f"f{4 * dtype.itemsize}", 2)
    letter = {"f": "f", "i": "s", "u": "u", "b": "u", "m": "s", "M": "s"}.get(dtype.kind)
    return (
        ValueType(dtype.name, dtype.itemsize, f"{letter}{8 * dtype.itemsize}")
        if letter
        else ValueType("record", dtype.itemsize)
    )


@dataclass(frozen=True)
class Parameter:
    """One parameter in a kernel's PTX. What is left out stays as the compiler gave it."""

    name: str | None = None
    type: ValueType | None = None  # For a pointer, of an element.
    is_pointer: bool | None = None
    shape: Sequence[int] = ()
    strides: Sequence[int] = ()  # In bytes.

    def description(self) -> dict[str, Any]:
        parts = {
            "name": self.name,
            "type": self.type and vars(self.type),
            "is_pointer": self.is_pointer,
            "axes": list(zip(self.shape, self.strides, strict=True)),
        }
        return {key: value for key, value in parts.items() if value is not None}


def array_before_its_shape(name: str, element: ValueType, dimensions: int) -> Parameter:
    """A pointer that its extents and strides follow among the arguments. The runtime reads them at each launch."""
    return Parameter(name, element, True, [0] * dimensions, [0] * dimensions)


def argument(value: Any) -> Parameter:
    """The type of what a script passes to a kernel in CUDA C++, so that it can be held against the declared one."""
    if isinstance(value, int | float) and not hasattr(value, "dtype"):
        name, scalar = ("float", "f64") if isinstance(value, float) else ("int", "s64")
        return Parameter(type=ValueType(f"Python {name}", 8, scalar))
    return Parameter(type=type_of(value.dtype)) if hasattr(getattr(value, "dtype", None), "kind") else Parameter()
