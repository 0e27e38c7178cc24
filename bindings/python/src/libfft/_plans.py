"""The C library's plans, and the cache that keeps the ones used last.

A script does not say how often it will repeat a call, so we expect as many runs as it has made so far. A
problem thus starts on FFTW, and moves to a device once its calls would have paid for the device's start-up.
Nothing is timed, so a script gives the same bits every time.
"""

import contextlib
import ctypes
import math
import os
import sys
import threading
from collections import OrderedDict
from collections.abc import Hashable
from contextvars import ContextVar
from ctypes import byref
from typing import Any

from . import _c, _cuda, _limit
from ._job import Job, Layout, Request
from ._operand import Operand

MOST_PLANS = 256
MOST_REMEMBERED_COUNTS = 1024
# Generously, a key and the Python objects of its plan, apart from a window.
ENTRY_BYTES = 4096


class CPlan:
    """Destroyed with its last reference, so a thread may finish with a plan that the cache has dropped."""

    def __init__(
        self, job: Job, layout: Layout, x: Operand, options: _c.Options, callbacks: _c.Callbacks | None = None
    ) -> None:
        self._destroy = _c.destroy  # at exit, the module's names may go first
        self.handle = ctypes.c_void_p()
        request = Request(job, layout)
        self.offsets = request.offsets
        self.coefficients_field = "filter" if job.mode else "in_multiplier"

        arguments: list[object] = [byref(self.handle), byref(request.problem)]
        planners = _c.plan, _c.plan_opencl
        if job.mode:
            planners = _c.plan_convolution, _c.plan_convolution_opencl
            arguments.append(None)
        elif callbacks:
            planners = _c.plan_callbacks, _c.plan_callbacks_opencl
            arguments.append(byref(callbacks))
        options.threads = job.threads
        options.location = _c.ON_CUDA if x.place.api == "cuda" else 0
        with _cuda.on_device(x.place.device) if x.place.api == "cuda" else contextlib.nullcontext():
            if x.place.api == "opencl":
                _c.check(planners[1](*arguments, byref(options), x.library.queue(x)))
            else:
                _c.check(planners[0](*arguments, byref(options)))

        info = _c.Info()
        _c.check(_c.plan_info(self.handle, byref(info)))
        self.on_device: bool = _c.plan_backend(self.handle) != _c.BACKEND_FFTW
        weights = sum(len(side.weights or b"") for side in (job.input, job.output))
        self.bytes: int = info.host_bytes + info.device_bytes + ENTRY_BYTES + weights
        self.borrowed_bytes = 0  # of scratch, which each call takes from the array's library
        self.calls: int = options.expected_runs  # of its problem, counting those that earlier plans served
        self.break_even: float = info.break_even_runs or math.inf

    def describe(self) -> str:
        return str(_c.plan_describe(self.handle).decode(errors="replace"))

    def __del__(self) -> None:
        self._destroy(self.handle)


_cache: OrderedDict[Hashable, CPlan] = OrderedDict()
# The calls of problems whose plans were dropped. Without them, a loop over more problems than the cache holds
# would never move any. Hashes stand for the keys, which may hold windows.
_counts: OrderedDict[int, int] = OrderedDict()
# A CUDA graph needs its plans for as long as it lives, and nothing tells us when that ends.
_captured: dict[Hashable, CPlan] = {}
_cached_bytes = 0
_lock = threading.RLock()


class Planner:
    """Gives each call its plan. This one serves the package's functions, from the cache."""

    is_rehearsing = False  # plans are made, but nothing runs

    def adapted(self, job: Job, x: Operand, out: Any) -> Job:
        """The job as this planner does it."""
        return job

    def note_run(self, plan: CPlan, x: Operand, out: Operand) -> None:
        """The plan has been run straight into the argument `out`."""

    def plan_for(self, job: Job, layout: Layout, x: Operand) -> CPlan:
        key = job, layout, x.place, x.library.plan_key(x)
        if x.place.api == "cuda" and _cuda.is_capturing(x.library.queue(x)):
            # Nothing is dropped here, since destroying a plan could spoil the capture.
            with _lock:
                return _captured.get(key) or _captured.setdefault(
                    key, _cache.get(key) or _make(job, layout, x, 1)
                )
        with _lock:
            if plan := _cache.get(key):
                _cache.move_to_end(key)
                plan.calls += 1
                if plan.calls < plan.break_even:
                    return plan
                plan.break_even = math.inf  # other threads go on using it while this one plans again
                calls = plan.calls
            else:
                calls = _counts.pop(hash(key), 0) + 1
        try:
            plan = _make(job, layout, x, calls)
        except MemoryError:
            clear_cache()
            plan = _make(job, layout, x, calls)
        with _lock:
            _store(key, plan)
        return plan


current_planner: ContextVar[Planner] = ContextVar("libfft's planner", default=Planner())  # noqa: B039


def _make(job: Job, layout: Layout, x: Operand, calls: int) -> CPlan:
    plan = CPlan(job, layout, x, _c.Options(expected_runs=calls))
    if x.place.api == "cuda" and x.library.lends_scratch:
        plan.borrowed_bytes = _c.plan_scratch_bytes(plan.handle)
        plan.bytes -= plan.borrowed_bytes
    return plan


def _store(key: Hashable, plan: CPlan) -> None:
    global _cached_bytes
    if replaced := _cache.pop(key, None):
        _cached_bytes -= replaced.bytes
    # A larger plan must be made again for each call. It runs only once, so its count is dropped with it.
    if _limit.chosen_bytes is None or plan.bytes <= _limit.half():
        _cache[key] = plan
        _cached_bytes += plan.bytes
        trim_cache()


def trim_cache() -> None:
    global _cached_bytes
    # The default bound yields to a transform and its inverse, however large: they often take turns in a loop.
    least_plans = 2 if _limit.chosen_bytes is None else 0
    with _lock:
        while len(_cache) > MOST_PLANS or (_cached_bytes > _limit.half() and len(_cache) > least_plans):
            key, plan = _cache.popitem(last=False)
            _cached_bytes -= plan.bytes
            if plan.on_device or plan.break_even < math.inf:
                _counts[hash(key)] = plan.calls
        while len(_counts) > MOST_REMEMBERED_COUNTS:
            _counts.popitem(last=False)


def cached_bytes() -> int:
    return _cached_bytes


def cached_plans() -> list[str]:
    """Describes each cached plan's backend, device and passes. The one used last comes last."""
    with _lock:
        return [plan.describe() for plan in _cache.values()]


def clear_cache() -> None:
    global _cached_bytes
    with _lock:
        _cached_bytes = 0
        _cache.clear()
        _counts.clear()


def _restart_in_child() -> None:
    """The parent's device plans cannot run here, and one of its threads may have held the lock."""
    global _lock
    _lock = threading.RLock()
    clear_cache()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_restart_in_child)
