import pytest

from checks.errors import BadInput
from checks.verifying.selection import named, with_lemmas

HEADER = 'from sympy import *\nfrom theorems import *\nx, y = symbols("x y")\nSTEP = ForAll("t", x**2 >= 0)\n'


def lemma(*arguments):
    return f'claim = Claim("a", "A", [ForAll("t", {", ".join(arguments)})])'


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("claim = (", "line 5: syntax error"),
        ("nothing = 1", "has no claims"),
        ("import no_such_module", "line 5: ModuleNotFoundError"),
        ("raise SystemExit(0)", "exits"),
        ('claims = [Claim("a", "A", [STEP]), Claim("a", "A", [STEP])]', "repeated"),
        ('claim = Claim("a", "A", [])', "no steps"),
        ('claim = Claim("a", "A", [x > 0])', "list of steps"),
        ('claim = Claim("a", "A", [ForAll(x > 0, x > 1)])', "title"),
        ('claim = Claim("a", "A", [STEP], uses=["sigmoid"])', "Did you mean sigmoids"),
        ('claims = [Claim("a", "A", [STEP], uses=["b"]), Claim("b", "B", [STEP], uses=["a"])]', "circle"),
        (lemma("x == y"), r"Eq\(a, b\)"),
        (lemma("1 / x**2 > 0", "[x != 0]"), r"Ne\(a, b\)"),
        (lemma("1 / x**2 > 0", "[And(x > -1, x != 0)]"), r"Ne\(a, b\)"),
        (lemma("(x > 0) | (x == 0)"), r"Eq\(a, b\)"),
        (lemma("Piecewise((1, x == 0), (x, True)) > 0"), r"Eq\(a, b\)"),
        (lemma("x > 0", "[0 < x < 1]"), r"And\(0 < x, x < 1\)"),
        (lemma("x > 0", '[Symbol("x", positive=True) > 1]'), "two different symbols are named x"),
        (lemma("x > 1/3"), r"Rational\(1, 3\)"),
        (lemma("x + 1"), "not a statement"),
        (lemma('vectors("u") > 0'), "compares vectors"),
        (lemma("norm(x) >= 0"), "not a vector"),
    ],
)
def test_a_faulty_file_gets_a_message_that_shows_the_fix(source, message, tmp_path):
    (tmp_path / "lemmas.py").write_text(HEADER + source)
    with pytest.raises(BadInput, match=message):
        with_lemmas(named([str(tmp_path / "lemmas.py")]))


def test_a_missing_file_is_named():
    with pytest.raises(BadInput, match=r"cannot read absent\.py"):
        named(["absent.py"])


def test_a_file_saved_on_windows_is_read(tmp_path):
    (tmp_path / "lemmas.py").write_text(
        HEADER + 'claim = Claim("σ", "A", [STEP])', encoding="utf-8-sig", newline="\r\n"
    )
    assert [address.id for address in named([str(tmp_path / "lemmas.py")] * 2)] == ["σ"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_a_file_in_utf_16_is_named(tmp_path, encoding):
    (tmp_path / "lemmas.py").write_text(HEADER, encoding=encoding)
    with pytest.raises(BadInput, match=r"is UTF-16.*save it as UTF-8"):
        named([str(tmp_path / "lemmas.py")])


def test_a_claim_brings_the_lemmas_that_it_uses():
    ids = [address.id for address in with_lemmas(named(["barron-theorem"]))]
    assert {"sampling-variance", "barron-theorem"} <= set(ids)
