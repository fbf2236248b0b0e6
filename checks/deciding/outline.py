"""A checked proof in words: what it rests on, and its steps."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from checks.deciding.term_text import Writer
from checks.kernel.checking import Proof, premises_of
from checks.kernel.formulas import FALSE, TRUE, all_of, conjuncts, folded, negation
from checks.kernel.rules import Citation, Sequent, cited
from checks.kernel.terms import Term, parts
from checks.results.verification import ProofLine

MOST_LINES = 120

_METHODS = {
    "induction": "induction",
    "cases": "cases",
    "cover": "enclosures in Arb",
    "differentiation": "differentiation",
    "touching_branches": "branches that touch",
    "one_sided_slope": "one-sided slopes",
    "monotonicity": "the sign of a derivative",
    "taylor": "Taylor's theorem",
    **dict.fromkeys(("comparison", "positivity"), "comparison term by term"),
    "telescope": "telescoping",
    "integral_test": "comparison with an integral",
    "ratio_test": "the ratio test",
    **dict.fromkeys(("fundamental_theorem", "improper"), "a primitive"),
    "quadrature": "quadrature in Arb",
    "order_at_an_end": "the order of the integrand",
    "approach": "the rules of limits",
    "lhopital": "l'Hôpital's rule",
    "gamma_integral": "the gamma integral",
    "beta_integral": "the beta integral",
    "gaussian_transform": "the Gaussian's transform",
    "binomial_theorem": "the binomial theorem",
    "zeta_series": "the zeta series",
    "exponential_series": "the exponential series",
    "tangent_plane": "a tangent plane",
    "combination": "a weighted sum of what is known",
    "squares": "squaring",
    "gram": "Gram's inequality",
    "cauchy_schwarz": "the Cauchy–Schwarz inequality",
    "triangle": "the triangle inequality",
    "evaluate": "evaluation",
    "arithmetic": "algebra",
}
"""What is worth a mention in one sentence, in its order there."""

_REASONS = _METHODS | {
    "constant_bounds": "bounds on constants",
    "exponents_add": "adding the exponents",
    "same_body": "rewriting the body",
    "exceptions": "leaving out finitely many points",
    "failing_interval": "failure on a whole interval",
    "reversal": "exchanging the ends",
    **dict.fromkeys(("split_integral", "split_range", "series_tail"), "splitting the range"),
    "proper": "continuity on a closed range",
    "affine_substitution": "an affine substitution",
    "both_sides": "the limits from both sides",
    **dict.fromkeys(("limit_at_infinity", "elementary_limits"), "a known limit"),
    "eventually": "the definition of a limit",
    **dict.fromkeys(("inner_of_integral", "integral_of_sum"), "linearity"),
    "empty_range": "the empty range",
    "shift_range": "shifting the index",
    "single_term": "the one term that is not zero",
}
_BOOKKEEPING = ("congruence", "integer_gap", "one_value", "square", "norm", "zero_integrand")
_HYPOTHESES = "the hypotheses"

_Premise = tuple[Sequent, Proof]


def _steps(proof: Proof) -> Iterator[Proof]:
    waiting = [proof]
    while waiting:
        yield (step := waiting.pop())
        waiting += step.premises


def _citations(step: Proof) -> tuple[Citation, ...]:
    return step.data[1] if step.rule == "arithmetic" else step.data if step.rule == "apply_lemma" else ()


def _is_routine(proof: Proof) -> bool:
    return not any(step.rule in ("apply_lemma", "cover") for step in _steps(proof))


def _in_a_list(words: Iterable[str]) -> str:
    *others, last = list(dict.fromkeys(words)) or [_HYPOTHESES]
    return f"{', '.join(others)} and {last}" if others else last


def _is_at_once(proof: Proof) -> bool:
    return not proof.premises or (proof.rule == "forget" and proof.premises[0].rule == "logic")


def methods(proof: Proof) -> str:
    """Where one case is settled at once and the other is not, the split only takes on a hypothesis."""
    steps = (
        step
        for step in _steps(proof)
        if step.rule != "cases" or _is_at_once(step.premises[0]) == _is_at_once(step.premises[1])
    )
    names = {name for step in steps for name in (step.rule, *(citation[0] for citation in _citations(step)))}
    return _in_a_list(words for name, words in _METHODS.items() if name in names)


def outline(sequent: Sequent, proof: Proof) -> tuple[ProofLine, ...]:
    """The first line is the whole goal's. Under each line stand those that it rests on, but for routine side goals."""
    argument = _Argument(sequent, proof, Writer(*sequent.formulas))
    without_repeats = (line for line, _ in groupby(argument.lines("", 0)))
    lines = tuple(islice(without_repeats, MOST_LINES + 1))
    if len(lines) > MOST_LINES:
        return (*lines[:MOST_LINES], ProofLine(0, "", f"(the outline stops after {MOST_LINES} lines)"))
    return lines


