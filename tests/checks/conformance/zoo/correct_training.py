"""Correct classifiers, row functions, optimisers and formulas, in ways that differ as much as the contract allows."""

from functools import partial
from itertools import product

from checks.conformance.declarations import PROMISES
from tests.checks.conformance.zoo import faulty_training as text
from tests.checks.conformance.zoo.variants import NAMES, TRAINING, variant

right = partial(variant, base=TRAINING)

DTYPES = NAMES["dtypes"]
ROWS = {"row_functions": NAMES["row_functions"], "activations": [], "dtypes": DTYPES}
SOFTMAXES = ROWS | {"row_functions": NAMES["row_functions"][:3]}
NORM = ROWS | {"row_functions": ["layer_norm"]}
OPTIMISERS = {"optimisers": NAMES["optimisers"], "dtypes": DTYPES}
ROW_CHECKS, NETWORK = "row-function backward", "forward loss loss-gradient gradient-step"
ORDINARY_LOSS = "output-loss/ordinary loss/ordinary loss-gradient/ordinary"
ONE_BY_ONE = "np.add.accumulate(terms.ravel()[::-1] if axis is None else terms, axis or 0).take([-1], axis).reshape("
ONE_BY_ONE += "np.sum(terms, axis, keepdims=axis is not None).shape) / count"
WELFORD = """mean, spread = np.zeros_like(z[:, :1]), np.zeros_like(z[:, :1])
    for k in range(d):
        step = z[:, k : k + 1] - mean
        mean = mean + step / (k + 1)
        spread = spread + step * (z[:, k : k + 1] - mean)
    deviation = np.sqrt(spread / d + 1e-5)
    return z * (1 / deviation) - mean * (1 / deviation), deviation
    centred ="""
JACOBIAN = "np.array([dot(g[None], np.diag(q) - np.outer(q, q))[0] for g, q in zip(upstream, p)])"
CHAIN_RULE = "backward('softmax', outputs, -y / softmax(outputs))"
BY_QUOTIENTS = "((1 - y) / (1 - 1 / (1 + np.exp(-outputs))) - y * (1 + np.exp(-outputs))) * SLOPES['sigmoid'](outputs)"
REWRITTEN = {
    "softplus_as_typed": ("log(1 + exp(z))", "softplus(z)", "sigmoid(z)"),
    "tanh_as_typed": ("(exp(z) - exp(-z))/(exp(z) + exp(-z))", "np.tanh(z)", "1 - np.tanh(z) ** 2"),
    "gate": ("100*exp(z)/(1 + exp(z))", "100 * sigmoid(z)", "100 * sigmoid(z) * sigmoid(-z)"),
    "steep": ("sigmoid(50*z)", "0.5 + np.tanh(25 * z) / 2", "12.5 * (1 - np.tanh(25 * z) ** 2)"),
    "thin_leak": ("max(z, 0.01*z)", "0.505 * z + 0.495 * abs(z)", "0.505 + 0.495 * np.sign(z)"),
    "selu": (
        "1.0507*(max(z, 0) + min(0, 1.6733*(exp(z) - 1)))",
        "1.0507 * np.where(z > 0, z, 1.6733 * np.expm1(z))",
        "1.0507 * np.where(z > 0, 1, 1.6733 * np.exp(z))",
    ),
    "softsign": ("z/(1 + abs(z))", "z / (1 + abs(z))", "(1 / (1 + abs(z))) ** 2"),
    "squareplus": ("(z + sqrt(z^2 + 4))/2", "z / 2 + np.hypot(z, 2) / 2", "0.5 + z / np.hypot(z, 2) / 2"),
    "log_sigmoid": ("log(sigmoid(z))", "-softplus(-z)", "sigmoid(-z)"),
    "snake": ("z + sin(z)^2", "z + np.sin(z) ** 2", "1 + 2 * np.sin(z) * np.cos(z)"),
    "bump": ("exp(-z^2)", "np.exp(-z * z)", "-2 * (z * np.exp(-z * z))"),
    "cube_root": ("cbrt(z)", "np.cbrt(z)", "1 / (3 * np.cbrt(z) ** 2)"),
}


