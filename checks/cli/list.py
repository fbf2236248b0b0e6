"""`shallowcheck list`"""

from checks.cli.verify import Names


def command(names: Names = None) -> None:
    """List claims, without checking them."""
    from checks.reporting.claims import print_contents
    from checks.verifying.selection import named

    print_contents([(address.topic, address.id, address.claim.title) for address in named(names or [])])
