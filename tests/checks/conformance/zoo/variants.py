"""Adapters made by editing the text of a correct one, and ways to judge an adapter."""

import ast
import json
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from checks.conformance.contract import every_variant
from checks.conformance.precision import PRECISIONS
from checks.conformance.protocol.handshake import read_offer
from checks.conformance.protocol.in_process import InProcess
from checks.conformance.protocol.messages import hello_line
from checks.conformance.protocol.process import Process
from checks.conformance.protocol.target import choose_target
from checks.conformance.protocol.worker import offer_of
from checks.conformance.runner import Runner, Settings
from checks.conformance.runs import run_checks

REFERENCE = Path(__file__).with_name("reference.py")
TRAINING = Path(__file__).with_name("training.py")
JAX_TRAINING = Path(__file__).with_name("jax_training.py")
NAMES = every_variant() | {"dtypes": list(PRECISIONS)}


@dataclass
class AdapterVariant:
    """`only` selects the checks, and declares any variant and dtype that it names. `edits` is old, new, old, new…"""

    name: str
    only: str
    edits: tuple[str, ...]
    cause: str | None = None
    smallest: str | None = None
    declares: dict = field(default_factory=dict)
    base: Path = REFERENCE

    @property
    def source(self):
        source = self.base.read_text(encoding="utf-8")
        for old, new in zip(self.edits[::2], self.edits[1::2], strict=True):
            assert old in source, old
            source = source.replace(old, new)
        parts = set(self.only.replace(" ", "/").split("/"))
        named = {kind: sorted(parts & set(names)) for kind, names in NAMES.items() if parts & set(names)}
        return source + "".join(f"\n{name} = {value!r}" for name, value in (named | self.declares).items())

    def write(self, folder):
        path = folder / "variant.py"
        path.write_text(self.source, encoding="utf-8")
        return path

    def runner(self, **settings):
        return Runner(in_process(self.source), Settings(only=tuple(self.only.split()), **settings))

    def judged(self, **settings):
        return run_checks(self.runner(**settings))

    def first_failure(self):
        runner = self.runner()
        for batch in runner.batches:
            results = {check.id: runner.run(check) for check in batch}
            listed = (results[check.id] for check in runner.checks if check.id in results)
            if failure := next((result for result in listed if result.counterexample), None):
                return failure
        return None


def variant(name, only, *edits, cause=None, smallest=None, base=REFERENCE, **declares):
    return AdapterVariant(name, only, edits, cause, smallest, declares, base)


def in_process(source):
    """The adapter, loaded again wherever its process would be started again."""
    tree = ast.parse(source)
    code = compile(tree, "variant.py", "exec")

    def load():
        module = ModuleType("variant")
        exec(code, vars(module))
        return module

    hello = offer_of(load(), tree, json.loads(hello_line())["arguments"])
    return InProcess("variant.py", read_offer(json.loads(json.dumps(hello))), load)


def judge(adapter=None, command=None, timeout=60, **settings):
    """In a process of its own, as the command does."""
    with Process(choose_target(adapter, None, command), timeout) as process:
        runner = Runner(process, Settings(**settings))
        run = run_checks(runner)
    runner.save_failing_cases()
    return run


def failures(run):
    return [check for check in run.checks if check.counterexample]


def alarms(run):
    return [(check.id, check.counterexample.message) for check in failures(run)]
