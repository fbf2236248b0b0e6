"""Running a user's file to get its claims."""

import ast
import io
import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from sympy import Basic, SympifyError

from checks.errors import BadInput
from checks.formats.files import read_python, real_path
from checks.verifying.as_typed import as_typed
from theorems import Claim
from theorems.proof.statements import MalformedClaim

_CONNECTIVES = {"And", "Or", "Not", "Implies", "Equivalent", "Xor", "Nand", "Nor", "ITE", "Piecewise"}
_CHECK = "__not_symbolic__"


@dataclass(frozen=True)
class Source:
    """A file as it was when it was first read."""

    place: Path
    code: bytes


_sources: dict[Path, Source] = {}
_running: set[Path] = set()


def source_of(path: Path) -> Source:
    if path not in _sources:
        _sources[path] = Source(real_path(path), read_python(path))
    return _sources[path]


def adopt(sources: Mapping[Path, Source]) -> None:
    """Take the files as another process read them, so that saving one again during a run changes nothing."""
    _sources.update(sources)


@cache
def claims_in(path: Path) -> tuple[Claim, ...]:
    """The file's module-level claims, and those in its module-level lists."""
    values = vars(_executed(path)).values()
    listed = (item for value in values for item in (value if isinstance(value, list | tuple) else [value]))
    claims = {id(claim): claim for claim in listed if isinstance(claim, Claim)}
    if not claims:
        raise BadInput(f"{path} has no claims: it needs one at module level, such as claim = Claim(id, title, steps)")
    return tuple(claims.values())


def is_being_loaded(path: Path) -> bool:
    return real_path(path) in _running


def _executed(path: Path) -> ModuleType:
    source, place = source_of(path).code, source_of(path).place
    module = ModuleType(f"claims_{sha256(bytes(place)).hexdigest()[:12]}")
    vars(module).update({"__file__": str(place), _CHECK: _not_symbolic})
    sys.modules[module.__name__] = module
    # Last, so that the file can import its neighbours but a neighbour cannot replace a library.
    sys.path.append(str(place.parent))
    _running.add(place)
    try:
        tree = ast.fix_missing_locations(_GuardEqualities().visit(ast.parse(source, place)))
        with redirect_stdout(io.StringIO()), as_typed():
            exec(compile(tree, place, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(place)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise BadInput(f"{path}{f', line {line}' if line else ''}: {_explained(error)}") from error
    finally:
        _running.discard(place)
    return module


def _explained(error: BaseException) -> str:
    if isinstance(error, MalformedClaim | BadInput):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"syntax error: {error.msg}"
    if isinstance(error, SympifyError) and error.base_exc is None:
        return f"{error.expr!r} stands where a SymPy expression must"
    if isinstance(error, SystemExit):
        return "the file exits while it is being read"
    if isinstance(error, TypeError) and "truth value of Relational" in str(error):
        return (
            "Python cannot decide a comparison of symbols, so a chained comparison, and, or, not, if, max and min do "
            "not work. Write And(0 < x, x < 1) for 0 < x < 1, and use Or, Not, Piecewise, Max and Min from SymPy"
        )
    return f"{type(error).__name__}: {error}"


class _GuardEqualities(ast.NodeTransformer):
    """Check each == and != inside a connective, since And(x > 0, x != 1) drops its Python bool without a trace."""

    def visit_Call(self, call: ast.Call) -> ast.AST:
        if getattr(call.func, "id", getattr(call.func, "attr", None)) in _CONNECTIVES:
            _guard(*(part for argument in call.args for part in getattr(argument, "elts", [argument])))
        return self.generic_visit(call)

    def visit_BinOp(self, operation: ast.BinOp) -> ast.AST:
        if isinstance(operation.op, ast.BitAnd | ast.BitOr | ast.RShift):
            _guard(operation.left, operation.right)
        return self.generic_visit(operation)


def _guard(*parts: ast.expr) -> None:
    for part in parts:
        if isinstance(part, ast.Compare) and isinstance(part.ops[0], ast.Eq | ast.NotEq):
            sides = (part.left, *part.comparators)
            checked: list[ast.expr] = [ast.Call(ast.Name(_CHECK, ast.Load()), [side], []) for side in sides]
            part.left, *part.comparators = checked


def _not_symbolic(side: object) -> object:
    if isinstance(side, Basic) and side.free_symbols:
        raise MalformedClaim(
            f"== or != with {side} gives a Python bool, for they compare how expressions are written: "
            "write Eq(a, b) for a == b, and Ne(a, b) for a != b"
        )
    return side
