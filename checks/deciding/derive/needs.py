"""Which of its hypotheses a proof uses."""

from checks.kernel.checking import Proof, premises_of
from checks.kernel.formulas import FALSE, conjuncts, negation
from checks.kernel.rules import Sequent
from checks.kernel.terms import Term, parts


def needed(sequent: Sequent, proof: Proof) -> tuple[Term, ...]:
    """The proof stands from these alone."""
    used = _used(sequent, proof)
    return tuple(each for each in sequent.hypotheses if each in used)


def _used(sequent: Sequent, proof: Proof) -> set[Term]:
    hypotheses = set(sequent.hypotheses)
    if proof.rule == "assumption":
        return {FALSE} if FALSE in hypotheses else set(conjuncts(sequent.goal))
    if proof.rule in ("evaluate", "arithmetic", "logic"):
        return set() if proof.rule == "evaluate" else hypotheses
    premises = premises_of(sequent, proof.rule, proof.data)
    used = set().union(
        *(_used(*pair) - _added(sequent, proof, pair[0]) for pair in zip(premises, proof.premises, strict=True))
    )
    if proof.rule in ("instantiate", "unfold"):
        used.add(proof.data[0])
    if proof.rule in ("rewrite", "normalise", "unfold", "propagate"):
        used |= hypotheses - set(premises[-1].hypotheses)
    if proof.rule in ("propagate", "nearby", "cover"):
        inner = {part for formula in sequent.formulas for part in parts(*formula.args)} | {sequent.goal}
        used |= {each for each in hypotheses if proof.rule != "propagate" or each in inner or negation(each) in inner}
    return used & hypotheses


def _added(sequent: Sequent, proof: Proof, premise: Sequent) -> set[Term]:
    """What a cut proves is at hand after it, whether or not it was a hypothesis too."""
    is_after = proof.rule == "cut" and premise.goal is sequent.goal and sequent.goal is not proof.data[0]
    return set(conjuncts(proof.data[0])) if is_after else set()
