"""Plans that the user holds, and what can be asked of them: a device, an effort, and callbacks."""

import inspect
import itertools
import threading
from collections.abc import Callable, Hashable
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _c
from ._job import Job, Layout, Side
from ._libraries import describe
from ._operand import HOST, Operand
from ._plans import CPlan, Planner, current_planner
from ._shortcut import Shortcut
from ._types import Shape

_BACKENDS = {"opencl": _c.BACKEND_OPENCL, "cuda": _c.BACKEND_CUDA, "fftw": _c.BACKEND_FFTW}


class Device(NamedTuple):
    """Something that can transform host arrays. `number` counts the devices of its backend."""

    backend: Literal["opencl", "cuda", "fftw"]
    number: int
    name: str


def devices() -> list[Device]:
    """OpenCL's devices, then CUDA's, and last FFTW on the host."""
    found = []
    for backend, name_of in ("opencl", _c.device_name), ("cuda", _c.cuda_device_name):
        names = itertools.takewhile(bool, map(name_of, itertools.count()))
        found += [Device(backend, i, name.decode(errors="replace")) for i, name in enumerate(names)]  # type: ignore[arg-type]
    return [*found, Device("fftw", 0, "FFTW")]


class Callbacks(NamedTuple):
    """Functions in `source` that do a transform's loads and stores. `user` is copied for them."""

    source: str
    load: str | None = None
    store: str | None = None
    user: Any = None


def _span(side: Side, strides: Shape) -> int:
    """The bytes of an array that a callback addresses, or else 0."""
    if not side.by_callback:
        return 0
    if min(strides) < 0:
        raise ValueError("an array that has a callback must not have a negative stride")
    return side.element.size + sum((n - 1) * stride for n, stride in zip(side.shape, strides, strict=True))


class _OwnPlanner(Planner):
    """Keeps a plan for each layout that it meets."""

    def __init__(self, options: _c.Options, callbacks: Callbacks | None) -> None:
        self.options, self.callbacks = options, callbacks
        self.plans: dict[Hashable, CPlan] = {}
        self.lock = threading.Lock()
        self.shortcut: Shortcut | None = None
        self.plain_input = 0  # the id of the current call's x, if that call is one transform and no more

    def note_run(self, plan: CPlan, x: Operand, out: Operand) -> None:
        if id(x.array) == self.plain_input and x.library.glance(x.array)[0] is not None:
            self.shortcut = Shortcut(plan, x, out)

    def adapted(self, job: Job, x: Operand, out: Any) -> Job:
        if not self.callbacks:
            return job
        if self.callbacks.load:
            job = job._replace(input=job.input._replace(element=x.element, by_callback=True))
        if self.callbacks.store:
            if out is None:
                raise TypeError("a plan with a store callback needs out, which says what that writes to")
            job = job._replace(output=job.output._replace(element=describe(out).element, by_callback=True))
        return job

    def _described_callbacks(self, job: Job, layout: Layout) -> _c.Callbacks | None:
        if not self.callbacks:
            return None
        source, load, store = (text.encode() if text else None for text in self.callbacks[:3])
        user = None if self.callbacks.user is None else np.asarray(self.callbacks.user).tobytes()
        spans = _span(job.input, layout.input), _span(job.output, layout.output)
        return _c.Callbacks(source, load, store, *spans, user, len(user or b""))

    def plan_for(self, job: Job, layout: Layout, x: Operand) -> CPlan:
        key = job, layout, x.place, x.library.plan_key(x)
        if plan := self.plans.get(key):
            return plan
        if x.place != HOST and (self.options.backend or self.options.device):
            raise ValueError(f"device is for host arrays, but x is on {x.place} and stays there")
        with self.lock:
            plan = CPlan(job, layout, x, self.options, self._described_callbacks(job, layout))
            return self.plans.setdefault(key, plan)


def _options(effort: str, device: Device | int | str | None, memory_limit: int | None) -> _c.Options:
    if effort not in _c.EFFORTS:
        raise ValueError(f"Plan(): effort is {effort!r}: use 'estimate' or 'measure'")
    if memory_limit is not None and not 0 < memory_limit < 1 << 63:
        raise ValueError(f"Plan(): memory_limit is {memory_limit}: give a number of bytes, or None")
    options = _c.Options(
        effort=_c.EFFORTS.index(effort), device_memory_limit=memory_limit or 0, expected_runs=1_000_000
    )
    if isinstance(device, Device):
        options.backend = _BACKENDS[device.backend]
        options.device = None if device.backend == "fftw" else str(device.number).encode()
    elif device is not None:
        options.backend, options.device = _c.BACKEND_OPENCL, str(device).encode()
    return options


class Plan:
    """One of the package's functions, planned for a long run on arrays like `x`.

        forward = libfft.Plan(libfft.fft2, x, norm="ortho", effort="measure")
        forward(x, out=y)

    The arguments after `x` are the function's. Planning neither reads nor writes `x` and `out`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        x: Any,
        /,
        *args: Any,
        effort: Literal["estimate", "measure"] = "estimate",
        device: Device | int | str | None = None,
        memory_limit: int | None = None,
        callbacks: Callbacks | None = None,
        out: Any = None,
        **kwargs: Any,
    ) -> None:
        if (
            not getattr(function, "__module__", "").startswith("libfft")
            or "out" not in inspect.signature(function).parameters
        ):
            raise TypeError(
                f"Plan(): function must be one of libfft's, such as libfft.fft2, not {function!r}"
            )
        self._is_plain = function.__name__.removeprefix("i").rstrip("2n") in ("fft", "rfft", "dct", "dst")
        if callbacks and not self._is_plain:
            raise ValueError(
                f"Plan(): callbacks are for fft, rfft, dct, dst and their inverses, not {function.__name__}"
            )
        self._function = function
        self._arguments = dict(
            zip(list(inspect.signature(function).parameters)[1:], args, strict=False), **kwargs
        )
        self._planner = _OwnPlanner(_options(effort, device, memory_limit), callbacks)
        given = describe(x)
        self._shape, self._dtype = given.shape, given.array.dtype
        self._planner.is_rehearsing = True
        with np.errstate(all="ignore"):  # the arrays between a function's steps hold anything meanwhile
            self(given.array, out=out)
        self._planner.is_rehearsing = False

    def __call__(self, x: Any, taps: Any = None, *, out: Any = None) -> Any:
        """`taps` replaces a convolution's filter for this call."""
        shortcut = self._planner.shortcut
        if shortcut and taps is None and shortcut.run(x, out):
            return out
        if getattr(x, "shape", None) != self._shape or x.dtype != self._dtype:
            raise ValueError(
                f"{self._function.__name__}(): x must have the plan's shape {self._shape} "
                f"and dtype {self._dtype}, not "
                f"{getattr(x, 'shape', None)} and {getattr(x, 'dtype', type(x).__name__)}"
            )
        arguments = self._arguments if taps is None else {**self._arguments, "taps": taps}
        self._planner.plain_input = id(x) if self._is_plain else 0
        previous = current_planner.set(self._planner)
        try:
            return self._function(x, out=out, **arguments)
        finally:
            current_planner.reset(previous)

    def __repr__(self) -> str:
        """The device and the passes of each plan that it has made."""
        plans = "".join(f"\n{plan.describe()}" for plan in self._planner.plans.values())
        return f"<libfft.Plan of {self._function.__name__} for {self._dtype} {self._shape}:{plans}>"
