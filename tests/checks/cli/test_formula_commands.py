import json

import pytest

from checks.reporting.html.stored import stored_page

OUTPUTS = ("--json", "r.json", "--report", "r.html")


def results(folder):
    assert stored_page(folder / "r.json") == (folder / "r.html").read_text(encoding="utf-8")
    return json.loads((folder / "r.json").read_text(encoding="utf-8"))


def test_barron_with_a_leading_minus(shallowcheck, tmp_path):
    run = shallowcheck("barron", "-e^(-x^2)", "--radius", 1, "--error", 0.1, *OUTPUTS)
    assert run.returncode == 0
    assert "1.12837916709551" in run.stdout
    assert "510 suffice" in run.stdout
    assert (
        results(tmp_path).items() >= {"format": 1, "barron_norm": "1.12837916709551", "evidence": "certified"}.items()
    )


def test_the_output_shows_how_the_formula_was_read(shallowcheck):
    # The transform of (1 + x²)^(-1/2) is K₀(|ξ|)/π, and ∫ ξ K₀(ξ) dξ over ξ > 0 is 1. So the seminorm is 2/π.
    shown = " ".join(shallowcheck("barron", "f(t) = (1+t²)^-½").stdout.split())
    assert shown.startswith("f(t) = (1+t²)^-½ read as f(x) = 1/sqrt(x**2 + 1) Barron seminorm 0.636619772367581")


@pytest.mark.parametrize(("formula", "status", "norm"), [("x^2", 0, "inf"), ("abs(sin(x))^3", 3, None)])
def test_barron_without_a_number(shallowcheck, tmp_path, formula, status, norm):
    assert shallowcheck("barron", formula, "--json", "r.json").returncode == status
    assert json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))["barron_norm"] == norm


@pytest.mark.parametrize(
    "mode", [("--on", "-pi", "-1", "--error", 0.01), ("--radius", 1, "--neurons", 50, "--seed", 3)]
)
def test_approximate(shallowcheck, tmp_path, mode):
    run = shallowcheck("approximate", "-sin(x)", *mode, "--out", "net.onnx", *OUTPUTS)
    assert run.returncode == 0
    assert "read as f(x) = -sin(x)" in " ".join(run.stdout.split())
    found = results(tmp_path)
    assert 0 < found["measured_error"] <= found["error_bound"]
    assert f"{found['neurons']} {found['activation']} neurons" in run.stdout
    assert (tmp_path / "net.onnx").stat().st_size > 3 * 8 * found["neurons"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("2x", "--on", 0, 1, "--error", 0.1), "2*x"),
        (("x", "--on", 0, 1, "--neurons", 5), "either"),
        (("x", "--on", 0, 1, "--error", 0.1, "--activation", "tanh"), "relu or sigmoid"),
        (("x", "--on", 0, 1, "--error", 0.1, "--json", "net.onnx"), "two purposes"),
        (("--verbose",), "no option --verbose"),
    ],
)
def test_bad_input_is_one_message_and_loses_nothing(shallowcheck, tmp_path, arguments, message):
    (tmp_path / "net.onnx").write_text("kept")
    run = shallowcheck("approximate", *arguments, "--out", "net.onnx")
    assert run.returncode == 2
    assert message in run.stderr
    assert run.stderr.count("\n") == 1
    assert (tmp_path / "net.onnx").read_text() == "kept"
