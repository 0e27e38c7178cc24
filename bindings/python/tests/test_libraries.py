"""The same calls on the arrays of each library. Those that need a GPU are skipped where there is none."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from conftest import assert_same, noise

import libfft


class Library(NamedTuple):
    put: Callable[[Any], Any]
    get: Callable[[Any], Any]
    is_mutable: bool = True


def need_cuda():
    if not any(device.backend == "cuda" for device in libfft.devices()):
        pytest.skip("there is no CUDA device")


def torch_on(device):
    torch = pytest.importorskip("torch")
    return Library(lambda x: torch.tensor(x, device=device), lambda y: y.numpy(force=True))


def jax_on(platform):
    jax = pytest.importorskip("jax")
    return Library(lambda x: jax.device_put(x, jax.devices(platform)[0]), np.asarray, False)


@pytest.fixture(params=["numpy", "pyopencl", "torch", "jax", "torch-cuda", "cupy-cuda", "jax-cuda"])
def library(request, monkeypatch):
    name, _, cuda = request.param.partition("-")
    if cuda:
        need_cuda()
    if name == "pyopencl":
        arrays, queue = pytest.importorskip("pyopencl.array"), request.getfixturevalue("queue")
        monkeypatch.setenv("LIBFFT_BACKEND", "opencl")
        return Library(lambda x: arrays.to_device(queue, x), lambda y: y.get())
    if name == "cupy":
        return Library(pytest.importorskip("cupy").asarray, lambda y: y.get())
    if name == "numpy":
        return Library(np.array, np.array)
    return (torch_on if name == "torch" else jax_on)(cuda or "cpu")


@pytest.fixture
def mutable(library):
    if not library.is_mutable:
        pytest.skip("its arrays cannot change")
    return library


@pytest.mark.parametrize(
    ("name", "dtype", "arguments"),
    [("fft", "f", {}), ("hfft", "F", {"n": 12}), ("ihfft", "e", {"n": 3, "axis": 0}), ("dctn", "F", {})],
)
def test_results_have_the_type_of_the_input(library, name, dtype, arguments):
    x = noise((4, 12), dtype)
    given = library.put(x)[1:, ::2]
    y = getattr(libfft, name)(given, **arguments)
    assert type(y) is type(given)
    assert_same(library.get(y), getattr(scipy.fft, name)(x[1:, ::2], **arguments))


def test_filters(library):
    x, taps = noise((2, 6), "f"), noise((2, 8), "f")
    expected = scipy.signal.fftconvolve(x, taps[:, ::2], axes=1)[:, :6]
    for filter in library.put(taps)[:, ::2], taps[:, ::2]:
        assert_same(library.get(libfft.convolve(library.put(x), filter, "causal", axes=1)), expected)


def test_short_time_transforms(library):
    x = noise((2, 40), "f")
    spectra = libfft.stft(library.put(x), nperseg=8)[2]
    assert_same(library.get(spectra), scipy.signal.stft(x, nperseg=8)[2])
    assert_same(library.get(libfft.istft(spectra)[1]), x)
    assert_same(library.get(libfft.welch(library.put(x), nperseg=8)[1]), scipy.signal.welch(x, nperseg=8)[1])


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("welch", {"average": "median", "detrend": "linear"}),
        ("stft", {"boundary": "odd"}),
        ("spectrogram", {"mode": "phase", "detrend": False}),
    ],
)
def test_options_that_need_array_functions(library, name, arguments):
    x = noise((2, 40), "F")
    given, arguments = library.put(x), {"nperseg": 8, "return_onesided": False, **arguments}
    if hasattr(given, "base_data"):
        with pytest.raises(libfft.UnsupportedError, match="PyOpenCL lacks"):
            getattr(libfft, name)(given, **arguments)
    else:
        assert_same(
            library.get(getattr(libfft, name)(given, **arguments)[-1]),
            getattr(scipy.signal, name)(x, **arguments)[-1],
        )


def test_helpers(library):
    x = noise((4, 5), "f")
    given = library.put(x)
    assert_same(library.get(libfft.fftshift(given)), np.fft.fftshift(x))
    assert_same(library.get(libfft.ifftshift(given, 1)), np.fft.ifftshift(x, 1))
    for name in "fftfreq", "rfftfreq":
        frequencies = getattr(libfft, name)(5, 0.1, like=given)
        assert type(frequencies) is type(given)
        assert_same(library.get(frequencies), getattr(np.fft, name)(5, 0.1).astype("f"))


def test_out(mutable):
    x = noise((4, 4), "F")
    right = scipy.fft.fft(x)
    given, out, wider = mutable.put(x), mutable.put(0 * x), mutable.put(np.zeros((4, 4), "D"))
    assert libfft.fft(given, out=out) is out and libfft.fft(given, out=wider) is wider
    assert libfft.fft(given, out=given) is given
    for result in out, wider, given:
        assert_same(mutable.get(result).astype("F"), right)


def test_out_may_overlap_the_input_or_the_filter(mutable):
    x = noise((5, 4), "F")
    both = mutable.put(x)
    libfft.fft(both[:4], out=both[1:])
    assert_same(mutable.get(both), np.vstack([x[:1], scipy.fft.fft(x[:4])]))
    taps = mutable.put(x[1])
    libfft.convolve(mutable.put(x[0]), taps, "causal", out=taps)
    assert_same(mutable.get(taps), np.convolve(x[0], x[1])[:4])


def test_a_wrong_out_is_left_alone(mutable):
    x = mutable.put(noise((4,), "F"))
    for values, error, message in (
        (np.ones(5, "F"), ValueError, "shape"),
        (np.ones(4, "f"), TypeError, "cast"),
    ):
        out = mutable.put(values)
        with pytest.raises(error, match=rf"^fft\(\): out .*{message}"):
            libfft.fft(x, out=out)
        assert (mutable.get(out) == 1).all()
    with pytest.raises(TypeError, match="out must be an array of"):
        libfft.fft(x, out=[0j] * 4)


def test_order(mutable):
    x = noise((2, 3, 4), "F")
    given = mutable.put(x)
    given = given.permute(1, 2, 0) if hasattr(given, "permute") else given.transpose((1, 2, 0))
    for order, nesting in (None, [2, 1, 0]), ("F", [0, 1, 2]), ("K", [1, 0, 2]):
        y = libfft.fft(given, order=order)
        assert list(np.argsort(y.stride() if hasattr(y, "stride") else y.strides)) == nesting
        assert_same(mutable.get(libfft.ifft(y, order="C")), x.transpose(1, 2, 0))


def test_plans(library):
    x, taps = noise((2, 6), "f"), noise((3,), "f")
    given = library.put(x)
    plan = libfft.Plan(libfft.correlate, given, library.put(taps), "same")
    assert_same(library.get(plan(given)), scipy.signal.correlate(x, taps[None], "same"))
    assert_same(library.get(plan(given, library.put(-taps))), scipy.signal.correlate(x, -taps[None], "same"))
    assert not libfft.cached_plans()


def test_a_plan_that_is_called_again_follows_its_arrays(mutable):
    x = noise((9, 4), "F")
    right = scipy.fft.fft(x[:4])
    plan, out = libfft.Plan(libfft.fft, mutable.put(x[:4])), mutable.put(0 * right)
    for factor in 1, 2, 3:
        assert plan(mutable.put(factor * x[:4]), out=out) is out
        assert_same(mutable.get(out), factor * right)

    # Each of these follows a call on arrays that were apart, or that were one.
    for earlier, first in (5, 0), (0, 5), (0, 3), (5, 3), (5, 4):
        both = mutable.put(x)
        plan(both[:4], out=both[earlier : earlier + 4])
        both = mutable.put(x)
        plan(both[:4], out=both[first : first + 4])
        assert_same(mutable.get(both)[first : first + 4], right)

    plan(mutable.put(x[:4]), out=out)
    plan(mutable.put(x[:4].T.copy()).T, out=out)
    assert_same(mutable.get(out), right)
    with pytest.raises(ValueError, match="shape"):
        plan(mutable.put(x[:4]), out=mutable.put(x))


def test_a_plan_that_is_called_again_still_sees_lazy_bits_and_versions():
    torch = pytest.importorskip("torch")
    x, out = torch.tensor(noise((4,), "F")), torch.zeros(4, dtype=torch.complex64)
    plan = libfft.Plan(libfft.fft, x)
    for calls in 1, 2:
        plan(x, out=out)
        assert out._version == calls
    assert_same(plan(x.conj(), out=out).numpy(), scipy.fft.fft(x.numpy().conj()))
    with pytest.raises(ValueError, match="gradient"):
        plan(x.requires_grad_(), out=out)


def test_bad_outs_of_numpy():
    x = noise((3, 4), complex)
    frozen = np.zeros_like(x)
    frozen.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        libfft.fft(x, out=frozen)
    with pytest.raises(ValueError, match="broadcast"):
        libfft.fft(x, out=np.lib.stride_tricks.as_strided(x, strides=(0, 16)))


def test_an_array_that_cannot_change_is_no_out():
    x = jax_on("cpu").put(np.ones(4, "F"))
    with pytest.raises(TypeError, match="immutable"):
        libfft.fft(x, out=x)
    assert (x == 1).all()


def test_scipy_keeps_deciding_what_tensors_become():
    with scipy.fft.set_backend(libfft):
        assert isinstance(scipy.fft.fft(torch_on("cpu").put(np.ones(4))), np.ndarray)


def test_lazy_bits_of_tensors():
    x = noise((6,), complex)
    tensor = torch_on("cpu").put(x)
    assert_same(libfft.fft(tensor.conj()).numpy(), np.fft.fft(x.conj()))
    assert_same(libfft.rfft(tensor.conj().imag).numpy(), np.fft.rfft(-x.imag))
    out = (0 * tensor).conj()
    assert_same(libfft.fft(tensor, out=out).numpy(force=True), np.fft.fft(x))


def test_gradients_are_not_lost_silently():
    x = torch_on("cpu").put(np.ones(4)).requires_grad_()
    with pytest.raises(ValueError, match=r"libfft\.torch"):
        libfft.fft(x)
    saved = x.detach().clone()
    product = (x * saved).sum()
    libfft.dct(saved, out=saved)
    with pytest.raises(RuntimeError, match="inplace"):
        product.backward()


def test_arrays_in_different_places():
    need_cuda()
    x = noise((4,), "F")
    on_host, on_device = torch_on("cpu").put(x), torch_on("cuda").put(x)
    with pytest.raises(ValueError, match="taps is on the host"):
        libfft.convolve(on_device, on_host)
    with pytest.raises(ValueError, match="out is on CUDA device"):
        libfft.fft(on_host, out=on_device)
