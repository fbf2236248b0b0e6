"""Adapters made by editing the text of a correct one."""

from dataclasses import dataclass, field
from pathlib import Path

from checks.conformance.contract import ACTIVATION_NAMES
from checks.conformance.examination import Examination, Settings
from checks.conformance.precision import PRECISIONS
from checks.conformance.protocol.adapter import Adapter
from checks.conformance.protocol.target import choose_target
from checks.conformance.runs import run_checks

REFERENCE = Path(__file__).with_name("reference.py")


@dataclass
class Specimen:
    """`only` selects the checks, and declares any activation and dtype that it names. `edits` is old, new, old, new…"""

    name: str
    only: str
    edits: tuple[str, ...]
    cause: str | None = None
    smallest: str | None = None
    declares: dict = field(default_factory=dict)

    def write(self, folder, base=REFERENCE):
        source = base.read_text(encoding="utf-8")
        for old, new in zip(self.edits[::2], self.edits[1::2], strict=True):
            assert old in source, old
            source = source.replace(old, new)
        parts = self.only.replace(" ", "/").split("/")
        named = {"activations": set(parts) & set(ACTIVATION_NAMES), "dtypes": set(parts) & set(PRECISIONS)}
        declared = {name: sorted(values) for name, values in named.items() if values} | self.declares
        path = folder / "specimen.py"
        path.write_text(source + "".join(f"\n{name} = {value!r}" for name, value in declared.items()), encoding="utf-8")
        return path

    def judged(self, folder, **settings):
        return judge(self.write(folder), only=tuple(self.only.split()), **settings)

    def first_failure(self, folder):
        with Adapter(choose_target(self.write(folder), None, None), 60) as running:
            examination = Examination(running, Settings(only=tuple(self.only.split())))
            return next((check for check in map(examination.run, examination.checks) if check.counterexample), None)


def specimen(name, only, *edits, cause=None, smallest=None, **declares):
    return Specimen(name, only, edits, cause, smallest, declares)


def judge(adapter=None, command=None, timeout=60, **settings):
    with Adapter(choose_target(adapter, None, command), timeout) as running:
        examination = Examination(running, Settings(**settings))
        run = run_checks(examination)
    examination.save_failing_cases()
    return run


def failures(run):
    return [check for check in run.checks if check.counterexample]
