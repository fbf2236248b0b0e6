import numpy as np
import onnx
import pytest
from onnx import numpy_helper, parser
from onnx.reference import ReferenceEvaluator

from checks.errors import BadInput
from checks.formats.models.reading import read_model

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
}
HIDDEN = "z = Gemm<transB=1>(x, W, b)"
OUTPUT = "y = Gemm<transB=1>(h, U, c)"
PLAIN = f"{HIDDEN} h = Relu(z) {OUTPUT}"
LOGITS = f"{HIDDEN} h = Relu(z) l = Gemm<transB=1>(h, U, c)"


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