def rewritten(name, formula, value, slope):
    edits = "\nROWS = {", f"\nVALUES['{name}'] = lambda z: {value}\nSLOPES['{name}'] = lambda z: {slope}\nROWS = {{"
    only = "activation activation-derivative backward/" + name + " loss-gradient/float32"
    return right(
        name, only, *edits, activations=[name], formulas={name: formula}, dtypes=["float64", "float32", "bfloat16"]
    )


# fmt: off
CORRECT_TRAINING = [
    right("every row function, with every promise", ROW_CHECKS, promises=PROMISES, **ROWS),
    right("activations with every promise", "activation backward", promises=PROMISES, dtypes=DTYPES, row_functions=[],
          activations=["relu", "elu", "sigmoid", "tanh", "softplus"]),
    right("sums one by one", ROW_CHECKS + " output-loss",
          "(wide.sum(axis, keepdims=axis is not None) / count).astype(terms.dtype)", ONE_BY_ONE, **ROWS),
    right("softmax by log-sum-exp", ROW_CHECKS, text.QUOTIENT, "np.exp(z - log_sum_exp(z)[:, None])", text.LOG_SOFTMAX,
          "z - log_sum_exp(z)[:, None]", **SOFTMAXES),
    right("base two and a reciprocal", ROW_CHECKS, "exponentials = np.exp(shifted(z))",
          "exponentials = np.exp2(shifted(z) * 1.4426950408889634)", text.QUOTIENT,
          "exponentials * (1 / total(exponentials, 1))", **SOFTMAXES),
    right("log-sum-exp in pairs", "row-function/log_sum_exp", "return z.max(axis=1) +",
          "return np.logaddexp.reduce(z, axis=1) + 0 *", dtypes=DTYPES),
    right("explicit Jacobian", "backward/softmax", "p * (upstream - total(upstream * p, 1))", JACOBIAN, dtypes=DTYPES),
    right("Welford's variance", ROW_CHECKS, "centred =", WELFORD, **NORM),
    right("textbook rows", "row-function/ordinary backward/ordinary", text.SHIFT, "z", text.LOG_SOFTMAX,
          "np.log(softmax(z))", "z.max(axis=1) + np.log", "np.log", "total(centred * centred, 1, d)",
          "np.maximum(total(z * z, 1, d) - total(z, 1, d) ** 2, 0)", **ROWS),
    right("pinned rows", ROW_CHECKS + " output-loss", "def shifted(z):",
          "def shifted(z):\n    assert z.shape == (2, 40)",
          sizes={"samples": 2, "outputs": 40}, **SOFTMAXES),
    *(right(f"{loss}, {reduction}, {labels}", "output-loss", loss=loss, reduction=reduction, labels=labels,
            dtypes=DTYPES, promises=["wide_sums"])
      for loss, reduction, labels in product(("cross_entropy", "binary_cross_entropy"), ("mean", "sum", "batch_mean"),
                                             ("one_hot", "probabilities", "indices"))
      if (loss, labels) != ("binary_cross_entropy", "indices")),
    *(right(f"{loss} alone", "output-loss", loss=loss, dtypes=DTYPES, promises=["wide_sums"])
      for loss in ("half_sum", "mean")),
    *(right(f"a classifier in {dtype}", NETWORK, dtypes=[dtype], activations=[name], labels=labels, l2=l2,
            weight_layout=layout, output_activation="softmax", promises=["wide_sums"])
      for dtype, name, labels, l2, layout in zip(DTYPES, ("relu", "tanh", "relu", "sigmoid"),
                                                 ("indices", "probabilities", "one_hot", "indices"),
                                                 (0.01, 1e-4, 0.125, 0), ("in_out", "out_in") * 2, strict=True)),
    *(right(f"a binary classifier in {dtype}", NETWORK, dtypes=[dtype], activations=["relu"], reduction=reduction,
            output_activation="sigmoid", promises=["wide_sums"], **text.BINARY)
      for dtype, reduction in (("float32", "sum"), ("float16", "mean"))),
    *(right(f"{name} under a squared loss", NETWORK, loss="mean", output_activation=name, dtypes=[dtype], l2=0.5,
            promises=["wide_sums"])
      for name, dtype in (("softmax", "float32"), ("relu", "float16"), ("sigmoid", "bfloat16"))),
    right("textbook cross-entropy", ORDINARY_LOSS, text.SHIFT, "z", text.CE, "-y * np.log(softmax(outputs))",
          text.CE_ERROR, CHAIN_RULE, labels="probabilities", dtypes=DTYPES),
    right("textbook binary cross-entropy", ORDINARY_LOSS, text.BCE, text.FROM_P.format("(1 / (1 + np.exp(-outputs)))"),
          text.BCE_ERROR, BY_QUOTIENTS, dtypes=DTYPES, **text.BINARY),
    right("two sums that cancel", "output-loss", "total(terms, None, count)",
          "(total(log_sum_exp(outputs)) - total(y * outputs)) / count", labels="probabilities", dtypes=DTYPES[:2]),
    right("PyTorch's binary form", "output-loss", text.BCE, "(1 - y) * outputs + softplus(-outputs)", text.BCE_ERROR,
          "0.5 + np.tanh(outputs / 2) / 2 - y", labels="probabilities", dtypes=DTYPES, **text.BINARY),
    right("no loss", "output-loss", "total(terms, None, count)", "None"),
    right("weights shrunk first", "gradient-step", "gradient + l2 * w", "gradient", "w - step * g",
          "w * (1 - step * l2) - step * g", l2=0.01, dtypes=["float32"]),
    *(right(f"every optimiser, {place}", "optimise", epsilon_at=place, **OPTIMISERS)
      for place in ("after_root", "inside_root", "before_correction")),
    right("settings in the dtype, and interpolated means", "optimise", "    p, rate,",
          "    settings = {key: parameter.dtype.type(value) for key, value in settings.items()}\n    p, rate,",
          "beta1 * m + (1 - beta1) * g", "m + (1 - beta1) * (g - m)", text.SQUARE, "s = s + (g * g - s) * (1 - beta2)",
          "p - rate * (g + decay * p)", "p * (1 - rate * decay) - rate * g", **OPTIMISERS),
    right("the rate in the velocity, and a folded step size", "optimise", "mu * v + g\n",
          "mu * (last := v) - rate * g\n", 'p - rate * (v if name == "momentum" else g + mu * v)',
          'p + (v if name == "momentum" else (1 + mu) * v - mu * last)', f"rate * (m / ({text.CORRECTED}",
          "rate * (root := (1 - beta2**t) ** 0.5) / (1 - beta1**t) * m / (np.sqrt(s) + epsilon * root)",
          optimisers=["momentum", "nesterov", "adam"], dtypes=DTYPES),
    right("in place, with fixed settings", "optimise", "    return p\n", "    parameter[:] = p\n    return parameter\n",
          'settings.get("momentum")', "0.9", optimisers={"momentum": {"momentum": 0.9}, "sgd": {"weight_decay": 0}}),
    *(right(f"the formula {name}", "activation backward/" + name + " gradient-step/float32", promises=PROMISES,
            dtypes=["float64", "float32", "bfloat16"], **text.formula(name)) for name in text.FORMULAS),
    right("a formula after the last layer", "loss-gradient", loss="half_sum", output_activation="mish",
          formulas={"mish": text.FORMULAS["mish"]}),
    *(rewritten(name, *forms) for name, forms in REWRITTEN.items()),
]
# fmt: on
