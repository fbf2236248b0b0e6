"""From what a user names to the claims that must be checked."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, Literal

from checks.errors import BadInput, did_you_mean
from checks.formats.files import real_path
from checks.verifying import catalogue
from checks.verifying.loading import claims_in
from theorems import Claim

Part = Literal["steps", "theorem", "checks", "false_variants", "figures"]
DECIDED_PARTS: tuple[Part, ...] = ("steps", "theorem", "checks", "false_variants")


def subjects(claim: Claim, part: Part) -> Sequence[Any]:
    return getattr(claim, part) if part != "theorem" else [claim.theorem] if claim.theorem else []


@dataclass(frozen=True)
class Address:
    """Where any process can find a claim: in a file or, if there is none, among the built-in ones.

    A claim that is `held` is in no file, so only a copy of this process can find it.
    """

    id: str
    file: Path | None = None
    held: Claim | None = field(default=None, compare=False)

    @property
    def claim(self) -> Claim:
        if self.held:
            return self.held
        if self.file:
            return next(claim for claim in claims_in(self.file) if claim.id == self.id)
        claim = catalogue.built_in(self.id)
        if claim is None:
            hint = _file_hint(self.id) or did_you_mean(self.id, (claim.id for claim in catalogue.built_in_claims()))
            raise BadInput(f"no claim has the id {self.id}.{hint or ' `shallowcheck list` shows them all.'}")
        return claim

    @property
    def is_built_in(self) -> bool:
        return not (self.file or self.held)

    @property
    def topic(self) -> str:
        return self.file.name if self.file else "Your own claim" if self.held else catalogue.topic(self.claim)


def is_file_name(name: str) -> bool:
    return name.lower().endswith(".py") or os.sep in name or "/" in name


def _file_hint(name: str) -> str:
    """A sentence, with its leading space, about what on the disk the name may have been meant for."""
    with suppress(OSError):
        if Path(name).is_file():
            return "" if is_file_name(name) else f" To read the file of that name, write .{os.sep}{name}"
        if Path(f"{name}.py").is_file():
            return f" Did you mean the file {name}.py?"
        if Path(name).is_dir():
            return f" It is a folder: name the files in it, as in {Path(name, '*.py')}"
    return ""


def _loaded(file: Path) -> tuple[Claim, ...]:
    """A file that changes the current folder must not move the command's other inputs, or its outputs."""
    folder = Path.cwd()
    try:
        return claims_in(file)
    finally:
        if Path.cwd() != folder:
            os.chdir(folder)


def named(names: Sequence[str]) -> list[Address]:
    """The claims with these ids and in these files; all the built-in ones if there are no names."""
    if not names:
        return [Address(claim.id) for claim in catalogue.built_in_claims()]
    files = {real_path(Path(name)): Path(name) for name in names if is_file_name(name)}
    for file in files.values():
        if hint := _file_hint(str(file)):
            raise BadInput(f"{file} is not a Python file.{hint}")
    addresses = [Address(claim.id, file) for file in files.values() for claim in _loaded(file)]
    addresses += [Address(Address(name).claim.id) for name in dict.fromkeys(names) if not is_file_name(name)]
    by_id: dict[str, Address] = {}
    for position, address in enumerate(addresses):
        earlier = by_id.setdefault(address.id, address)
        # One claim may be imported by a second file, but within one file each is listed once.
        if address in addresses[:position] or earlier.claim != address.claim:
            places = dict.fromkeys(str(each.file or "the built-in claims") for each in (earlier, address))
            raise BadInput(f"the id {address.id} is repeated, in {' and '.join(places)}: each claim needs its own")
    return list(by_id.values())


def with_lemmas(addresses: Sequence[Address], known: Sequence[Address] = ()) -> list[Address]:
    """The claims and all that they use: the built-in ones in the order of the chapter, then the user's own."""
    own = {address.id: address for address in (*known, *addresses)}
    chosen = list(addresses)
    for address in chosen:
        for used in address.claim.uses:
            lemma = own.get(used, Address(used))
            if used not in own and catalogue.built_in(used) is None:
                hint = did_you_mean(used, [*own, *(claim.id for claim in catalogue.built_in_claims())])
                raise BadInput(f"claim {address.id} uses {used}, but no claim has that id.{hint}")
            if address.is_built_in and not lemma.is_built_in and lemma.claim is not catalogue.built_in(used):
                raise BadInput(f"the id {used} is repeated: {address.id} uses the built-in claim of that id")
            chosen += [lemma] if lemma not in chosen else []
    try:
        TopologicalSorter({address.id: address.claim.uses for address in chosen}).prepare()
    except CycleError as circle:
        raise BadInput(f"claims use each other in a circle: {' → '.join(reversed(circle.args[1]))}") from None
    built_in = sorted(
        (each for each in chosen if each.is_built_in), key=lambda each: catalogue.place_in_chapter(each.claim)
    )
    return built_in + [address for address in chosen if not address.is_built_in]
