"""The share of Cosmic Ray's mutants of theorems/ that `shallowcheck verify` notices.

Each mutant is made in a copy of the tree. In the score of "all", every operator and every line counts, even where no
step could see the change. A mutant that hangs while it loads is not noticed.
"""

import argparse
import compileall
import os
import random
import shlex
import shutil
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs
import grimp
from cosmic_ray.commands import init
from cosmic_ray.mutating import mutate_and_test
from cosmic_ray.work_db import use_db
from cosmic_ray.work_item import TestOutcome, WorkerOutcome
from scipy.stats import binomtest

from tests.mutation.places import is_unjudged

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("theorems", "checks")
SECONDS_PER_MUTANT = 600
# As in the workers of `shallowcheck verify`.
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
BITWISE = ("_BitAnd", "_BitOr", "_BitXor", "_LShift", "_RShift", "_Invert")


class Snapshot:
    """The packages as they were when the run began, in a folder of their own."""

    def __init__(self, folder):
        self.folder = Path(folder)
        for package in PACKAGES:
            shutil.copytree(ROOT / package, self.folder / package, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(Path(__file__).with_name("first_fault.py"), self.folder)
        compileall.compile_dir(self.folder, quiet=1)
        self._imports = grimp.build_graph(*PACKAGES, cache_dir=None)

    def mutants(self, files):
        """Every mutant of these files, in a fixed order. Paths are relative to the root."""
        with use_db(":memory:") as database:
            init([self.folder / file for file in files], database, {})
            found = [mutant for item in database.work_items for mutant in item.mutations]
        found = [attrs.evolve(mutant, module_path=mutant.module_path.relative_to(self.folder)) for mutant in found]
        return sorted(found, key=lambda each: (each.module_path, each.start_pos, each.operator_name, each.occurrence))

    def affected(self, file):
        """The modules of theorems/ whose claims may notice a change to the file, the nearest first."""
        module = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
        package = ".".join(file.parent.parts)
        reached = [module]
        for imported in reached:
            importers = self._imports.find_modules_that_directly_import(imported).difference(reached)
            reached += sorted(importers, key=lambda name: (not name.startswith(package), name))
        if "checks.verifying.tasks" in reached:
            reached += sorted(self._imports.modules.difference(reached))
        return [name for name in reached if name.startswith("theorems")]

    def run(self, modules, *mutants):
        """Cosmic Ray's result for the claims of these modules, in a fresh copy with the mutants applied."""
        with TemporaryDirectory() as folder:
            copy = shutil.copytree(self.folder, Path(folder), dirs_exist_ok=True)
            placed = [attrs.evolve(mutant, module_path=copy / mutant.module_path) for mutant in mutants]
            command = shlex.join([sys.executable, str(copy / "first_fault.py"), *modules])
            result = mutate_and_test(placed, command, SECONDS_PER_MUTANT)
        if result.worker_outcome != WorkerOutcome.NORMAL or result.test_outcome == TestOutcome.INCOMPETENT:
            sys.exit(f"Cosmic Ray could not try {mutants}:\n{result.output}")
        return result

    def try_mutant(self, mutant):
        return self.run(self.affected(mutant.module_path), mutant)

    def groups(self, mutant):
        """The rows of the summary that a mutant counts in."""
        yield "all"
        # Floats and formulas have no bitwise operators, so most such mutants flatter the score by failing at once.
        if not mutant.operator_name.endswith(BITWISE):
            yield "all but bitwise operators"
        if not is_unjudged((self.folder / mutant.module_path).read_text(encoding="utf-8"), *mutant.start_pos):
            yield "all but exhibits, draws and annotations"
        yield mutant.module_path.parent.as_posix()


def is_noticed(result):
    return result.test_outcome == TestOutcome.KILLED and result.output != "timeout"


def described(mutant, result):
    """The place of a mutant, and its lines before and after."""
    changed = (line for line in result.diff.splitlines() if line.startswith(("-", "+")))
    lines = (f"    {line[0]} {line[1:].strip()}" for line in changed if not line.startswith(("---", "+++")))
    return "\n".join([f"{mutant.module_path.as_posix()}:{mutant.start_pos[0]}", *lines])


def summary(rows):
    """The score of each group, from whether each of its mutants was noticed."""
    for group, outcomes in sorted(rows.items()):
        test = binomtest(sum(outcomes), len(outcomes))
        low, high = test.proportion_ci()
        yield f"{group:<40} {test.k:>5} of {test.n:<5} {test.statistic:>6.1%}  (95% interval {low:.0%} to {high:.0%})"


def python_files(name):
    """The files at or under a path in theorems/, relative to the root."""
    path = Path(name).resolve()
    files = [file for file in (ROOT / "theorems").rglob("*.py") if file.is_relative_to(path)]
    if not files:
        raise argparse.ArgumentTypeError(f"{name} holds no Python file of theorems/")
    return {file.relative_to(ROOT) for file in files}


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=python_files, help="files or folders; all of theorems/ if none")
    parser.add_argument("--sample", type=positive, help="how many mutants to draw; all if not given")
    parser.add_argument("--seed", type=int, default=0, help="of the draw")
    parser.add_argument("--jobs", type=positive, default=1, help="mutants tried at once")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    os.environ.update(ENVIRONMENT)
    say = partial(print, flush=True)
    with TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        snapshot = Snapshot(folder)
        files = set().union(*arguments.paths or [python_files(ROOT)])
        unchanged = snapshot.run(sorted({module for file in files for module in snapshot.affected(file)}))
        if unchanged.test_outcome != TestOutcome.SURVIVED:
            sys.exit(f"The claims must be verified before they are mutated.\n{unchanged.output}")

        mutants = snapshot.mutants(files)
        size = min(arguments.sample or len(mutants), len(mutants))
        sample = random.Random(arguments.seed).sample(mutants, size)
        say(f"Trying {size} of {len(mutants)} mutants (seed {arguments.seed}). Not noticed:")
        rows = defaultdict(list)
        for mutant, result in zip(sample, pool.map(snapshot.try_mutant, sample), strict=True):
            for group in snapshot.groups(mutant):
                rows[group].append(is_noticed(result))
            if not is_noticed(result):
                say(described(mutant, result))
    say("\nNoticed:", *summary(rows), sep="\n")


if __name__ == "__main__":
    main()
