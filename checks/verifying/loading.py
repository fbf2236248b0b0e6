"""Running a user's file to get its claims."""

import ast
import io
import sys
import traceback
from collections import defaultdict
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from sympy import Basic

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
        tree = _with_equalities_guarded(ast.parse(source, place))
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
    if isinstance(error, SystemExit):
        return "the file exits while it is being read"
    if isinstance(error, TypeError) and "truth value of Relational" in str(error):
        return (
            "Python cannot decide a comparison of symbols, so a chained comparison, and, or, not, if, max and min do "
            "not work. Write And(0 < x, x < 1) for 0 < x < 1, and use Or, Not, Piecewise, Max and Min from SymPy"
        )
    return f"{type(error).__name__}: {error}"


def _with_equalities_guarded(tree: ast.Module) -> ast.Module:
    """Check each ==, != and `in` that feeds a connective, since And(x > 0, x != 1) drops its bool without a trace."""
    definitions = _definitions(tree)
    waiting = [operand for part in ast.walk(tree) for operand in _connected(part)]
    while waiting:
        match part := waiting.pop():
            case ast.Compare(_, [ast.Eq() | ast.NotEq(), *_]):
                part.left, *part.comparators = map(_checked, (part.left, *part.comparators))
            case ast.Compare(_, [ast.In() | ast.NotIn(), *_]):
                part.left = _checked(part.left)
            case ast.Name(name):
                waiting += definitions.pop(name, [])
            case _:
                waiting += _sources_of(part)
    return ast.fix_missing_locations(tree)


def _definitions(tree: ast.Module) -> dict[str, list[ast.expr]]:
    """What each name is given, in any scope, or what the function of that name returns."""
    definitions: dict[str, list[ast.expr]] = defaultdict(list)
    for part in ast.walk(tree):
        match part:
            case ast.Assign(targets, value):
                for each in (each for target in targets for each in getattr(target, "elts", [target])):
                    definitions[getattr(each, "id", "")].append(value)
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                definitions[name].append(value)
            case ast.FunctionDef(name):
                definitions[name] += [end.value for end in ast.walk(part) if isinstance(end, ast.Return) and end.value]
    return definitions


def _connected(part: ast.AST) -> list[ast.expr]:
    """The operands, if this is a connective."""
    match part:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments) if name in _CONNECTIVES:
            return arguments
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr() | ast.RShift(), right):
            return [left, right]
    return []


def _sources_of(part: ast.expr) -> list[ast.expr]:
    """The parts whose values it may hand on."""
    match part:
        case ast.Tuple(items) | ast.List(items) | ast.BoolOp(_, items):
            return items
        case ast.IfExp(_, then, otherwise):
            return [then, otherwise]
        case ast.Starred(inner) | ast.ListComp(inner) | ast.GeneratorExp(inner) | ast.UnaryOp(_, inner):
            return [inner]
        case ast.Call(inner) | ast.Lambda(_, inner) | ast.Subscript(inner):
            return [inner]
    return []


def _checked(side: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(_CHECK, ast.Load()), [side], [])


def _not_symbolic(side: object) -> object:
    if isinstance(side, Basic) and side.free_symbols:
        raise MalformedClaim(
            f"==, != or `in` with {side} gives a Python bool, for they compare how expressions are written: "
            "write Eq(a, b) for a == b, and Ne(a, b) for a != b"
        )
    return side
