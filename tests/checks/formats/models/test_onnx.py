from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import numpy_helper, parser
from onnx.reference import ReferenceEvaluator

from checks.applying.regions import count_regions
from checks.errors import BadInput
from checks.formats.models import onnx_chain
from checks.formats.models.load import read_model

rng = np.random.default_rng(0)
SHAPES = {"W": (3, 2), "b": 3, "U": (2, 3), "c": 2, "Wt": (2, 3), "Ut": (3, 2), "S": (3, 3), "u": 3}
TENSORS = {
    **{name: rng.integers(1, 40, shape) * rng.choice([-1, 1], shape) / 8 for name, shape in SHAPES.items()},
    "b_column": np.array([[1.0], [-2], [3]]),
    "per_input": np.array([2.0, -4]),
    "tenths": np.array([0.1, 0.2, 0.3]),
    "zero": np.array(0.0),
    "two": np.array(2.0),
    "six": np.array(6.0),
    "rows": np.array([-1, 2]),
    "three": np.array([-1, 3]),
    "one_row": np.array([1, -1]),
    "second": np.array([1]),
    "vast": np.array([10**6, 10**6]),
    "true": np.array(True),
    "half": np.array(0.5),
    "far": np.array(1e12),
}
HIDDEN = "z = Gemm<transB=1>(x, W, b)"
OUTPUT = "y = Gemm<transB=1>(h, U, c)"
PLAIN = f"{HIDDEN} h = Relu(z) {OUTPUT}"
LOGITS = f"{HIDDEN} h = Relu(z) l = Gemm<transB=1>(h, U, c)"


def branches(first, second):
    return f"If(true) <then_branch = a () => (p) {{ p = {first} }}, else_branch = b () => (q) {{ q = {second} }}>"


def graph(nodes, inputs="double[N, 2] x", functions=""):
    header = '<ir_version: 10, opset_import: ["": 18, "ai.onnx.ml": 1, "local": 1]>'
    model = parser.parse_model(f"{header} network ({inputs}) => (double y) {{ {nodes} }} {functions}")
    model.graph.initializer.extend(numpy_helper.from_array(tensor, name) for name, tensor in TENSORS.items())
    return model


@pytest.fixture
def load(tmp_path):
    def save_and_read(model, **options):
        onnx.save(model, tmp_path / "model.onnx", **options)
        return read_model(tmp_path / "model.onnx")

    return save_and_read


def assert_computes_the_same(saved, model):
    x = np.random.default_rng(1).integers(-40, 41, (30, 2)) / 8
    (expected,) = ReferenceEvaluator(model).run(None, {"x": x})
    assert saved.after(saved.network(saved.before(x))).ravel().tolist() == expected.ravel().tolist()


