"""Asks correct NumPy, PyTorch and JAX code 100,000 cases or more, and fails at any alarm. Too long for CI.

python -m tests.checks.conformance.soak [SEED]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from checks.conformance.contract import ACTIVATION_NAMES
from tests.checks.conformance.zoo.variants import REFERENCE, failures, judge, variant

ADAPTERS = Path(__file__).parents[3] / "examples" / "adapters"
# The activations on which both frameworks are right over the whole range.
SOUND = ACTIVATION_NAMES[:8]
LEAST_CASES = 100_000
RUNS = (
    ("NumPy", REFERENCE, ACTIVATION_NAMES, ["float64", "float32", "float16"], 150),
    ("PyTorch", ADAPTERS / "with_pytorch.py", SOUND, ["float64", "float32"], 150),
    ("JAX", ADAPTERS / "with_jax.py", SOUND, ["float64", "float32"], 40),
)


def main(seed):
    total = alarms = 0
    for name, base, activations, dtypes, random_cases in RUNS:
        with TemporaryDirectory() as folder:
            adapter = variant(name, "", activations=activations, dtypes=dtypes).write(Path(folder), base)
            run = judge(adapter, timeout=600, seed=seed, random_cases=random_cases)
        cases = sum(check.cases for check in run.checks)
        print(f"{name}: {cases:,} cases, {len(failures(run))} alarms", flush=True)
        for check in failures(run):
            print(check.id, check.counterexample.message, check.counterexample.code, sep="\n", flush=True)
        total, alarms = total + cases, alarms + len(failures(run))
    print(f"In all: {total:,} cases, {alarms} alarms")
    return alarms == 0 and total >= LEAST_CASES


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 1))
