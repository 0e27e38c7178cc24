"""PyTorch's tensors. On CUDA, work goes on the current stream, and memory comes from PyTorch's allocator."""

import functools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from .. import _cuda, _elements
from .._c import UnsupportedError
from .._elements import Element
from .._operand import HOST, Library, Operand, Place
from .._plans import CPlan
from .._types import Shape
from .numpy import execute_on_host


@functools.cache
def element_of(dtype: torch.dtype) -> Element:
    return _elements.named(str(dtype).removeprefix("torch."), dtype.itemsize)


def dtype_of(element: Element) -> torch.dtype:
    dtype: torch.dtype = getattr(torch, element.name)
    return dtype


@functools.cache
def _place_of(device: torch.device) -> Place:
    if device.type == "cpu":
        return HOST
    if device.type != "cuda" or torch.version.hip:
        raise UnsupportedError(
            f"tensors must be on the CPU or on CUDA, not on {'ROCm' if device.type == 'cuda' else device}"
        )
    return Place("cuda", device.index)


class PyTorch(Library):
    lends_scratch = True

    def describe(self, array: Any) -> Operand:
        if array.requires_grad and torch.is_grad_enabled():
            raise ValueError(
                "a tensor requires its gradient, which would be lost: use libfft.torch, or detach()"
            )
        element, address = element_of(array.dtype), array.data_ptr()
        strides = tuple([stride * element.size for stride in array.stride()])
        is_direct = not (array.is_conj() or array.is_neg() or address % element.alignment)
        return Operand(
            array, self, _place_of(array.device), tuple(array.shape), strides, element, address, is_direct
        )

    def glance(self, array: Any) -> tuple[Hashable, int]:
        address, dtype = array.data_ptr(), array.dtype
        if array.requires_grad or array.is_conj() or array.is_neg() or address % dtype.itemsize:
            return None, address
        return (array.shape, array.stride(), dtype, array.device), address

    def empty(self, beside: Operand, shape: Shape, element: Element, for_device: bool = False) -> Any:
        return beside.array.new_empty(shape, dtype=dtype_of(element))

    def queue(self, x: Operand) -> int:
        # PyTorch's own compiled kernels find it so. The public way builds an object, which is slow.
        return int(torch._C._cuda_getCurrentRawStream(x.place.device))

    def execute(self, plan: CPlan, x: Operand, y: Operand, coefficients: Operand | None) -> None:
        if x.place is HOST:
            execute_on_host(plan, x, y, coefficients)
        else:
            # The allocator gives a block that is freed only to later work on the same stream.
            scratch = (
                x.array.new_empty(plan.borrowed_bytes, dtype=torch.uint8) if plan.borrowed_bytes else None
            )
            _cuda.enqueue(
                plan, self.queue(x), x, y, coefficients, 0 if scratch is None else scratch.data_ptr()
            )

    def check_out(self, out: Any) -> None:
        # Autograd then notices if it had saved the tensor's old values.
        torch.autograd.graph.increment_version(out)

    def transposed(self, array: Any, axes: Sequence[int]) -> Any:
        return array.permute(axes)

    def assign(self, out: Any, values: Any) -> None:
        out.copy_(values)

    def conjugated(self, array: Any) -> Any:
        torch.view_as_real(array)[..., 1].neg_()
        return array

    def from_numpy(self, beside: Operand, values: NDArray[Any]) -> Any:
        return torch.from_numpy(np.array(values, values.dtype.newbyteorder("="), order="C")).to(
            beside.array.device
        )

    def to_numpy(self, x: Operand) -> NDArray[Any]:
        tensor = x.array.float() if x.array.dtype == torch.bfloat16 else x.array
        values: NDArray[Any] = tensor.numpy(force=True)
        return values


LIBRARY = PyTorch("PyTorch", torch)