@pytest.mark.parametrize(
    "nodes",
    [
        PLAIN,
        "m = MatMul(x, Wt) z = Add(b, m) h = Relu(z) n = MatMul(h, Ut) y = Add(n, c)",
        "z = MatMul(x, Wt) h = Relu(z) y = MatMul(h, u)",
        "z = Gemm<alpha=-2.0, beta=0.5>(x, Wt, b) h = Relu(z) y = Gemm<alpha=3.0, beta=-1.5>(h, Ut, c)",
        f"T = Transpose(W) a = Identity(b) z = Gemm(x, T, a) h = Relu(z) {OUTPUT}",
        f"F = Cast<to=1>(W) T = Cast<to=11>(F) z = Gemm<transB=1>(x, T) h = Relu(z) {OUTPUT}",
        f"a = Constant<value=double[1, 3] {{1, 2, 3}}>() z = Gemm(x, Wt, a) h = Relu(z) {OUTPUT}",
        f"f = Flatten(x) g = Cast<to=11>(f) z = Gemm(g, Wt) r = Relu(z) d = Dropout(r) h = Reshape(d, three) {OUTPUT}",
        f"s = Shape(x) r = Reshape(x, s) z = Gemm(r, Wt) h = Relu(z) {OUTPUT}",
        f"{HIDDEN} h = Max(zero, z) {OUTPUT}",
        f"{HIDDEN} h = Clip(z, zero) {OUTPUT}",
        f"{HIDDEN} r = Relu(z) h = Relu(r) {OUTPUT}",
        f"{HIDDEN} unused = Tanh(z) h = Relu(z) {OUTPUT}",
        f"{HIDDEN} s = Sub(u, z) t = Mul(s, u) r = Relu(t) h = Div(r, two) {OUTPUT}",
        f"s = Sub(x, c) t = Div(s, per_input) z = Gemm(t, Wt, b) h = Relu(z) {OUTPUT}",
        f"s = ai.onnx.ml.Scaler<offset=[1.0, 2.0], scale=[0.5, -2.0]>(x) z = Gemm(s, Wt, b) h = Relu(z) {OUTPUT}",
        f"{LOGITS} m = Mul(l, per_input) y = Sub(six, m)",
        "t = Transpose(x) m = MatMul(W, t) z = Add(m, b_column) h = Relu(z) n = MatMul(U, h) y = Transpose(n)",
        f"{HIDDEN} s = Shape(z) o = ConstantOfShape(s) l = CastLike(o, z) h = Max(z, l) {OUTPUT}",
        f"T = CastLike(Wt, x) g = CastLike(x, W) z = Gemm(g, T) h = Relu(z) {OUTPUT}",
        f"{HIDDEN} h = Relu(z) l = Gemm<transB=1>(h, U, c) y = {branches('Identity(l)', 'Flatten(l)')}",
        "z = Gemm<transB=1>(W, x, b_column) h = Relu(z) y = Gemm<transA=1>(h, Ut, c)",
    ],
)
def test_the_network_read_computes_what_the_graph_does(load, nodes):
    assert_computes_the_same(load(graph(nodes)), graph(nodes))


def test_a_lone_vector_may_stand_on_the_right(load):
    saved = load(graph("m = MatMul(W, x) z = Add(m, b) h = Relu(z) n = MatMul(U, h) y = Add(n, c)", "double[2] x"))
    assert_computes_the_same(saved, graph(PLAIN))


def test_a_mean_over_the_units_leaves_the_weights_as_they_are(load):
    saved = load(graph(f"{HIDDEN} r = Relu(z) h = Div(r, six) {OUTPUT}"))
    assert saved.network.outer_weights.tolist() == TENSORS["U"].T.tolist()
    assert (saved.after.scale.tolist(), saved.after.shift.tolist()) == ([1 / 6], TENSORS["c"].tolist())


def test_local_functions_are_inlined(load):
    function = '<domain: "local", opset_import: ["": 18]> Rectify (p) => (q) { q = Relu(p) }'
    saved = load(graph(f"{HIDDEN} h = local.Rectify(z) {OUTPUT}", functions=function))
    assert_computes_the_same(saved, graph(PLAIN))


def test_weights_may_be_listed_among_the_inputs(load):
    assert_computes_the_same(load(graph(PLAIN, "double[3, 2] W, double[N, 2] x")), graph(PLAIN))


def test_a_classifier_is_read_up_to_its_logits(load):
    saved = load(graph(f"{LOGITS} p = Softmax(l) y = ArgMax(p)"))
    assert_computes_the_same(saved, graph(PLAIN))
    assert "logits" in saved.notes[0]


