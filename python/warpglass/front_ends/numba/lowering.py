"""Follows Numba as it turns a function into LLVM's code, to name shared arrays and to check each index.

engine/ptx/index_checks.hpp has the form of a check.
"""

import functools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numba
from llvmlite import ir as llvm
from numba.core import debuginfo, ir, lowering
from numba.cuda import cudaimpl
from numba.cuda.target import CUDATargetContext
from numba.np.numpy_support import as_dtype

from warpglass.front_ends import code, sources, values

_CHECK = "__warpglass_index_"


@dataclass
class _State:
    """Numba compiles one function at a time, under a lock of its own."""

    checks_indices: bool = False
    target: str = ""  # Of the assignment that is being lowered.
    shared_arrays: dict[str, code.SharedArray] = field(default_factory=dict)


_state = _State()


@contextmanager
def checking_indices(wanted: bool) -> Iterator[None]:
    outer, _state.checks_indices = _state.checks_indices, wanted
    try:
        yield
    finally:
        _state.checks_indices = outer


def value_type(kind: Any) -> values.ValueType:
    try:
        return values.type_of(as_dtype(kind))
    except (NotImplementedError, numba.errors.NumbaError):
        return values.ValueType(str(kind), 1)


def _definition(lower: Any, variable: Any) -> Any:
    try:
        return lower.func_ir.get_definition(variable)
    except KeyError:  # It has several, or none.
        return None


def _name(lower: Any, variable: Any) -> str:
    """As the source spells an array: "a", "particle.position" or "a[...]"."""
    if not variable.is_temp:
        return str(variable.name).partition(".")[0]
    definition = _definition(lower, variable)
    if isinstance(definition, ir.Global | ir.FreeVar):
        return str(definition.name)
    if isinstance(definition, ir.Expr) and definition.op == "getattr":
        return f"{_name(lower, definition.value)}.{definition.attr}"
    if isinstance(definition, ir.Expr) and definition.op in ("getitem", "static_getitem"):
        index = repr(definition.index) if isinstance(definition.index, int | str) else "..."
        return f"{_name(lower, definition.value)}[{index}]"
    return "array"


def _access(lower: Any, statement: Any) -> tuple[str, Any, Any] | None:
    """Its kind, and the variables with the array and the index."""
    if isinstance(statement, ir.SetItem):
        return "w", statement.target, statement.index
    if isinstance(statement, ir.StaticSetItem):
        return "w", statement.target, statement.index_var
    value = statement.value if isinstance(statement, ir.Assign) else None
    if not isinstance(value, ir.Expr):
        return None
    if value.op in ("getitem", "static_getitem"):
        return "r", value.value, value.index if value.op == "getitem" else value.index_var
    if value.op == "call" and len(value.args) > 2:
        function = _definition(lower, value.func)
        is_method = isinstance(function, ir.Expr) and function.op == "getattr"
        is_atomic = is_method and getattr(lower.typeof(function.value.name), "pymod", None) is numba.cuda.atomic
        if is_atomic and function.attr != "compare_and_swap":  # That one takes no index.
            return "a", value.args[0], value.args[1]
    return None


class _OwnMemoryOnly(llvm.instructions.CallInstrAttributes):  # type: ignore[misc]
    """Lets the optimizer move loads and stores past a check, as it would without one."""

    _known = frozenset({"inaccessiblememonly", "nounwind"})


def _check_index(lower: Any, access: str, array: Any, index: Any) -> None:
    array_type, index_type = lower.typeof(array.name), lower.typeof(index.name)
    kinds = list(index_type) if isinstance(index_type, numba.types.BaseTuple) else [index_type]
    if not isinstance(array_type, numba.types.Array) or not 0 < len(kinds) <= array_type.ndim:
        return
    if not all(isinstance(kind, numba.types.Integer) for kind in kinds):
        return
    builder, context, unpack = lower.builder, lower.context, numba.core.cgutils.unpack_tuple
    given = lower.loadvar(index.name)
    parts = unpack(builder, given, len(kinds)) if isinstance(index_type, numba.types.BaseTuple) else [given]
    operands = [context.cast(builder, part, kind, numba.types.intp) for part, kind in zip(parts, kinds, strict=True)]
    operands += unpack(builder, context.make_array(array_type)(context, builder, lower.loadvar(array.name)).shape)
    function = f"{_CHECK}{access}_{len(kinds)}_{_name(lower, array).encode().hex()}_{len(operands)}"
    text = f"call {function}, ({', '.join(f'${nth}' for nth in range(len(operands)))});"
    signature = llvm.FunctionType(llvm.VoidType(), [each.type for each in operands])
    call = builder.asm(signature, text, ",".join("l" * len(operands)), operands, side_effect=True)
    call.attributes = _OwnMemoryOnly(_OwnMemoryOnly._known)


def with_checks_defined(ptx: str) -> str:
    """Adds the empty functions that the checks call. The last part of each name is its number of parameters."""
    functions = [
        f"\n.func {name}({', '.join(f'.param .b64 p{nth}' for nth in range(int(count)))}) {{ ret; }}"
        for name, count in sorted(set(re.findall(rf"({_CHECK}\w+_(\d+)),", ptx)))
    ]
    return re.sub(r"\.address_size 64", lambda header: header[0] + "".join(functions), ptx, count=1)


def shared_arrays_in(ptx: str) -> dict[str, code.SharedArray]:
    symbols = re.findall(r"\.shared [^;]*? ([\w$]*(_cudapy_smem_\d+)[\w$]*)", ptx)
    return {symbol: _state.shared_arrays[ours] for symbol, ours in symbols if ours in _state.shared_arrays}


def _first_line_of_body(function: Any) -> int:
    """Numba would read the file again, which fails for a byte order mark and warns for a lambda."""
    first: int = function.__code__.co_firstlineno
    return min((line for _, _, line in function.__code__.co_lines() if line and line > first), default=first + 1)


def install() -> None:
    lower_statement = lowering.Lower.lower_inst
    make_array = cudaimpl._generic_array
    describe_type = debuginfo.DIBuilder._var_type

    @functools.wraps(lower_statement)
    def lower_checked(lower: Any, statement: Any) -> None:
        if isinstance(lower.context, CUDATargetContext):
            _state.target = _name(lower, statement.target) if isinstance(statement, ir.Assign) else ""
            is_checked = _state.checks_indices and sources.users_source(statement.loc.filename)
            if is_checked and (access := _access(lower, statement)) and access[2] is not None:
                lower.debuginfo.mark_location(lower.builder, statement.loc.line)
                _check_index(lower, *access)
        lower_statement(lower, statement)

    @functools.wraps(make_array)
    def make_named_array(context: Any, builder: Any, shape: Any, dtype: Any, symbol_name: str, **rest: Any) -> Any:
        _state.shared_arrays[symbol_name] = code.SharedArray(_state.target, value_type(dtype), list(shape))
        return make_array(context, builder, shape, dtype, symbol_name, **rest)

    @functools.wraps(describe_type)
    def describe_any_type(builder: Any, kind: Any, size: int, datamodel: Any = None) -> Any:
        """Numba's line information divides by a type's size, and an empty tuple has none."""
        return describe_type(builder, kind, size, datamodel) if size else describe_type(builder, llvm.IntType(8), 1)

    debuginfo.DIBuilder._var_type = describe_any_type
    lowering.get_func_body_first_lineno = _first_line_of_body
    lowering.Lower.lower_inst = lower_checked
    cudaimpl._generic_array = make_named_array
