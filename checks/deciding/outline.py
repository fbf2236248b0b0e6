"""A checked proof in words: what it rests on, and its steps."""

from collections.abc import Iterator

from checks.deciding.translate import name_of
from checks.kernel.checking import Proof, premises_of
from checks.kernel.rules import Sequent
from checks.kernel.terms import BINDERS, FORMULA, INFINITE, INTEGER, MINUS_ONE, Term, instance, variable
from checks.results.verification import ProofLine

MOST_LINES = 120
LONGEST_FORMULA = 240

_METHODS = {
    "cases": "cases",
    "cover": "enclosures in Arb",
    "differentiation": "differentiation",
    "touching_branches": "branches that touch",
    "one_sided_slope": "one-sided slopes",
    "monotonicity": "the sign of a derivative",
    "taylor": "Taylor's theorem",
    "induction": "induction",
    "comparison": "comparison term by term",
    "positivity": "comparison term by term",
    "telescope": "a telescope",
    "fundamental_theorem": "a primitive",
    "improper": "a primitive",
    "quadrature": "quadrature in Arb",
    "order_at_an_end": "the order of the integrand",
    "approach": "the rules of limits",
    "lhopital": "l'Hôpital's rule",
    **dict.fromkeys(("gamma_integral", "beta_integral", "gaussian_transform"), "a known integral"),
    **dict.fromkeys(("binomial_theorem", "zeta_series", "exponential_series"), "a known sum"),
    "arithmetic": "normal forms and z3",
    "evaluate": "evaluation",
}
_RULES = {
    "assumption": "already known",
    "parts": "each part in turn",
    "alternative": "one alternative, where the others fail",
    "cut": "by way of",
    "cases": "cases on",
    "introduce": "for any",
    "instantiate": "a hypothesis at",
    "nearby": "near the place",
    "rewrite": "rewriting with",
    "unfold": "a declared derivative",
    "normalise": "normal forms",
    "arithmetic": "normal forms and z3",
    "evaluate": "evaluation",
    "cover": "enclosures in Arb",
}
_SIGNS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠", "and": "and", "or": "or", "implies": "⇒"}
_RANKS = {"implies": 0, "or": 1, "and": 2, "<": 3, "<=": 3, "=": 3, "!=": 3, "add": 4, "multiply": 5}


def _name(proof: Proof) -> str:
    return str(proof.data[0][0]) if proof.rule == "apply_lemma" else proof.rule


def methods(proof: Proof) -> str:
    waiting, names = [proof], set()
    while waiting:
        names.add(_name(step := waiting.pop()))
        waiting += step.premises
    *others, last = dict.fromkeys(words for name, words in _METHODS.items() if name in names) or [
        "the hypotheses alone"
    ]
    return ", ".join(others) + (", and " if others else "") + last


def outline(sequent: Sequent, proof: Proof) -> tuple[ProofLine, ...]:
    """A goal is shown where it changes. Lines that prove a side goal are one level deeper."""
    lines: list[ProofLine] = []
    for line in _lines(sequent, proof):
        if len(lines) == MOST_LINES:
            return (*lines, ProofLine(0, "", f"(the outline stops after {MOST_LINES} lines)"))
        lines.append(line)
    return tuple(lines)


def _lines(sequent: Sequent, proof: Proof) -> Iterator[ProofLine]:
    waiting: list[tuple[Sequent, Proof, int, Term | None]] = [(sequent, proof, 0, None)]
    while waiting:
        sequent, proof, depth, shown = waiting.pop()
        if proof.rule not in ("forget", "propagate") and (
            proof.rule != "assumption" or shown is None or sequent.goal.args
        ):
            yield ProofLine(depth, "" if sequent.goal is shown else as_text(sequent.goal), _reason(proof))
            shown = sequent.goal
        remaining = premises_of(sequent, proof.rule, proof.data) if proof.premises else []
        goes_on = proof.rule not in ("parts", "cases")
        for position, (premise, its_proof) in reversed(list(enumerate(zip(remaining, proof.premises, strict=True)))):
            waiting.append((premise, its_proof, depth + (not goes_on or position < len(remaining) - 1), shown))