def test_external_data_is_found_beside_the_model_or_named(load, tmp_path):
    saved = load(graph(PLAIN), save_as_external_data=True, size_threshold=0, location="weights.bin")
    assert_computes_the_same(saved, graph(PLAIN))
    (tmp_path / "weights.bin").write_bytes(b"cut short")
    with pytest.raises(BadInput, match=r"weights\.bin"):
        read_model(tmp_path / "model.onnx")
    (tmp_path / "weights.bin").unlink()
    with pytest.raises(BadInput, match=r"weights\.bin"):
        read_model(tmp_path / "model.onnx")


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        *((f"{HIDDEN} h = {name}(z) {OUTPUT}", name) for name in ("Tanh", "Sigmoid", "LeakyRelu", "Abs", "local.Relu")),
        (f"{HIDDEN} h = Clip(z, zero, six) {OUTPUT}", "Clip"),
        (f"{HIDDEN} h = Max(z, two) {OUTPUT}", "Max"),
        (f"{HIDDEN} h = Identity(z) {OUTPUT}", "no activation"),
        (f"{HIDDEN} r = Relu(z) s = MatMul(r, S) h = Relu(s) {OUTPUT}", "deeper"),
        (f"{LOGITS} y = Relu(l)", "ReLU after its output"),
        (f"{LOGITS} y = Tanh(l)", "Tanh after its output"),
        (f"{LOGITS} s = Sigmoid(l) y = Mul(s, l)", "Mul after its output"),
        (f"{LOGITS} y = Add(l, x)", "skip connection"),
        (f"{HIDDEN} r = Relu(z) n = Neg(r) h = Relu(n) {OUTPUT}", "second ReLU"),
        (f"r = Relu(x) z = MatMul(r, Wt) h = Relu(z) {OUTPUT}", "before any layer"),
        (f"{HIDDEN} y = Relu(z)", "only one layer"),
        (f"{HIDDEN} n = BatchNormalization(z, b, b, b, b) h = Relu(n) {OUTPUT}", "Fold it"),
        (f"{HIDDEN} n = Add(z, tenths) h = Relu(n) {OUTPUT}", "without rounding"),
        (f"{HIDDEN} n = Mul(z, tenths) h = Relu(n) {OUTPUT}", "without rounding"),
        (f"{HIDDEN} r = Relu(z) h = Div(r, u) {OUTPUT}", "without rounding"),
        (f"{HIDDEN} i = Cast<to=7>(z) h = Relu(i) {OUTPUT}", "not a float"),
        (f"{HIDDEN} r = Relu(z) h = Transpose(r) {OUTPUT}", "mixes samples with features"),
        (f"z = Gemm(x, Wt, b_column) h = Relu(z) {OUTPUT}", "mixes samples with features"),
        (f"z = Gemm<transB=1>(W, x) r = Relu(z) h = Reshape(r, three) {OUTPUT}", "mixes samples with features"),
        (f"{HIDDEN} r = Relu(z) h = Reshape(r, rows) y = MatMul(h, Wt)", "takes 2 values"),
        (f'z = Gemm<alpha="one">(x, Wt) h = Relu(z) {OUTPUT}', "wrong type"),
        (f"s = Mul(x, zero) z = MatMul(s, Wt) h = Relu(z) {OUTPUT}", "by zero"),
        (f"R = RandomNormalLike(Wt) z = MatMul(x, R) h = Relu(z) {OUTPUT}", "not a stored weight"),
        (f"{LOGITS} y = {branches('Identity(l)', 'Tanh(l)')}", r"If \(which holds Tanh\) after its output"),
        (f"{LOGITS} y = {branches('Identity(l)', 'Identity(x)')}", "joins two paths"),
        (f"{LOGITS} y = Shape(l)", "do not depend on the values"),
        (f"{HIDDEN} r = Relu(z) h = Dropout(r, half, true) {OUTPUT}", "training mode"),
        (f"{LOGITS} s = Size(x) n = Cast<to=11>(s) y = Div(l, n)", "when it is run, it gives"),
        (f"V = Expand(two, vast) z = MatMul(x, V) h = Relu(z) {OUTPUT}", "over the limit"),
        (f"{HIDDEN} h = Relu<slope=2.0>(z) {OUTPUT}", "not a valid ONNX model: Unrecognized attribute: slope"),
    ],
)
def test_what_cannot_be_counted_is_named(load, nodes, message):
    with pytest.raises(BadInput, match=message):
        load(graph(nodes))


def test_two_inputs_are_refused(load):
    with pytest.raises(BadInput, match="2 inputs"):
        load(graph(PLAIN, "double[N, 2] x, double[N] other"))


def test_a_damaged_file_is_never_a_traceback(tmp_path):
    content = graph(f"T = Transpose(W) z = Gemm<alpha=2.0>(x, T, b) h = Clip(z, zero) {OUTPUT}").SerializeToString()
    damage, refusals = np.random.default_rng(0), 0
    for _ in range(400):
        damaged = bytearray(content)
        damaged[damage.integers(400)] = damage.integers(256)
        (tmp_path / "model.onnx").write_bytes(damaged)
        try:
            read_model(tmp_path / "model.onnx")
        except BadInput:
            refusals += 1
    assert refusals > 100


