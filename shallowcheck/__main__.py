"""The command. It stands outside `checks`, so that a user's own `checks.py` cannot take that package's place."""

import gc
import sys
from importlib.machinery import PathFinder
from pathlib import Path

OBJECTS_BETWEEN_COLLECTIONS = 200_000


def _shadows_the_library(entry: str) -> bool:
    found = (PathFinder.find_spec(package, [entry]) for package in ("checks", "theorems"))
    return any(found) and not Path(entry, "shallowcheck", "__main__.py").exists()


def main() -> None:
    """Run the command line."""
    sys.path.sort(key=_shadows_the_library)
    # Imports make many objects and no garbage, and looking through them all took a fifth of a short run.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from checks.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        # Python would look through them again as it exits.
        gc.freeze()


if __name__ == "__main__":
    main()