def _gist(formula: Term) -> Term:
    """What a conjunction says, without its conditions of convergence if it says more."""

    def is_a_condition(part: Term) -> bool:
        if part.op == "not":
            return part.args[0].op == "tends"
        return part.op in ("near", "almost") or (part.op == "tends" and not part.data.sign)

    kept = [part for part in conjuncts(formula) if not is_a_condition(part)]
    return all_of(*kept) if kept else formula


def _is_a_plain_bound(formula: Term) -> bool:
    """Such as 0 ≤ k + 1."""
    return all(part.op in ("<", "<=", "add", "variable", "number") for part in parts(formula))


def _alternatives(goal: Term) -> tuple[Term, ...]:
    return goal.args if goal.op == "or" else (goal,)


class _Argument:
    """The proof of one goal: the reasons along its main line, and the claims on the way, each with its own argument."""

    def __init__(self, sequent: Sequent, proof: Proof, writer: Writer) -> None:
        self._writer = writer
        self._reasons: list[str] = []
        self._facts: dict[str, set[str]] = defaultdict(set)
        self._claims: list[tuple[str, _Argument]] = []
        self._suppositions: dict[int, list[tuple[str, str]]] = defaultdict(list)
        """What the main line takes on before the claim at each position, and why it may."""
        onward: _Premise | None = (sequent, proof)
        while onward:
            onward = self._follow(*onward)

    def lines(self, goal: str, depth: int) -> Iterator[ProofLine]:
        reasons = sorted(self._reasons, key=lambda reason: reason == _METHODS["arithmetic"])
        facts = _in_a_list(f"{name} ({', '.join(sorted(each))})" for name, each in sorted(self._facts.items()))
        reason = "by the lines below" if self._claims and not reasons else f"by {_in_a_list(reasons)}"
        reason += f", with facts of {facts}" if self._facts else ""
        yield ProofLine(depth, goal, reason)
        for position, (claim, argument) in enumerate(self._claims):
            yield from (ProofLine(depth + 1, *supposition) for supposition in self._suppositions[position])
            yield from argument.lines(claim, depth + 1)

    def _follow(self, sequent: Sequent, proof: Proof) -> _Premise | None:
        """Take note of one rule. What is left of the main line, if anything."""
        rule, data = proof.rule, proof.data
        if not proof.premises:
            self._note(proof)
            return None
        premises = list(zip(premises_of(sequent, rule, data), proof.premises, strict=True))
        if rule == "cases":
            return self._cases(sequent.goal, data[0], premises)
        if rule == "cut":
            return self._cut(sequent.goal, data[0], premises)
        if rule == "apply_lemma":
            return self._lemma(proof, premises)
        if rule == "nearby":
            known = (each for each in premises[1][0].hypotheses if each not in sequent.hypotheses)
            self._claim(all_of(*known), _Argument(*premises[0], self._writer.within(data[0])))
            return premises[1]
        return self._reduction(sequent.goal, proof, premises)

    def _reduction(self, goal: Term, proof: Proof, premises: list[_Premise]) -> _Premise | None:
        """A rule that leaves side goals, if any, and then another form of the goal."""
        rule = proof.rule
        if rule == "introduce":
            self._writer = self._writer.within(proof.data[0])
        elif rule == "instantiate" and not self._claims:
            self._reasons.append(_HYPOTHESES)
        self._note(proof)
        *side_goals, (rest, its_proof) = premises
        if rule == "alternative":
            self._suppose(goal, proof.data[0])
        for side_goal in side_goals:
            self._side_goal(*side_goal)
        if rule == "rewrite":
            changed = all_of(*(part for part in conjuncts(rest.goal) if part not in conjuncts(goal)))
            if (left := folded(changed, frozenset(rest.hypotheses))).args:
                self._claim(left, _Argument(rest, its_proof, self._writer))
                return None
        if rule == "cover" or (rule == "parts" and self._claims):
            self._side_goal(rest, its_proof)
            return None
        return rest, its_proof

    def _suppose(self, goal: Term, chosen: Term) -> None:
        """That the other parts of the goal fail. It may be absurd, and so then may the claims that follow from it."""
        denials = (negation(other) for other in _alternatives(goal) if other is not chosen)
        supposed = [each for each in denials if chosen is FALSE or not _is_a_plain_bound(each)]
        if supposed:
            why = "for a contradiction" if chosen is FALSE else "since otherwise there is nothing to show"
            self._suppositions[len(self._claims)].append((f"Suppose {self._writer.text(all_of(*supposed))}", why))

    def _note(self, step: Proof) -> None:
        for name, *data in _citations(step):
            if name == "fact":
                self._facts[data[0]].add(data[1])
            elif name not in _BOOKKEEPING:
                self._reasons.append(_REASONS.get(name, name.replace("_", " ")))
        if step.rule in _METHODS and step.rule != "cases":
            self._reasons.append(_METHODS[step.rule])

    def _absorb(self, proof: Proof) -> None:
        """Keep the reasons of a routine proof, and none of its lines."""
        for step in _steps(proof):
            self._note(step)

    def _claim(self, formula: Term, argument: "_Argument") -> None:
        if formula is not TRUE:
            self._claims.append((self._writer.text(_gist(formula)), argument))

    def _side_goal(self, sequent: Sequent, proof: Proof, *, is_wanted: bool = False) -> None:
        if _is_routine(proof) and not is_wanted:
            self._absorb(proof)
        else:
            self._claim(sequent.goal, _Argument(sequent, proof, self._writer))

    def _cut(self, goal: Term, formula: Term, premises: list[_Premise]) -> _Premise:
        first, rest = premises
        if formula in (goal, *_alternatives(goal)) and _is_routine(rest[1]):
            return first
        is_slight = first[1].rule == "assumption" or _is_a_plain_bound(formula)
        self._side_goal(*first, is_wanted=not is_slight and formula not in conjuncts(goal))
        return rest

    def _cases(self, goal: Term, formula: Term, premises: list[_Premise]) -> _Premise | None:
        conditions = (formula, negation(formula))
        for position, condition in enumerate(conditions):
            if set(_alternatives(condition)) <= set(_alternatives(goal)) and _is_routine(premises[position][1]):
                # The goal is an implication, and this case is where its premise fails.
                return premises[1 - position]
        self._reasons.append(_METHODS["cases"])
        for condition, premise in zip(conditions, premises, strict=True):
            self._claims.append((f"Case {self._writer.text(condition)}", _Argument(*premise, self._writer)))
        return None

    def _lemma(self, proof: Proof, premises: list[_Premise]) -> _Premise:
        """Its conclusion gets a line if the proof goes on from it, and it is no list of alternatives."""
        premise, rest = premises
        conclusion, owner = folded(cited(proof.data[0]).conclusion), self
        if not _is_routine(rest[1]) and all(part.op != "or" for part in conjuncts(conclusion)):
            owner = _Argument(premise[0], Proof("assumption"), self._writer)
            self._claim(conclusion, owner)
        owner._note(proof)
        owner._side_goal(*premise)
        return rest