@pytest.mark.parametrize(
    ("inputs", "first"),
    [
        ("double[N, M] x", "Identity(x)"),
        ("double[] x", "Identity(x)"),
        ("double[N, A, B] x", "Flatten(x)"),
        ("double[N, 2] x", "Reshape(x, one_row)"),
        ("double[100000000, 2] x", "Identity(x)"),
        ("uint8[N, 2] x", "Cast<to=11>(x)"),
        ("bool[N, 2] x", "Cast<to=11>(x)"),
        ("int64[N, 2] x", "ai.onnx.ml.Scaler<offset=[0.0], scale=[1.0]>(x)"),
    ],
)
def test_the_input_may_be_declared_in_many_ways(load, inputs, first):
    saved = load(graph(f"f = {first} z = Gemm<transB=1>(f, W, b) h = Relu(z) {OUTPUT}", inputs))
    assert_computes_the_same(saved, graph(PLAIN))


def test_a_free_axis_may_hold_the_features(load):
    saved = load(graph("z = MatMul(x, S) h = Relu(z) y = MatMul(h, u)", "double[N, M] x"))
    assert saved.network.inner_weights.tolist() == TENSORS["S"].T.tolist()


def test_features_keep_the_order_of_the_input(load):
    model = graph(
        "s = Sub(x, b) t = Transpose<perm=[0, 2, 1]>(s) f = Flatten(t) z = MatMul(f, V) h = Relu(z) y = MatMul(h, u)",
        "double[N, 2, 3] x",
    )
    model.graph.initializer.append(numpy_helper.from_array(np.arange(18.0).reshape(6, 3) - 7, "V"))
    saved, x = load(model), np.arange(12.0).reshape(2, 2, 3) % 5
    (expected,) = ReferenceEvaluator(model).run(None, {"x": x})
    assert saved.network(saved.before(x.reshape(2, 6))).ravel().tolist() == expected.tolist()


def test_cancellation_is_no_disagreement(load):
    saved = load(graph(f"p = Add(x, far) q = Sub(p, far) z = Gemm<transB=1>(q, W, b) h = Relu(z) {OUTPUT}"))
    assert_computes_the_same(saved, graph(PLAIN))


def test_a_fault_of_the_reader_is_caught_by_the_evaluator(load, monkeypatch):
    monkeypatch.setitem(onnx_chain._RULES, "Sub", onnx_chain._RULES["Add"])
    with pytest.raises(BadInput, match="does not compute the network"):
        load(graph(f"s = Sub(x, c) z = Gemm(s, Wt, b) h = Relu(z) {OUTPUT}"))


SAMPLES = Path(__file__).with_name("samples")


# Four hyperplanes in general position cut a plane into 1 + 4 + 6 regions, and a space of six dimensions into 2⁴.
@pytest.mark.parametrize(
    ("name", "inputs", "regions"), [("const_ext", 2, 11), ("typeas_ts", 2, 11), ("castlike", 2, 11), ("imgnorm", 6, 16)]
)
def test_valid_files_are_counted(name, inputs, regions):
    count = count_regions(SAMPLES / f"{name}.onnx")
    assert (count.inputs, count.activation_regions) == (inputs, regions)


@pytest.mark.parametrize(
    ("name", "cause"), [("freq_ts", "Mul broadcasts"), ("scripted_if_ts", "Tanh"), ("int_div", "division truncates")]
)
def test_files_that_only_look_like_a_shallow_network_are_refused(name, cause):
    with pytest.raises(BadInput, match=cause):
        count_regions(SAMPLES / f"{name}.onnx")


def test_no_output_replaces_external_data(shallowcheck, tmp_path):
    onnx.save(graph(PLAIN), tmp_path / "model.onnx", save_as_external_data=True, size_threshold=0, location="w.bin")
    weights = (tmp_path / "w.bin").read_bytes()
    assert "two purposes" in shallowcheck("regions", "model.onnx", "--json", "w.bin").stderr
    assert (tmp_path / "w.bin").read_bytes() == weights
