"""libfft.torch: values against PyTorch's and SciPy's, gradients, vmap, torch.compile and CUDA graphs."""

import functools
import itertools

import numpy as np
import pytest
import scipy.fft
from conftest import assert_same, noise

import libfft

torch = pytest.importorskip("torch")
ours = pytest.importorskip("libfft.torch")

FOURIER = [name for name in ours.__all__ if "fft" in name and not name.endswith(("shift", "freq"))]
MODES = ["full", "same", "valid", "causal", "circular"]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def tensor(shape, dtype=float):
    return torch.tensor(noise(shape, dtype) / 50)


def input_for(name, shape):
    return tensor(shape, float if name.startswith(("rfft", "ihfft")) else complex)


def assert_equal(result, expected):
    assert_same(result.numpy(force=True), expected.numpy(force=True))


def check_gradients(function, *inputs):
    inputs = [x.clone().requires_grad_() for x in inputs]
    assert torch.autograd.gradcheck(function, inputs, fast_mode=True, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True)


def test_it_has_every_name():
    assert {name for name in torch.fft.__all__ if "fft" in name} <= set(ours.__all__)


@pytest.mark.parametrize("name", FOURIER)
def test_fourier(name):
    x = input_for(name, (3, 4, 5))
    choices = [{}, {"n": 3, "dim": 1}, {"n": 10}]
    if name[-1] in "2n":
        choices = [{}, {"dim": (2, 0)}, {"s": (6, 3)}, {"s": (2, -1), "dim": (0, 1)}]
    for choice, norm in zip(choices, itertools.cycle([None, "ortho", "forward"])):
        function = functools.partial(getattr(ours, name), norm=norm, **choice)
        for given in x, x.real.float(), (9 * x.real).int():
            assert_equal(function(given), getattr(torch.fft, name)(given, norm=norm, **choice))
        check_gradients(function, x)


@pytest.mark.parametrize("name", ["dctn", "idctn", "dstn", "idstn"])
def test_trigonometric(name):
    x = tensor((2, 4, 3))
    for type, norm, s in itertools.product([1, 2, 3, 4], [None, "ortho"], [(4, 3), (3, 5)]):
        function = functools.partial(getattr(ours, name), type=type, s=s, norm=norm)
        assert_same(function(x).numpy(), getattr(scipy.fft, name)(x.numpy(), type, s, norm=norm))
        check_gradients(function, x)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", ["convolve", "correlate"])
def test_convolution(name, mode):
    cases = [((3, 2, 6), (2, 4), -1), ((1, 5), (3, 5), -1), ((2, 4, 5), (3, 2), (1, 2)), ((2, 3), (1, 8), -1)]
    for (shape, taps_shape, dim), dtype in itertools.product(
        cases[: 3 if mode == "circular" else 4], [float, complex]
    ):
        x, taps = tensor(shape, dtype), tensor(taps_shape, dtype).flip(0) + 1
        function = functools.partial(getattr(ours, name), mode=mode, dim=dim)
        assert_equal(function(x, taps), getattr(libfft, name)(x, taps, mode, dim))
        check_gradients(function, x, taps)


@pytest.mark.parametrize("pad_mode", ["reflect", "constant", "replicate", "circular"])
def test_stft(pad_mode):
    window = tensor((6,))
    for dtype, options in (
        (float, {"normalized": True}),
        (float, {"center": False, "onesided": False}),
        (complex, {}),
    ):
        x, options = tensor((2, 21), dtype), {"pad_mode": pad_mode, **options}
        right = torch.stft(x, 8, 3, 6, window, return_complex=True, **options)
        for power in None, 1, 2:

            def function(x, window, power=power, options=options):
                return ours.stft(x, 8, 3, 6, window, power=power, **options)

            assert_equal(function(x, window), right.abs() ** power if power else right)
            check_gradients(function, x, window)


@pytest.mark.parametrize(
    "options", [{}, {"length": 11, "normalized": True}, {"center": False}, {"return_complex": True}]
)
def test_istft(options):
    z, window = (
        tensor((2, 8 if "return_complex" in options else 5, 6), complex),
        torch.hamming_window(8).double(),
    )

    def function(z, window):
        return ours.istft(z, 8, 3, window=window, **options)

    assert_equal(function(z, window), torch.istft(z, 8, 3, window=window, **options))
    check_gradients(function, z, window)


