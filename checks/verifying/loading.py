"""Running a user's file to get its claims."""

import ast
import io
import sys
import traceback
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from sympy import Basic, Set, SympifyError

from checks.errors import BadInput
from checks.formats.files import read_python, real_path
from checks.verifying.as_typed import as_typed
from theorems import Claim
from theorems.proof.statements import MalformedClaim

_CONNECTIVES = {"And", "Or", "Not", "Implies", "Equivalent", "Xor", "Nand", "Nor", "ITE", "Piecewise"}
_GUARD = "__comparisons__"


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
    vars(module).update({"__file__": str(place), _GUARD: _Comparisons()})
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


class _Comparisons:
    """Watches, as a file runs, the comparisons whose bools may reach a connective, and what does reach one."""

    def __init__(self) -> None:
        self._symbolic: Basic | None = None
        self._members: list[object] = []

    def side(self, side: object, at_once: bool) -> object:
        if isinstance(side, Basic) and side.free_symbols:
            self._symbolic = side
            if at_once:
                self._refuse()
        return side

    def member(self, member: object) -> object:
        self._members.append(member)
        return member

    def container(self, container: object, at_once: bool) -> object:
        member = self._members.pop()
        # A set of SymPy's answers for the member's value, or else raises.
        if not isinstance(container, Set):
            self.side(member, at_once)
        return container

    def operand(self, operand: object) -> object:
        if isinstance(operand, list | tuple):
            for item in operand:
                self.operand(item)
        elif isinstance(operand, bool) and self._symbolic is not None:
            self._refuse()
        return operand

    def _refuse(self) -> None:
        raise MalformedClaim(
            f"==, != or `in` with {self._symbolic} gives a Python bool, for they compare how expressions are written: "
            "write Eq(a, b) for a == b, and Ne(a, b) for a != b"
        )


def _with_equalities_guarded(tree: ast.Module) -> ast.Module:
    """Check each ==, != and `in` that feeds a connective, since And(x > 0, x != 1) drops its bool without a trace.

    Names are followed loosely, so a file is refused only if a bool does arrive.
    """
    comparisons = _feeding_comparisons(tree)
    for part in list(ast.walk(tree)) if comparisons else ():
        if isinstance(part, ast.Call) and _connected(part):
            part.args = list(map(_watched, part.args))
        elif isinstance(part, ast.BinOp) and _connected(part):
            part.left, part.right = _watched(part.left), _watched(part.right)
    for part, at_once in comparisons.items():
        flag = ast.Constant(at_once)
        if isinstance(part.ops[0], ast.Eq | ast.NotEq):
            part.left, *part.comparators = (_guard("side", side, flag) for side in (part.left, *part.comparators))
        else:
            part.left = _guard("member", part.left)
            part.comparators[0] = _guard("container", part.comparators[0], flag)
    return ast.fix_missing_locations(tree)


def _feeding_comparisons(tree: ast.Module) -> dict[ast.Compare, bool]:
    """Each with whether Python may use up its bool on the way, as in `x != 0 and y > 0`."""
    definitions = {at_once: _definitions(tree) for at_once in (False, True)}
    found: dict[ast.Compare, bool] = {}
    waiting = [(operand, False) for part in ast.walk(tree) for operand in _connected(part)]
    while waiting:
        part, at_once = waiting.pop()
        match part:
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Attribute(_, "free_symbols")]):
                pass
            case ast.Compare(_, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn(), *_]):
                found[part] = at_once or found.get(part, False)
            case ast.Name(name):
                waiting += [(source, at_once) for source in definitions[at_once].pop(name, [])]
            case _:
                waiting += [(each, at_once or isinstance(part, ast.BoolOp | ast.UnaryOp)) for each in _sources_of(part)]
    return found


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
                definitions[name] += _returned(part)
    return definitions


def _returned(block: ast.AST) -> Iterator[ast.expr]:
    for part in ast.iter_child_nodes(block):
        if isinstance(part, ast.Return) and part.value:
            yield part.value
        elif not isinstance(part, ast.FunctionDef | ast.expr):
            yield from _returned(part)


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


def _watched(operand: ast.expr) -> ast.expr:
    match operand:
        case ast.Constant():
            return operand
        case ast.Tuple(items):
            return ast.Tuple(list(map(_watched, items)), ast.Load())
        case ast.Starred():
            return ast.Starred(_guard("operand", ast.List([operand], ast.Load())), ast.Load())
    return _guard("operand", operand)


def _guard(method: str, *arguments: ast.expr) -> ast.expr:
    call = ast.Call(ast.Attribute(ast.Name(_GUARD, ast.Load()), method, ast.Load()), list(arguments), [])
    return ast.copy_location(call, arguments[0])
