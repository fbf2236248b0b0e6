"""The command. It stands outside `checks`, so that a user's own `checks.py` cannot take that package's place."""

import sys
from importlib.machinery import PathFinder
from pathlib import Path


def _shadows_the_library(entry: str) -> bool:
    found = (PathFinder.find_spec(package, [entry]) for package in ("checks", "theorems"))
    return any(found) and not Path(entry, "shallowcheck", "__main__.py").exists()


def main() -> None:
    """Run the command line."""
    sys.path.sort(key=_shadows_the_library)
    try:
        from checks.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
