"""Correct adapters, written in ways that differ as much as the contract allows."""

from checks.conformance.subjects.losses.mathematics import SQUARED_LOSSES
from tests.checks.conformance.zoo.faulty import DOT, GENERATOR, OUTPUT, RETURN, SLOPE, UNIFORM, VALUE
from tests.checks.conformance.zoo.variants import NAMES, variant

ENTRYWISE, GRADIENT = "activation activation-derivative", "loss loss-gradient"
ACTIVATION_NAMES = NAMES["activations"]
DTYPES = ["float64", "float32", "float16"]
ONE_BY_ONE = """total = np.zeros((len(left), right.shape[1]), left.dtype)
    for k in reversed(range(len(right))):
        total += left[:, k, None] * right[k]
    return total"""
KAHAN = """total = lost = np.zeros((len(left), right.shape[1]), left.dtype)
    for k in range(len(right)):
        term = left[:, k, None] * right[k] - lost
        lost, total = (total + term) - total - term, total + term
    return total"""
FLUSHED = """flush = lambda a: a * (abs(a) >= np.finfo(a.dtype).tiny)
    return flush(flush(flush(left)[:, :, None] * flush(right)).sum(axis=1))"""
JITTER = " * (1 + np.finfo(x.dtype).eps * np.random.choice([-0.5, 0, 0.5])).astype(x.dtype)"
HELPERS = "def forward_pass(): pass\ndef loss_gradients(): pass\nsize = [forward_pass, loss_gradients]\nprint(size)\n"

