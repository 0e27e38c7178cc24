"""The little that the package asks of CUDA's driver itself, and running a plan on a stream."""

import contextlib
import ctypes
import functools
import sys
from collections.abc import Iterator
from ctypes import byref, c_int, c_size_t, c_void_p
from typing import TYPE_CHECKING, Any

from . import _c
from ._operand import Operand

if TYPE_CHECKING:
    from ._plans import CPlan

LEGACY_STREAM = 1
_OUT_OF_MEMORY = 2
_RELAXED_CAPTURE = 2


@functools.cache
def _driver() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError as error:
        raise _c.DeviceError(f"CUDA's driver cannot be loaded: {error}") from None


def _call(name: str, *arguments: Any) -> None:
    if code := getattr(_driver(), name)(*arguments):
        raise (MemoryError if code == _OUT_OF_MEMORY else _c.DeviceError)(
            f"{name} failed with CUDA's error {code}"
        )


@functools.cache
def _primary_context(ordinal: int) -> c_void_p:
    """The context of every array library. It is retained for as long as the process lives."""
    device, context = c_int(), c_void_p()
    _call("cuInit", 0)
    _call("cuDeviceGet", byref(device), ordinal)
    _call("cuDevicePrimaryCtxRetain", byref(context), device)
    return context


@contextlib.contextmanager
def on_device(ordinal: int) -> Iterator[None]:
    """It relaxes the thread's capture mode too, or freeing an array would spoil a graph's capture."""
    mode = c_int(_RELAXED_CAPTURE)
    _call("cuCtxPushCurrent_v2", _primary_context(ordinal))
    _call("cuThreadExchangeStreamCaptureMode", byref(mode))
    try:
        yield
    finally:
        _call("cuThreadExchangeStreamCaptureMode", byref(mode))
        _call("cuCtxPopCurrent_v2", byref(c_void_p()))


def is_capturing(stream: int) -> bool:
    """Whether the stream is recording a graph, which neither default stream of the legacy kind can."""
    if stream <= LEGACY_STREAM:
        return False
    status = c_int()
    _call("cuStreamIsCapturing", c_void_p(stream), byref(status))
    return status.value != 0


def allocate(ordinal: int, size: int) -> int:
    address = c_void_p()
    with on_device(ordinal):
        _call("cuMemAlloc_v2", byref(address), c_size_t(size))
    return address.value or 0


def free(ordinal: int, address: int) -> None:
    with on_device(ordinal):
        _call("cuMemFree_v2", c_void_p(address))


def wait(ordinal: int) -> None:
    """For the legacy default stream."""
    with on_device(ordinal):
        _call("cuStreamSynchronize", None)


def enqueue(
    plan: "CPlan", stream: int, x: Operand, y: Operand, coefficients: Operand | None, scratch: int
) -> None:
    """With a `scratch` of 0, the plan uses its own."""
    buffers = _c.CudaBuffers(x.address + plan.offsets[0], None, y.address + plan.offsets[1], None, scratch)
    if coefficients:
        setattr(buffers, plan.coefficients_field, coefficients.address + plan.offsets[2])
    _c.check(_c.enqueue_cuda(plan.handle, stream, byref(buffers)))
