"""Asking z3 whether formulas can hold together, once each comparison is one of polynomials in atoms.

Each step only weakens a formula. So if what z3 is told cannot hold, neither can the formulas; but a model of it is only
a hint.
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from math import gcd, lcm
from typing import Any, TypeAlias

import z3
from flint import fmpq

from checks.kernel import polynomials
from checks.kernel.algebra import is_applied, is_nonnegative_atom, is_positive_atom
from checks.kernel.evaluation import real_root
from checks.kernel.formulas import TESTS, negation
from checks.kernel.normal import Forms
from checks.kernel.polynomials import UNIT, Exponent, Polynomial, added, constant_of, of_atom, scaled
from checks.kernel.table import cos, sin
from checks.kernel.terms import INTEGER, OutOfReach, Term

HIGHEST_DEGREE = 64
MOST_RESOURCES = 2_000_000_000
MOST_REMEMBERED = 20_000

Clause: TypeAlias = bool | Term | tuple[Any, ...]
"""A truth value, an opaque formula, ("and" | "or" | "not", *clauses), or (relation, *factors) for 0 ? their product."""

Watch: TypeAlias = Callable[[Callable[[], Any]], AbstractContextManager[object]]

_impossible: set[str] = set()


def _joined(op: str, clauses: Iterable[Clause]) -> Clause:
    absorbing = op == "or"
    kept = [clause for clause in clauses if clause is not (not absorbing)]
    if any(clause is absorbing for clause in kept):
        return absorbing
    return (op, *kept) if len(kept) > 1 else kept[0] if kept else not absorbing


class Problem:
    """Some formulas as z3 will see them."""

    def __init__(self, formulas: Iterable[Term], forms: Forms) -> None:
        self._forms = forms
        self._clauses: dict[Term, Clause] = {}
        self._propositions: dict[Term, str] = {}
        self.exponents: dict[Term, set[Exponent]] = {}
        """The atoms that occur, each with its exponents."""
        self.whole: Clause = _joined("and", map(self._weakened, formulas))
        described: list[Clause] = []
        while self.whole is not False and len(described) < len(self.exponents):
            described += [self._description(atom) for atom in list(self.exponents)[len(described) :]]
        self.whole = _joined("and", [self.whole, *described])

    def _weakened(self, formula: Term) -> Clause:
        if formula not in self._clauses:
            if formula.op in ("and", "or"):
                clause = _joined(formula.op, map(self._weakened, formula.args))
            elif formula.op in TESTS:
                clause = self._comparison(formula.op, lambda: self._forms.of(self._forms.gap(formula)))
            elif formula.op == "not" and formula.args[0].op in ("and", "or", "not", *TESTS):
                clause = self._weakened(negation(formula.args[0]))
            else:
                clause = self._proposition(formula)
            self._clauses[formula] = clause
        return self._clauses[formula]

    def _proposition(self, formula: Term) -> Clause:
        normal, conditions = self._forms.apart(lambda: self._forms.formula(formula))
        plain = normal.args[0] if normal.op == "not" else normal
        self._propositions.setdefault(plain, f"p{len(self._propositions)}")
        return self._unless(conditions, plain if plain is normal else ("not", plain))

    def _unless(self, conditions: tuple[Term, ...], clause: Clause) -> Clause:
        return clause is True or _joined("or", [*(self._weakened(negation(each)) for each in conditions), clause])

    def _comparison(self, op: str, gap: Callable[[], Polynomial]) -> Clause:
        def factors() -> list[Polynomial]:
            numerator, denominator = self._forms.fraction(gap())
            signed = [numerator]
            for factor, exponent in denominator.items():
                if numerator and op in ("<", "<=") and exponent % 2 and not is_positive_atom(factor):
                    sign = self._forms.sign(factor, strictly=False)
                    signed.append(polynomials.constant(sign) or self._forms.expanded(factor))
            return signed

        try:
            signed, conditions = self._forms.apart(factors)
        except OutOfReach:
            return True
        return self._unless(conditions, self._signed(op, *signed))

    def _signed(self, op: str, first: Polynomial, *others: Polynomial) -> Clause:
        """0 stands in this relation to the product."""
        moving = []
        for other in others:
            if (value := constant_of(other)) is None:
                moving.append(other)
            else:
                first = scaled(first, value)
        if not moving and (value := constant_of(first)) is not None:
            return bool(TESTS[op](0, value))
        for factor in (first, *moving):
            for atom in polynomials.atoms_of(factor):
                self.exponents.setdefault(atom, set())
            for monomial in factor:
                for atom, exponent in monomial:
                    self.exponents[atom].add(exponent)
        return (op, first, *moving)

    def _description(self, atom: Term) -> Clause:
        """What the normal form takes for granted of an atom, and so cannot be told as a fact."""
        itself = of_atom(atom)
        if is_applied(atom, "abs"):
            inner = self._forms.expanded(atom.args[0])
            sides = (scaled(inner, sign) for sign in (1, -1))
            cases = (
                [self._signed("<", scaled(side, -1)), self._signed("=", added([itself, scaled(side, -1)]))]
                for side in sides
            )
            return _joined("and", (_joined("or", case) for case in cases))
        if is_applied(atom, "sin", "cos"):
            squares = (of_atom(function(atom.args[0]), 2) for function in (sin, cos))
            return self._signed("=", added([*squares, polynomials.constant(-1)]))
        if atom.op == "root":
            real_root(*atom.data)
            return self._signed("=", added(scaled(of_atom(atom, power), c) for power, c in enumerate(atom.data[0])))
        if atom.op != "if":
            return True

        def branch(fails: Term, value: Term) -> Clause:
            holds = self._comparison("=", lambda: added([itself, scaled(self._forms.of(value), -1)]))
            return _joined("or", [self._weakened(fails), holds])

        condition, then, otherwise = atom.args
        return _joined("and", [branch(negation(condition), then), branch(condition, otherwise)])

    def unknowns(self) -> dict[tuple[Term, Exponent], tuple[Term, Exponent, int]]:
        """Each power of an atom as a natural power of a lower one, which is an unknown of z3's."""
        powers = {}
        for atom, exponents in self.exponents.items():
            unit = Fraction(gcd(*(e.numerator for e in exponents)), lcm(*(e.denominator for e in exponents)))
            unit = unit if is_applied(atom, "exp", "abs") else Fraction(1)
            for exponent in sorted(exponents):
                is_low = exponent <= HIGHEST_DEGREE * unit
                powers[atom, exponent] = (atom, unit, int(exponent / unit)) if is_low else (atom, exponent, 1)
        return powers

    def script(self, *, integers: bool) -> tuple[str, dict[Term, str]]:
        """In SMT-LIB, and the name of each atom that is an unknown itself."""
        names: dict[tuple[Term, Exponent], str] = {}
        lines, spelled = [], {}
        for power, (atom, unit, times) in self.unknowns().items():
            is_integer = integers and atom.sort == INTEGER and unit == 1
            if (atom, unit) not in names:
                name = names[atom, unit] = f"x{len(names)}"
                lines.append(f"(declare-const {name} {'Int' if is_integer else 'Real'})")
                if is_nonnegative_atom(atom) or unit % 2 == 0:
                    lines.append(f"(assert ({'<' if is_positive_atom(atom) else '<='} 0 {name}))")
            spelled[power] = " ".join([f"(to_real {names[atom, unit]})" if is_integer else names[atom, unit]] * times)
        lines += [f"(declare-const {name} Bool)" for name in self._propositions.values()]

        def polynomial(form: Polynomial) -> str:
            common = lcm(*(int(value.q) for value in form.values()))
            summands = []
            for monomial, value in form.items():
                size = f"{abs(value) * common}.0"
                factors = "1.0" if monomial == UNIT else " ".join(sorted(spelled[power] for power in monomial))
                summands.append(f"(* {size if value > 0 else f'(- {size})'} {factors})")
            return f"(+ 0.0 0.0 {' '.join(sorted(summands))})"

        def text(clause: Clause) -> str:
            if not isinstance(clause, tuple):
                return str(clause).lower() if isinstance(clause, bool) else self._propositions[clause]
            op, *operands = clause
            if op not in TESTS:
                return f"({op} {' '.join(map(text, operands))})"
            return f"({op.replace('!=', 'distinct')} 0.0 (* 1.0 {' '.join(map(polynomial, operands))}))"

        lines.append(f"(assert {text(self.whole)})")
        return "\n".join(lines), {atom: name for (atom, unit), name in names.items() if unit == 1}

    def solved(
        self, *, integers: bool = False, watch: Watch = lambda _: nullcontext()
    ) -> tuple[bool | None, dict[Term, Any]]:
        """Whether it can hold, or None if z3 does not know; and z3's values of the atoms if it can.

        Integers range over the reals unless `integers`. `watch` is given a way to interrupt z3.
        """
        if self.whole is False:
            return False, {}
        script, names = self.script(integers=integers)
        if script in _impossible:
            return False, {}
        contexts: list[z3.Context] = []
        with watch(lambda: [context.interrupt() for context in contexts]):
            # A context of its own, so that an answer does not depend on earlier questions.
            contexts.append(z3.Context())
            solver = z3.Solver(ctx=contexts[0]) if integers else z3.Tactic("qfnra-nlsat", contexts[0]).solver()
            solver.set("ctrl_c", False, "rlimit", MOST_RESOURCES)
            solver.from_string(script)
            outcome = solver.check()
            # An exception between two of z3's calls would corrupt its memory, so none of its objects leaves this block.
            values = _values(solver.model()) if outcome == z3.sat else {}
        if outcome == z3.unsat:
            if len(_impossible) > MOST_REMEMBERED:
                _impossible.clear()
            _impossible.add(script)
        possible = None if outcome == z3.unknown else outcome == z3.sat
        return possible, {atom: values[name] for atom, name in names.items() if name in values}


def _values(model: z3.ModelRef) -> dict[str, Any]:
    """A rational for each unknown, or the arguments of `real_root`."""
    values: dict[str, Any] = {}
    for unknown in model.decls():
        value = model[unknown]
        if z3.is_algebraic_value(value):
            values[unknown.name()] = tuple(int(fmpq(each.as_string())) for each in value.poly()), value.index() - 1
        elif z3.is_rational_value(value) or z3.is_int_value(value):
            values[unknown.name()] = fmpq(value.as_string())
    return values
