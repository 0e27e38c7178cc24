"""NumPy's arrays, and anything that converts to one."""

from ctypes import byref
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import _c, _elements, _pool
from .._elements import Element
from .._operand import HOST, Library, Operand
from .._types import Shape

if TYPE_CHECKING:
    from .._plans import CPlan

# Copying this much takes microseconds, and lets arrays with any strides share a plan and its rounding.
MOST_BYTES_TO_PACK = 16 << 10


def dtype_of(element: Element) -> np.dtype[Any]:
    if element.name in ("complex32", "bfloat16"):
        raise TypeError(f"the result would hold {element}, which NumPy's types lack: give another dtype")
    return np.dtype(element.name)


def execute_on_host(plan: "CPlan", x: Operand, y: Operand, coefficients: Operand | None) -> None:
    source, target = x.address + plan.offsets[0], y.address + plan.offsets[1]
    if coefficients:
        arrays = _c.Arrays(source, None, target)
        setattr(arrays, plan.coefficients_field, coefficients.address + plan.offsets[2])
        _c.check(_c.execute_arrays(plan.handle, byref(arrays)))
    else:
        _c.check(_c.execute(plan.handle, source, target))


class NumPy(Library):
    def describe(self, array: Any) -> Operand:
        x = array if isinstance(array, np.ndarray) else np.asarray(array)
        flags = x.flags
        is_direct = flags.aligned and (flags.c_contiguous or x.nbytes > MOST_BYTES_TO_PACK)
        return Operand(
            x, self, HOST, x.shape, x.strides, _elements.of_numpy(x.dtype), x.ctypes.data, is_direct
        )

    def empty(self, beside: Operand, shape: Shape, element: Element, for_device: bool = False) -> Any:
        return (_pool.empty if for_device else np.empty)(shape, dtype_of(element))

    def execute(self, plan: "CPlan", x: Operand, y: Operand, coefficients: Operand | None) -> None:
        execute_on_host(plan, x, y, coefficients)

    def check_out(self, out: Any) -> None:
        if not out.flags.writeable:
            raise ValueError("out is read-only")

    def from_numpy(self, beside: Operand, values: NDArray[Any]) -> Any:
        return values

    def to_numpy(self, x: Operand) -> NDArray[Any]:
        return np.asarray(x.array)


NUMPY = NumPy("NumPy", np)
