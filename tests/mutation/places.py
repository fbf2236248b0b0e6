"""The places in a module where verify cannot see a change by design, since any value there is as right as another."""

import ast

# Figures and benchmarks are drawn and timed, never judged.
EXHIBITS = {"figures", "benchmark"}
# Which cases a step draws, and how many.
DRAWS = {"cases", "over", "examples", "count", "draws"}


def is_unjudged(source, line, column):
    """Whether that character lies in an exhibit, in the choice of a step's random cases, or in a type annotation."""
    place = line, len(source.splitlines()[line - 1][:column].encode())
    return any(
        (node.lineno, node.col_offset) <= place < (node.end_lineno, node.end_col_offset)
        for node in _unjudged(ast.parse(source))
    )


def _unjudged(module):
    for node in ast.walk(module):
        yield from filter(None, (getattr(node, field, None) for field in ("annotation", "returns")))
    exhibits = _arguments(module, EXHIBITS, {"Claim"})
    yield from _arguments(module, DRAWS, {"ForRandom", "Agrees", "Expectation"})
    yield from exhibits
    yield from _private_to(exhibits, module)


def _arguments(module, names, callees):
    calls = (node for node in ast.walk(module) if isinstance(node, ast.Call) and ast.unparse(node.func) in callees)
    return [keyword for call in calls for keyword in call.keywords if keyword.arg in names]


def _private_to(owners, module):
    """The private functions that are named only within those nodes, or within other such functions."""
    inside = {node for owner in owners for node in ast.walk(owner)}
    named_outside = {node.id for node in ast.walk(module) if isinstance(node, ast.Name) and node not in inside}
    functions = (node for node in module.body if isinstance(node, ast.FunctionDef) and node not in inside)
    found = [node for node in functions if node.name.startswith("_") and node.name not in named_outside]
    return found and found + _private_to(owners + found, module)