# fmt: off
CORRECT = [
    variant("every activation", ENTRYWISE, activations=ACTIVATION_NAMES, dtypes=DTYPES[:2]),
    variant("float16 activations", "activation/float16 activation-derivative", activations=["gelu_tanh", "silu",
            "square"]),
    *(variant(f"{name} in {dtype}", f"{GRADIENT}/{name}/{dtype}", loss=loss, activate_output=index % 2 == 1)
      for index, (name, dtype, loss) in enumerate(zip(ACTIVATION_NAMES, DTYPES * 4, [*SQUARED_LOSSES] * 3,
      strict=False))),
    variant("the other functions", "joints gaussian-barron-norm sobolev-constant frank-wolfe sample-neurons"),
    variant("sigmoid by tanh", ENTRYWISE, "np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))",
            "0.5 + np.tanh(z / 2) / 2",
            activations=["sigmoid", "silu", "softplus"], dtypes=DTYPES[:2]),
    variant("lost digits in the tails", ENTRYWISE, "np.expm1(z)", "np.exp(z) - 1", '"tanh": np.tanh',
            '"tanh": lambda z: 2 * sigmoid(2 * z) - 1', "np.logaddexp(0, z)",
            "np.maximum(z, 0) + np.log(1 + np.exp(-abs(z)))",
            "np.vectorize(math.erfc)(z.astype(float) / -math.sqrt(2))",
            "(1 + np.vectorize(math.erf)(z / math.sqrt(2)))",
            activations=["elu", "tanh", "softplus", "gelu"], dtypes=DTYPES[:2]),
    variant("slopes from outputs", ENTRYWISE, "sigmoid(z) * (1 + z * (1 - sigmoid(z)))",
            "z * sigmoid(z) + sigmoid(z) * (1 - z * sigmoid(z))", '"softplus": sigmoid',
            '"softplus": lambda z: np.exp(z - np.logaddexp(0, z))', activations=["silu", "softplus"],
            dtypes=DTYPES[:2]),
    variant("sigmoid clipped far out", ENTRYWISE + "/sigmoid", '"sigmoid": sigmoid',
            '"sigmoid": lambda z: 1 / (1 + np.exp(-np.clip(z, -40, 40)))'),
    variant("leaky relu by absolute value", "activation/leaky_relu", "np.where(z > 0, z, 0.01 * z)",
            "0.505 * z + 0.495 * abs(z)"),
    variant("subnormal z taken as zero", ENTRYWISE, VALUE,
            "return VALUES[name](z * (abs(z) >= np.finfo(z.dtype).tiny))\n",
            SLOPE, "return SLOPES[name](z * (abs(z) >= np.finfo(z.dtype).tiny))\n",
            activations=["identity", "square", "relu", "leaky_relu"], dtypes=DTYPES[:2]),
    variant("boolean slopes", "activation-derivative loss-gradient/relu", "(z > 0).astype(z.dtype)", "z >= 0"),
    variant("half a slope at the kink", "activation-derivative gradient-step/relu", "(z > 0).astype(z.dtype)",
            "np.heaviside(z, 0.5)"),
    variant("einsum", "forward/square", DOT, "return np.einsum('ik,kj->ij', left, right)"),
    variant("float16 accumulation", "forward loss-gradient/relu/float16", DOT, ONE_BY_ONE),
    variant("Kahan summation", "loss-gradient/identity/float32", DOT, KAHAN),
    variant("flush to zero", "gradient-step/leaky_relu/float16", DOT, FLUSHED, loss="mean"),
    variant("flush to zero in float32", "loss-gradient/square/float32", DOT, FLUSHED, loss="half_mean"),
    variant("wider inside", "loss-gradient/elu/float16", DOT,
            "return (left.astype('f4') @ right.astype('f4')).astype('f2')"),
    variant("positive steps only", "gradient-step/relu", "    _, dw, db =", "    assert step > 0\n    _, dw, db ="),
    variant("wider outside", "gradient-step/float32", DOT, "return left.astype(np.longdouble) @ right"),
    variant("answers that vary", "forward/sigmoid/float32", OUTPUT, OUTPUT + JITTER, activate_output=True),
    variant("loss by a norm", "loss/relu", "np.sum(residual**2)", "np.linalg.norm(residual) ** 2"),
    variant("a sum as a mean", "loss-gradient/relu", "scale * residual,", "residual / len(y),",
            RETURN, "return total, [g * len(y) for g in dw], [g * len(y) for g in db]"),
    variant("no loss, and odd containers", GRADIENT, RETURN,
            "return [None, tuple(map(np.matrix, dw)), reversed(db[::-1])]"),
    variant("no biases", "loss-gradient gradient-step joints", RETURN, "return total, dw, [np.nan] * len(db)",
            "return new_weights, new_biases", "return new_weights, None", "w.T) + b", "w.T)", use_biases=False),
    variant("pinned sizes", "loss-gradient joints", "    residual =",
            "    assert [w.shape for w in weights] == [(7, 2), (1, 7)] and len(x) == 1\n    residual =",
            sizes={"inputs": 2, "hidden": 7, "outputs": 1, "samples": 1}, max_layers=2),
    variant("large pinned sizes", "forward/sigmoid/ordinary", sizes={"inputs": 784, "hidden": 10}, max_layers=2),
    variant("declines deep networks", "forward", OUTPUT,
            "if len(weights) > 2:\n        raise NotImplementedError\n    " + OUTPUT),
    variant("a sound cache", "forward/ordinary", OUTPUT,
            "key = repr([a.tolist() for a in (x, *weights, *biases)])\n"
            "    return memory.setdefault(key, passes(weights, biases, name, x)[0][-1])"),
    variant("helpers named like the contract", "joints", "memory = {}", HELPERS, "def loss_gradient(", "def gradient("),
    variant("Sobolev by a beta function", "sobolev-constant", "math.log(d / 2) +",
            "math.lgamma(d / 2 + 1) - math.lgamma(d / 2) +"),
    variant("ties to the last atom", "frank-wolfe", "np.argmin(scores)", "len(scores) - 1 - np.argmin(scores[::-1])"),
    variant("ties at random", "frank-wolfe", "np.argmin(scores)",
            "np.random.choice(np.flatnonzero(scores == scores.min()))"),
    variant("Gram matrix", "frank-wolfe", "atoms @ (mix @ atoms - target)",
            "(atoms @ atoms.T @ mix - atoms @ target) / len(target)"),
    variant("open loop among any rule", "frank-wolfe", step_rule="any"),
    variant("legacy generator", "sample-neurons", GENERATOR, "RandomState(seed)", UNIFORM,
            "return rng.choice(len(p), n, p=p)"),
    variant("shuffled counts", "sample-neurons", UNIFORM,
            "return rng.permutation(np.repeat(np.arange(len(p)), rng.multinomial(n, p))).astype('u2')"),
]
# fmt: on