def test_narrow_types():
    x, taps = tensor((4, 3, 32)).bfloat16().requires_grad_(), tensor((3, 32), "f").requires_grad_()
    wide = x.detach().float().requires_grad_()
    y, right = ours.convolve(x, taps, "causal", dtype=x.dtype), ours.convolve(wide, taps, "causal")
    torch.testing.assert_close(y, right.bfloat16())
    gradients, right_gradients = (
        torch.autograd.grad(y.sum(), (x, taps)),
        torch.autograd.grad(right.sum(), (wide, taps)),
    )
    torch.testing.assert_close(gradients, (right_gradients[0].bfloat16(), right_gradients[1]))
    assert_equal(ours.rfft(x), torch.fft.rfft(wide))
    halves = ours.rfft(wide.half())
    assert halves.dtype == torch.complex32
    torch.testing.assert_close(torch.view_as_real(halves), torch.view_as_real(torch.fft.rfft(wide)).half())


def model(x, taps):
    filtered = ours.convolve(ours.dct(x), taps, "causal")
    spectra = ours.stft(ours.irfft(ours.fft(filtered) ** 2, x.shape[-1]), 8, window=taps.repeat(2))
    return ours.stft(ours.istft(spectra, 8), 4, power=2)


@pytest.mark.parametrize("in_dims", [(1, None), (None, 0), (1, 0)])
def test_vmap(in_dims):
    xs, filters = tensor((2, 3, 16)), tensor((3, 4))
    picked = [(xs[:, i if in_dims[0] else 0], filters[0 if in_dims[1] is None else i]) for i in range(3)]
    given = xs if in_dims[0] else xs[:, 0], filters[0] if in_dims[1] is None else filters
    torch.testing.assert_close(
        torch.vmap(model, in_dims)(*given), torch.stack([model(*each) for each in picked])
    )


@pytest.mark.filterwarnings("ignore")
def test_torch_func():
    x, taps = tensor((2, 16)), tensor((4,))
    right = torch.autograd.functional.jacobian(functools.partial(model, x), taps)
    for jacobian in torch.func.jacrev, torch.func.jacfwd:
        torch.testing.assert_close(jacobian(model, 1)(x, taps), right)
    compiled = torch.compile(
        lambda taps: torch.func.jvp(functools.partial(model, x), (taps,), (taps,)), backend="aot_eager"
    )
    torch.testing.assert_close(compiled(taps)[1], right @ taps)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("compiler", "dynamic"), [("inductor", False), ("aot_eager", True)])
def test_compile(compiler, dynamic):
    torch.compiler.reset()
    compiled = torch.compile(model, backend=compiler, fullgraph=True, dynamic=dynamic)
    inputs = tensor((2, 16)).requires_grad_(), tensor((4,)).requires_grad_()
    y, right = compiled(*inputs), model(*inputs)
    torch.testing.assert_close(y, right)
    torch.testing.assert_close(torch.autograd.grad(y.sum(), inputs), torch.autograd.grad(right.sum(), inputs))


def test_the_operators_keep_pytorchs_rules():
    x, taps, operators = tensor((2, 9)).requires_grad_(), tensor((1, 4)).requires_grad_(), torch.ops.libfft
    torch.library.opcheck(operators.transform, (x, 1, False, 0, [-1], [12], [7], 1.0, torch.complex128))
    torch.library.opcheck(operators.convolve, (x, taps, [-1], [1], [9], False, False, x.dtype))
    torch.library.opcheck(operators.stft, (x, taps, 2, 2, "reflect", True, 0, 2))


def test_out_and_mistakes():
    x, out = tensor((4,)), torch.empty(0, dtype=torch.complex128)
    assert ours.fft(x, out=out) is out
    assert_same(out.numpy(), np.fft.fft(x.numpy()))
    for call, error, message in [
        (lambda: ours.rfft(x, out=out), ValueError, r"rfft\(\): out has the shape"),
        (lambda: ours.fft2(x), IndexError, r"fft2\(\): dim -2"),
        (lambda: ours.rfft(out), TypeError, r"rfft\(\): input must be real"),
        (lambda: ours.dct(x, 5), ValueError, r"dct\(\): invalid type"),
        (lambda: ours.convolve(x, x.to("meta")), ValueError, r"convolve\(\): taps is on meta"),
        (lambda: ours.stft(x, 16), ValueError, r"stft\(\): input must have at least 9"),
    ]:
        with pytest.raises(error, match=message):
            call()


@needs_cuda
def test_a_graph_outlives_the_cache():
    x, taps = tensor((4, 1 << 15), "f").cuda(), tensor((4, 99), "f").cuda()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):  # JAX has threads that poll
        y = ours.rfft(ours.convolve(x, taps, "causal"))
    libfft.clear_cache()
    x *= 2
    graph.replay()
    assert_equal(y, ours.rfft(ours.convolve(x.cpu(), taps.cpu(), "causal")))


@needs_cuda
def test_the_current_stream():
    x = tensor((64, 4096), "F")
    ours.fft(on_device := x.cuda())
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)
        y = ours.fft(on_device.mul_(2)).cpu()
    assert_equal(y, torch.fft.fft(2 * x))
