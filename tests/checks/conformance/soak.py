"""Asks correct NumPy, PyTorch and JAX code 200,000 cases or more, and fails at any alarm. Too long for CI.

python -m tests.checks.conformance.soak [SEED]
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from checks.conformance.contract import SIGNATURES
from checks.conformance.declarations import PROMISES
from tests.checks.conformance.zoo.faulty_training import FORMULAS
from tests.checks.conformance.zoo.variants import JAX_TRAINING, NAMES, REFERENCE, TRAINING, failures, judge, variant

ADAPTERS = Path(__file__).parents[3] / "examples" / "adapters"
LEAST_CASES = 200_000
# The activations on which both frameworks are right over the whole range.
SOUND = {"activations": NAMES["activations"][:8], "dtypes": ["float64", "float32"]}
LATER = NAMES | {"activations": ["relu", "mish"], "formulas": {"mish": FORMULAS["mish"]}, "promises": PROMISES}
BINARY = {"loss": "binary_cross_entropy", "labels": "probabilities", "activations": ["relu"]}
PYTORCH_BINARY = "functional.cross_entropy", "functional.binary_cross_entropy_with_logits"
OF_LOSSES = "output-loss loss loss-gradient"
# Each with its number of random cases for a check.
RUNS = (
    (variant("NumPy", "", base=REFERENCE, activations=NAMES["activations"], dtypes=NAMES["dtypes"]), 200),
    (variant("PyTorch", "", base=ADAPTERS / "with_pytorch.py", **SOUND), 100),
    (variant("JAX", "", base=ADAPTERS / "with_jax.py", **SOUND), 10),
    (
        variant("NumPy, training", "", base=TRAINING, labels="indices", l2=0.01, output_activation="softmax", **LATER),
        150,
    ),
    (variant("NumPy, binary", OF_LOSSES, base=TRAINING, dtypes=NAMES["dtypes"], **BINARY), 150),
    (variant("PyTorch, training", "", base=ADAPTERS / "with_pytorch_training.py", dtypes=NAMES["dtypes"]), 150),
    (variant("PyTorch, binary", OF_LOSSES, *PYTORCH_BINARY, base=ADAPTERS / "with_pytorch_training.py", **BINARY), 150),
    (variant("JAX, training", "", base=JAX_TRAINING), 30),
    (variant("JAX, binary", "output-loss", base=JAX_TRAINING, **BINARY), 300),
)


def main(seed):
    cases, alarms = Counter(), 0
    for adapter, random_cases in RUNS:
        with TemporaryDirectory() as folder:
            settings = {"seed": seed, "random_cases": random_cases, "only": tuple(adapter.only.split())}
            run = judge(adapter.write(Path(folder)), timeout=600, **settings)
        print(
            f"{adapter.name}: {sum(check.cases for check in run.checks):,} cases, {len(failures(run))} alarms",
            flush=True,
        )
        for check in failures(run):
            print(check.id, check.counterexample.message, check.counterexample.code[:3000], sep="\n", flush=True)
        for check in run.checks:
            cases[check.function] += check.cases
        alarms += len(failures(run))
    print(f"In all: {cases.total():,} cases, {alarms} alarms", dict(cases))
    return alarms == 0 and cases.total() >= LEAST_CASES and all(cases[function] for function in SIGNATURES)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 1))
