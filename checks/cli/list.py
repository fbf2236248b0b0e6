"""`shallowcheck list`"""

from checks.cli.verify import Names


def command(names: Names = None) -> None:
    """List claims, and whether each theorem is formal or argued in prose, without checking them."""
    from checks.reporting.claims import print_contents
    from checks.verifying.selection import named

    rows = []
    for address in named(names or []):
        claim = address.claim
        kind = "in prose" if not claim.theorem else "partly formal" if claim.left_out else "formal"
        rows.append((address.topic, address.id, kind, claim.title))
    print_contents(rows)
