"""Repeats a Plan's call on arrays like the last ones, without working out again what it means.

That work takes longer than a small transform does on a GPU.
"""

from collections.abc import Hashable
from ctypes import byref
from typing import Any

from . import _c
from ._operand import HOST, Operand
from ._plans import CPlan


class Shortcut:
    """For a call that did nothing but run `plan` from `x` to `out`. It keeps neither array."""

    def __init__(self, plan: CPlan, x: Operand, out: Operand) -> None:
        self._plan, self._library, self._type = plan, x.library, type(x.array)
        self._x = x._replace(array=None)
        self._forms: tuple[Hashable, Hashable] = (
            x.library.glance(x.array)[0],
            x.library.glance(out.array)[0],
        )
        self._is_in_place = x.address == out.address
        (x_first, x_end), (out_first, out_end) = (a._replace(address=0).span() for a in (x, out))
        self._overlapping_distances = range(x_first - out_end + 1, x_end - out_first)

    def run(self, x: Any, out: Any) -> bool:
        """Does nothing, and returns False, if these arrays differ from the first in more than address."""
        if type(x) is not self._type or type(out) is not self._type:
            return False
        library = self._library
        (x_form, source), (out_form, target) = library.glance(x), library.glance(out)
        is_misplaced = (
            source != target if self._is_in_place else target - source in self._overlapping_distances
        )
        if is_misplaced or x_form is None or out_form is None or (x_form, out_form) != self._forms:
            return False
        library.check_out(out)
        if self._x.place is HOST:
            _c.check(_c.execute(self._plan.handle, source, target))
        else:
            buffers = _c.CudaBuffers(source, None, target)
            _c.check(_c.enqueue_cuda(self._plan.handle, library.queue(self._x), byref(buffers)))
        return True
