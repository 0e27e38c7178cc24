"""CuPy's arrays. Work goes on the current stream of their device, and memory comes from CuPy's allocator."""

from collections.abc import Hashable
from typing import Any

import cupy
from numpy.typing import NDArray

from .. import _cuda, _elements
from .._c import UnsupportedError
from .._elements import Element
from .._operand import Library, Operand, Place
from .._plans import CPlan
from .._types import Shape
from .numpy import dtype_of


class CuPy(Library):
    """CuPy's functions work on the current device, so each of ours first makes the array's current."""

    lends_scratch = True

    def describe(self, array: Any) -> Operand:
        if cupy.cuda.runtime.is_hip:
            raise UnsupportedError("CuPy's arrays are supported on CUDA, not on ROCm")
        element, memory = _elements.of_numpy(array.dtype), array.data
        place, is_aligned = Place("cuda", memory.device_id), memory.ptr % element.alignment == 0
        return Operand(array, self, place, array.shape, array.strides, element, memory.ptr, is_aligned)

    def glance(self, array: Any) -> tuple[Hashable, int]:
        memory = array.data
        if memory.ptr % array.itemsize:
            return None, memory.ptr
        return (array.shape, array.strides, array.dtype, memory.device_id), memory.ptr

    def empty(self, beside: Operand, shape: Shape, element: Element, for_device: bool = False) -> Any:
        with beside.array.device:
            return cupy.empty(shape, dtype_of(element))

    def queue(self, x: Operand) -> int:
        return int(cupy.cuda.get_current_stream(x.place.device).ptr)

    def execute(self, plan: CPlan, x: Operand, y: Operand, coefficients: Operand | None) -> None:
        if not plan.borrowed_bytes:
            return _cuda.enqueue(plan, self.queue(x), x, y, coefficients, 0)
        # The pool gives a block that is freed only to later work on the same stream.
        with x.array.device:
            scratch = cupy.cuda.alloc(plan.borrowed_bytes)
        _cuda.enqueue(plan, self.queue(x), x, y, coefficients, scratch.ptr)

    def assign(self, out: Any, values: Any) -> None:
        with out.device:
            cupy.copyto(out, values, "unsafe")

    def conjugated(self, array: Any) -> Any:
        with array.device:
            return super().conjugated(array)

    def rolled(self, x: Operand, shifts: Shape, axes: Shape) -> Any:
        with x.array.device:
            return super().rolled(x, shifts, axes)

    def from_numpy(self, beside: Operand, values: NDArray[Any]) -> Any:
        with beside.array.device:
            return cupy.asarray(values)

    def to_numpy(self, x: Operand) -> NDArray[Any]:
        values: NDArray[Any] = x.array.get()
        return values


LIBRARY = CuPy("CuPy", cupy)