def _reason(proof: Proof) -> str:
    if proof.rule == "apply_lemma":
        name, *data = proof.data[0]
        return f"the fact “{data[1]}” of {data[0]}" if name == "fact" else f"the lemma “{name.replace('_', ' ')}”"
    if proof.rule == "arithmetic" and (
        facts := {f"{each[1]}: {each[2]}" for each in proof.data[1] if each[0] == "fact"}
    ):
        return f"{_RULES[proof.rule]}, with {', '.join(sorted(facts))}"
    terms = {
        "cut": proof.data,
        "cases": proof.data,
        "introduce": proof.data,
        "rewrite": proof.data,
        "instantiate": proof.data[1:],
    }
    return " ".join([_RULES[proof.rule], ", ".join(map(as_text, terms.get(proof.rule, ())))]).strip()


def as_text(term: Term) -> str:
    """A shared part is written out each time, so the length is cut off as it is written."""
    written = ""
    for piece in _pieces(term, 0, 0):
        if len(written := written + piece) > LONGEST_FORMULA:
            return written[:LONGEST_FORMULA] + "…"
    return written


def _listed(terms: tuple[Term, ...], separator: str, rank: int, depth: int) -> Iterator[str]:
    for position, term in enumerate(terms):
        yield separator * (position > 0)
        yield from _pieces(term, rank, depth)


def _leaf(term: Term, rank: int) -> str:
    if term.op == "variable":
        return name_of(term).replace("·", "ξ")
    if term.op == "number":
        text = str(term.data) if term.data.height_bits() < 200 else "(a long fraction)"
        return f"({text})" if rank > 5 and (term.data < 0 or term.data.q != 1) else text
    if term.op in ("infinity", "axis", "smooth"):
        return (
            f"e{term.data}"
            if term.op == "axis"
            else f"smooth({name_of(term.data)})"
            if term.op == "smooth"
            else "-∞"[term.data > 0 :]
        )
    return {"and": "true", "or": "false", "origin": "0", "root": "(an algebraic number)"}.get(
        term.op, str(term.data or term.op)
    )


def _pieces(term: Term, rank: int, depth: int) -> Iterator[str]:
    own = _RANKS.get(term.op, 6)
    if not term.args:
        yield _leaf(term, rank)
    elif own < rank:
        yield "("
        yield from _pieces(term, 0, depth)
        yield ")"
    elif term.op in _SIGNS:
        yield from _listed(term.args, f" {_SIGNS[term.op]} ", own + 1, depth)
    elif term.op == "add":
        for position, part in enumerate(term.args):
            is_negated = part.op == "multiply" and part.args[0] is MINUS_ONE and position > 0
            yield " - " if is_negated else " + " * (position > 0)
            yield from _listed(part.args[1:], "*", 5, depth) if is_negated else _pieces(part, 4, depth)
    elif term.op == "multiply":
        yield from _listed(term.args, "*", 5, depth)
    elif term.op == "apply" and term.data == "power":
        yield "(" * (rank > 6)
        yield from _listed(term.args, "^", 7, depth)
        yield ")" * (rank > 6)
    else:
        yield from _call(term, depth)


def _call(term: Term, depth: int) -> Iterator[str]:
    name, args = str(term.data) if term.op == "apply" else term.op, term.args
    if term.op == "call":
        name = name_of(term.data) + "′" * sum(term.data.partials)
    if term.op == "tends":
        yield {0: "exists ", 1: "∞ is ", -1: "-∞ is "}[term.data.sign]
        name = term.data.kind
    if term.op in BINDERS:
        bound = variable(f"{'ι' if term.data.sort == INTEGER else 'τ'}{depth + 1}", term.data.sort)
        args = (
            (bound, instance(term, bound), *args[1:])
            if term.sort == FORMULA and term.op != "tends"
            else (instance(term, bound), bound, *args[1:])
        )
        name += {1: "⁺", -1: "⁻", 0: ""}[term.data.side if term.args[-1].sort != INFINITE else 0]
    yield f"{name}("
    yield from _listed(args, ", ", 0, depth + (term.op in BINDERS))
    yield ")"
