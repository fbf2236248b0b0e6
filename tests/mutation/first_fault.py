"""`python first_fault.py MODULE...`: verify the claims of these modules, and stop at the first fault.

It runs the very tasks of `shallowcheck verify`, with their seeds and time limit, so it fails only where that command
does. It saves starting workers, verifying lemmas that the mutant cannot reach, and going on after a fault.
"""

import faulthandler
import sys

from checks.results.verification import Status
from checks.running import STEP_SECONDS
from checks.verifying.catalogue import built_in

# A mutant may ask for any amount of memory.
LARGEST_ADDRESS_SPACE = 4 * 2**30
WANTED = {
    "checks": Status.VERIFIED,
    "steps": Status.VERIFIED,
    "theorem": Status.VERIFIED,
    "false_variants": Status.REFUTED,
}


def faults(claim):
    # Imported late, since many mutants fail as their own module loads.
    from checks.verifying.selection import Address, subjects
    from checks.verifying.tasks import Task, perform

    lemmas = tuple(map(Address, claim.uses))
    for part, wanted in WANTED.items():
        for position in range(len(subjects(claim, part))):
            faulthandler.dump_traceback_later(STEP_SECONDS, exit=True, file=sys.stdout)
            result = perform(Task(Address(claim.id), part, position, seed=0, lemmas=lemmas))
            faulthandler.cancel_dump_traceback_later()
            if result.status != wanted:
                yield f"{claim.id}: “{result.title}” is {result.status}"


def main(modules):
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (LARGEST_ADDRESS_SPACE, LARGEST_ADDRESS_SPACE))
    # Cosmic Ray keeps only standard output.
    sys.stderr = sys.stdout
    ids = (module.rpartition(".")[2].replace("_", "-") for module in modules)
    claims = filter(None, map(built_in, ids))
    return next((fault for claim in claims for fault in faults(claim)), None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
