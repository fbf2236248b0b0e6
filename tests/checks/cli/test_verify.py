import json
import textwrap

import pytest

HEADER = 'import os, sys, time\nfrom sympy import *\nfrom theorems import *\nx = Symbol("x")\n'
TRUE, FALSE = 'ForAll("true", exp(x) > x)', 'ForAll("false", exp(x) > x + 1)'


@pytest.fixture
def verify(shallowcheck, tmp_path):
    def run(source, *arguments):
        (tmp_path / "lemmas.py").write_text(HEADER + textwrap.dedent(source), encoding="utf-8")
        done = shallowcheck("verify", "lemmas.py", "--json", "out.json", *arguments)
        assert "Traceback" not in done.stderr
        return done, {claim["id"]: claim for claim in json.loads((tmp_path / "out.json").read_text("utf-8"))["claims"]}

    return run


def test_each_status_follows_from_the_steps_the_variants_and_the_lemmas(verify, tmp_path):
    done, claims = verify(f"""
        print("noise")
        true = Claim("true", "[red]T\\x1b[2J", [{TRUE}, Cited("Rolle")], false_variants=[{FALSE}])
        others = [
            true,
            Claim("false", "F", [{TRUE}, {FALSE}]),
            Claim("unknown", "U", [ForAll("unknown", besselj(0, x) <= 1)]),
            Claim("cited", "C", [Cited("Rolle")]),
            Claim("toothless", "V", [{TRUE}], false_variants=[{TRUE}]),
            Claim("on-true", "D", [{TRUE}], uses=["true"]),
            Claim("on-false", "D", [{TRUE}], uses=["false"]),
            Claim("on-on-false", "D", [{TRUE}], uses=["on-false"]),
        ]
    """, "--steps")  # fmt: skip
    assert done.returncode == 1
    statuses = {name: claim["status"] for name, claim in claims.items()}
    assert statuses == dict.fromkeys(statuses, "undecided") | {
        "true": "verified",
        "on-true": "verified",
        "false": "refuted",
    }
    assert claims["false"]["steps"][1]["counterexample"] == {"x": "0"}
    assert [step["evidence"] for step in claims["true"]["steps"]] == ["proved", "cited"]
    assert "witness: x = 0" in done.stdout
    assert "[red]T\\x1b[2J" in done.stdout
    assert "noise" not in done.stdout
    assert {path.name for path in tmp_path.iterdir()} == {"lemmas.py", "out.json"}


def test_a_step_that_hangs_crashes_or_exits_is_undecided_and_the_run_goes_on(verify):
    done, claims = verify("""
        def faulty(name, among):
            return Claim(name, name, [ForEach("step", x > 0, among)])

        claims = [
            faulty("hangs", lambda: time.sleep(600)),
            faulty("crashes", lambda: os._exit(9)),
            faulty("exits", sys.exit),
            faulty("fine", lambda: [{x: 1}]),
        ]
    """, "--timeout", 5, "--jobs", 1)  # fmt: skip
    assert done.returncode == 3
    assert [claim["status"] for claim in claims.values()] == ["undecided"] * 3 + ["verified"]
    assert "time limit" in claims["hangs"]["steps"][0]["detail"]
    assert "exit code 9" in claims["crashes"]["steps"][0]["detail"]


def test_results_depend_on_the_seed_and_not_on_the_workers(verify):
    source = """
        draw = lambda rng, n: rng.random(n)
        mean = Expectation("mean", x < 1, mean=x, draw=draw, between=(0, 1), draws=9999, resolution=1)
        claim = Claim("a", "A", [mean, mean])
    """
    first, again, other = (verify(source, "--seed", seed, "--jobs", jobs) for seed, jobs in ((5, 1), (5, 2), (6, 1)))
    assert first[0].returncode == 0
    assert first[1] == again[1] != other[1]


def test_a_users_own_checks_module_and_neighbours_do_no_harm(verify, tmp_path, monkeypatch):
    (tmp_path / "checks.py").write_text("raise SystemExit(7)")
    (tmp_path / "neighbour.py").write_text("BOUND = 1")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    done, _ = verify('from neighbour import BOUND\nclaim = Claim("a", "A", [ForAll("t", sin(x) <= BOUND)])')
    assert done.returncode == 0


def test_sympys_own_quadrature_does_not_settle_a_statement_as_it_is_typed(verify):
    done, _ = verify(
        'claim = Claim("a", "A", [ForAll("t", Eq(Integral(Abs(sin(x)), (x, -10, 10)), 14 + 2 * cos(10)))])'
    )
    assert done.returncode == 0


def test_bad_input_is_one_line_and_leaves_an_old_result_alone(shallowcheck, tmp_path):
    (tmp_path / "out.json").write_text("old")
    done = shallowcheck("verify", "sobolev", "--json", "out.json")
    assert (done.returncode, done.stderr) == (2, "error: no claim has the id sobolev. Did you mean sobolev-bound?\n")
    assert (tmp_path / "out.json").read_text() == "old"


def test_claims_can_be_browsed(shallowcheck):
    assert shallowcheck("list").stdout.count("\n  ") == 27
    shown = shallowcheck("show", "gaussian-barron-norm").stdout
    assert "False variants" in shown
    assert "\\frac" not in shown
