"""An array as the C library sees it, and what the package needs of the library that it belongs to."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from numpy.typing import NDArray

from ._c import UnsupportedError
from ._elements import Element
from ._types import Shape

if TYPE_CHECKING:
    from ._plans import CPlan


class Place(NamedTuple):
    """Arrays in one place can share a plan. That retains its context, whose address so stays unique."""

    api: Literal["host", "cuda", "opencl"]
    device: int = 0  # CUDA's ordinal, or the address of OpenCL's context

    def __str__(self) -> str:
        names = {"cuda": f"CUDA device {self.device}", "opencl": f"the OpenCL context at {self.device:#x}"}
        return names.get(self.api, "the host")


HOST = Place("host")


class Operand(NamedTuple):
    array: Any
    library: "Library"
    place: Place
    shape: Shape
    strides: Shape  # in bytes
    element: Element
    address: int  # of element 0; in OpenCL, its offset in the buffer
    is_direct: bool = True  # if not, it has to be copied, as when its conjugation is still to be done
    buffer: Any = None  # OpenCL's, or the DLPack capsule that keeps the address valid

    def span(self) -> tuple[int, int]:
        """The address of its first byte, and that after its last."""
        first = end = self.address
        for extent, stride in zip(self.shape, self.strides, strict=True):
            if stride < 0:
                first += (extent - 1) * stride
            else:
                end += (extent - 1) * stride
        return first, end + self.element.size


class Library(ABC):
    """The methods that are not abstract suit a library whose functions are like NumPy's."""

    is_mutable = True  # whether its arrays may be written, and take any order
    lends_scratch = False  # whether a plan on CUDA takes its scratch from this library, at each call

    def __init__(self, name: str, xp: Any) -> None:
        self.name, self._xp = name, xp

    @property
    def xp(self) -> Any:
        """The module with those functions."""
        if self._xp is None:
            raise UnsupportedError(f"these options need array functions that {self.name} lacks")
        return self._xp

    @abstractmethod
    def describe(self, array: Any) -> Operand: ...

    @abstractmethod
    def empty(self, beside: Operand, shape: Shape, element: Element, for_device: bool = False) -> Any:
        """A packed array in the same place. `for_device` says that a device will fill it."""

    @abstractmethod
    def execute(self, plan: "CPlan", x: Operand, y: Operand, coefficients: Operand | None) -> None:
        """Runs the plan, in order with the library's own work."""

    def glance(self, array: Any) -> tuple[Hashable, int]:
        """All that `describe` depends on, and the address. None, unless that is much quicker to find."""
        return None, 0

    def queue(self, x: Operand) -> int:
        """The handle of the OpenCL queue or the CUDA stream on which work on `x` belongs."""
        return 0

    def plan_key(self, x: Operand) -> Hashable:
        """What else, beside the place, calls must have in common to share a plan."""
        return self.lends_scratch

    def check_out(self, out: Any) -> None:  # noqa: B027
        """Raises if results must not be written there."""

    def finished(self, y: Operand) -> Any:
        """The array to return, after a plan has been run into it."""
        return y.array

    def transposed(self, array: Any, axes: Sequence[int]) -> Any:
        return array.transpose(axes)

    def converted(self, x: Operand, element: Element, conjugate: bool = False) -> Any:
        """A packed copy of that type."""
        copy = self.empty(x, x.shape, element)
        self.assign(copy, x.array)
        return self.conjugated(copy) if conjugate else copy

    def assign(self, out: Any, values: Any) -> None:
        out[...] = values

    def conjugated(self, array: Any) -> Any:
        """In place, if the library's arrays can change."""
        return self.xp.conjugate(array, out=array)

    def rolled(self, x: Operand, shifts: Shape, axes: Shape) -> Any:
        return self.xp.roll(x.array, shifts, axes)

    @abstractmethod
    def from_numpy(self, beside: Operand, values: NDArray[Any]) -> Any:
        """These values, in the same place."""

    @abstractmethod
    def to_numpy(self, x: Operand) -> NDArray[Any]: ...
