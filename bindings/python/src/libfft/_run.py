"""Runs a job: copies what the C library cannot take as it lies, and finds room for the result."""

import functools
from typing import Any

from . import _elements
from ._c import Kind
from ._elements import Element
from ._job import Job, Layout, Side
from ._libraries import describe
from ._operand import Operand
from ._plans import current_planner
from ._types import Order, Shape, warn


@functools.lru_cache(maxsize=1024)
def _has_usable_strides(shape: Shape, strides: Shape, size: int) -> bool:
    steps = [stride for extent, stride in zip(shape, strides, strict=True) if extent > 1]
    # To the library, strides that are all zero mean a packed array.
    return not any(step % size for step in steps) and (any(steps) or not steps)


def _is_usable(x: Operand) -> bool:
    return x.is_direct and _has_usable_strides(x.shape, x.strides, x.element.size)


def _readable(x: Operand, side: Side, conjugate: bool = False) -> Operand:
    if x.element is side.element and not conjugate and _is_usable(x):
        return x
    return x.library.describe(x.library.converted(x, side.element, conjugate))


def _overlap(a: Operand, b: Operand) -> bool:
    if a.place.api == "opencl" and a.buffer != b.buffer:
        return False
    (a_first, a_end), (b_first, b_end) = a.span(), b.span()
    return a_first < b_end and b_first < a_end


def checked_out(out: Any, x: Operand, shape: Shape, element: Element) -> Operand:
    """The argument `out`, for a result of that shape and type."""
    given = describe(out)
    if given.array is not out or given.library is not x.library:
        raise TypeError(f"out must be an array of {x.library.name}, as x is, not a {type(out).__name__}")
    if given.place != x.place:
        raise ValueError(f"out is on {given.place}, but x is on {x.place}")
    if given.shape != shape:
        raise ValueError(f"out has the shape {given.shape}, but the result has {shape}")
    holds_result = given.element.is_complex or (
        _elements.is_floating(given.element) and not element.is_complex
    )
    if given.element is not element and not holds_result:
        raise TypeError(f"out holds {given.element}, to which the result's {element} cannot be cast")
    if (
        0 in given.strides
        and any(n > 1 and not step for n, step in zip(shape, given.strides, strict=True))
        and 0 not in shape
    ):
        raise ValueError("out is broadcast, so its elements share memory")
    x.library.check_out(out)
    return given


@functools.lru_cache(maxsize=1024)
def _arranged(shape: Shape, size: int, nesting: Shape | None) -> Shape:
    """The strides of a packed array whose axes are nested in that order, outermost first; by default C's."""
    strides = [0] * len(shape)
    for axis in reversed(nesting or range(len(shape))):
        strides[axis] = size
        size *= shape[axis]
    return tuple(strides)


def _nesting(order: Order, x: Operand, rank: int) -> Shape | None:
    if order is None:
        if x.place.api == "opencl" and x.array.flags.f_contiguous and not x.array.flags.c_contiguous:
            warn(
                "x is in Fortran order and the result will be in C order, but PyOpenCL's arithmetic ignores "
                "strides, so it would combine the two wrongly: pass order='F', or order='C' if that is meant"
            )
        return None
    if order not in ("C", "F", "K"):
        raise ValueError(f"order is {order!r}: use 'C', 'F', or 'K' for that of x")
    if not x.library.is_mutable:
        return None
    if order == "K" and len(x.shape) == rank:
        return tuple(sorted(range(rank), key=lambda axis: -abs(x.strides[axis])))
    return tuple(reversed(range(rank))) if order == "F" else None


def _new(x: Operand, shape: Shape, element: Element, nesting: Shape | None, for_device: bool = False) -> Any:
    if nesting is None:
        return x.library.empty(x, shape, element, for_device)
    packed = x.library.empty(x, tuple(shape[axis] for axis in nesting), element, for_device)
    return x.library.transposed(packed, [nesting.index(axis) for axis in range(len(shape))])


def deliver(values: Any, x: Operand, out: Any, order: Order) -> Any:
    """Returns a result that the array's own library has computed from `x`, as `out` and `order` ask."""
    y = x.library.describe(values)
    if out is not None:
        checked_out(out, x, y.shape, y.element)
    else:
        nesting = _nesting(order, x, len(y.shape))
        if not x.library.is_mutable or y.strides == _arranged(y.shape, y.element.size, nesting):
            return values
        out = _new(x, y.shape, y.element, nesting)
    if not current_planner.get().is_rehearsing:
        x.library.assign(out, values)
    return out


def _is_writable(out: Operand, job: Job, x: Operand, coefficients: Operand | None) -> bool:
    """Whether the plan itself can write there. It may overlap the input only if both begin together."""
    wanted = job.output.element
    if out.element is not wanted and not _elements.can_store(
        out.element, double=job.double, complex=wanted.is_complex
    ):
        return False
    if not (x.library.is_mutable and _is_usable(out)) or (coefficients and _overlap(out, coefficients)):
        return False
    return out.address == x.address or not _overlap(out, x)


def run(
    job: Job,
    x: Operand,
    out: Any = None,
    order: Order = None,
    coefficients: Operand | None = None,
    conjugate: bool = False,
) -> Any:
    """With `conjugate`, the complex side of a real transform is conjugated."""
    planner, library = current_planner.get(), x.library
    job = planner.adapted(job, x, out)
    result = job.output
    given = None if out is None else checked_out(out, x, result.shape, result.element)
    nesting = _nesting(order, x, len(result.shape)) if given is None else None
    if 0 in result.shape:
        return (
            out
            if given
            else library.finished(library.describe(_new(x, result.shape, result.element, nesting)))
        )

    x = _readable(x, job.input, conjugate and job.kind == Kind.C2R)
    if coefficients and job.coefficients:
        coefficients = _readable(coefficients, job.coefficients)
    y = given if given and _is_writable(given, job, x, coefficients) else None
    if y and y.element is not result.element:
        job = job._replace(output=result._replace(element=y.element))
    layout = Layout(
        x.strides,
        y.strides if y else _arranged(result.shape, result.element.size, nesting),
        coefficients.strides if coefficients else None,
        in_place=y is not None and y.address == x.address and y.buffer == x.buffer,
    )
    plan = planner.plan_for(job, layout, x)
    target = y or library.describe(_new(x, result.shape, result.element, nesting, plan.on_device))
    if planner.is_rehearsing:
        return library.finished(target)

    library.execute(plan, x, target, coefficients)
    values = library.finished(target)
    if conjugate and job.kind == Kind.R2C:
        values = library.conjugated(values)
    if given and not y:
        library.assign(out, values)
    elif y and not conjugate:
        planner.note_run(plan, x, y)
    return out if given else values
