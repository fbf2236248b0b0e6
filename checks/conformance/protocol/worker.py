"""Speaks shallowcheck's protocol on behalf of a Python adapter: `python worker.py ADAPTER.py [SUBMISSION.py]`.

It runs in the user's own environment, so it stands alone, needs only NumPy, and keeps to Python 3.8.
"""

from __future__ import annotations

import ast
import faulthandler
import inspect
import json
import os
import sys
import traceback
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Container, Iterator, Mapping, Sequence, Set
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import IO, Any

try:
    import numpy as np
except ImportError as missing:
    sys.exit(f"{sys.executable} cannot import NumPy, which the worker needs: {missing}")

PROTOCOL = 1
BINARY = "base64"
SUBMISSION = "submission"
WATCHED_RESULTS = 2
LONGEST_DECLARATION = 200
DEEPEST_DECLARATION = 3


class Caller:
    """Calls the functions of a module, and watches what each does to its arguments and to earlier results."""

    def __init__(self, module: object) -> None:
        self.module = module
        self.previous_arguments: dict[str, Any] = {}
        self.watched: deque[tuple[str, Any, Any]] = deque(maxlen=WATCHED_RESULTS)

    def call(self, function: str, given: dict[str, Any], layout: str, writable: Sequence[str]) -> tuple[Any, str]:
        """A copy of the result, and any side effect in words."""
        arguments = {name: laid_out(value, layout, self.previous_arguments.get(name)) for name, value in given.items()}
        self.previous_arguments = arguments
        if layout == "reused":
            # An earlier result may be a view of the arguments that have just been overwritten.
            self.watched.clear()
        result = getattr(self.module, function)(*arguments.values())
        copy, side_effect = copied(result), ""
        for earlier_function, earlier_result, earlier_copy in self.watched:
            if not same(copied(earlier_result), earlier_copy):
                side_effect = f"overwrote what an earlier call of {earlier_function} returned"
        if side_effect:
            self.watched.clear()
        for name in given:
            if name not in writable and not same(arguments[name], given[name]):
                side_effect = f"changed its argument {name}"
        if not holds_iterator(result):
            self.watched.append((function, result, copy))
        return copy, side_effect


class Worker:
    """`submission` is a file that the adapter finds with `import submission`."""

    def __init__(self, path: Path, submission: Path | None = None) -> None:
        self.path, self.submission = path, submission
        self.module = ModuleType(path.stem)
        self.caller = Caller(self.module)

    def reply(self, line: bytes) -> dict[str, Any]:
        request = json.loads(line, object_hook=decoded)
        try:
            if request["function"] == "hello":
                return {"id": request["id"], "result": self.greet(request["arguments"])}
            call = request["function"], request["arguments"], request["layout"], request.get("writable", ())
            result, side_effect = self.caller.call(*call)
            return {"id": request["id"], "result": result, "side_effect": side_effect}
        except NotImplementedError as error:
            return {"id": request["id"], "unsupported": str(error)}
        except Exception as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
            print("".join(traceback.format_list(frames)), file=sys.stderr)
            return {"id": request["id"], "error": error_in_words(error, {str(self.path), str(self.submission)})}

    def greet(self, known: dict[str, Any]) -> dict[str, Any]:
        source = ast.parse(self.path.read_bytes(), str(self.path))
        self.module.__file__ = str(self.path)
        # An adapter called torch.py or json.py must not take the place of that module.
        if self.path.stem not in imported_modules(source):
            sys.modules.setdefault(self.path.stem, self.module)
        if self.submission:
            sys.meta_path.insert(0, SubmissionFinder(self.submission))
        exec(compile(source, str(self.path), "exec", dont_inherit=True), vars(self.module))
        if self.submission:
            import_module(SUBMISSION)
        return offer_of(self.module, source, known)


class SubmissionFinder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        loader = SourceFileLoader(name, str(self.path))
        return spec_from_file_location(name, self.path, loader=loader) if name == SUBMISSION else None


def offer_of(module: ModuleType, source: ast.Module, known: Mapping[str, Any]) -> dict[str, Any]:
    """The reply to hello. The harness decides which of the names count."""
    functions = {name: getattr(module, name, None) for name in known["functions"]}
    stated = {name: getattr(module, name) for name in known["declarations"] if getattr(module, name, None) is not None}
    # A function called `loss` is a helper, not the declaration of that name.
    helpers = [name for name, value in stated.items() if callable(value) or isinstance(value, ModuleType)]
    declarations = {name: declared(value) for name, value in stated.items() if name not in helpers}
    if "bfloat16" in str(declarations.get("dtypes")):
        dtype_of("bfloat16")
    return {
        "protocol": PROTOCOL,
        "arrays": BINARY,
        "functions": [name for name, function in functions.items() if callable(function)],
        "parameters": {name: parameters(function) for name, function in functions.items() if callable(function)},
        "declarations": declarations,
        "helpers": helpers,
        "unused_names": unused_names(source, module)
        + [name for name, function in functions.items() if isinstance(function, (str, list))],
    }


def error_in_words(error: Exception, files: Container[str] = ()) -> str:
    """With the last line of those files that it passed through."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    place = f" (line {frames[-1].lineno} of {Path(frames[-1].filename).name})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def parameters(function: Any) -> list[str]:
    """The names of those that can be passed by position. One that has a default ends in =."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    positional = [each for each in found if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    return [each.name if each.default is each.empty else f"{each.name}=" for each in positional]


def imported_modules(source: ast.Module) -> set[str]:
    names = [alias.name for node in ast.walk(source) if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in ast.walk(source) if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}


def unused_names(source: ast.Module, module: ModuleType) -> list[str]:
    """The public names that the file defines and never reads: the contract's own, and misspellings of them."""
    bound: set[str] = set()
    read: set[str] = set()
    for node in ast.walk(source):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.FunctionDef):
            bound.add(node.name)
        elif isinstance(node, ast.ImportFrom):
            bound.update(alias.asname or alias.name for alias in node.names)
    return sorted(name for name in bound - read if not name.startswith("_") and vars(module).get(name) is not None)


def declared(value: Any, depth: int = DEEPEST_DECLARATION) -> Any:
    """A declaration as JSON. A dtype, of any library, stands for its name, and so does an activation function.

    A variable of the adapter's own may have the same name and hold anything, so only what is small is spelt out.
    """
    if isinstance(value, (np.generic, np.ndarray)) and value.size <= LONGEST_DECLARATION:
        value = value.tolist()
    if value is None or isinstance(value, (str, int)) or (isinstance(value, float) and np.isfinite(value)):
        return value
    if isinstance(value, (Mapping, Sequence, Set)) and depth and len(value) <= LONGEST_DECLARATION:
        if isinstance(value, Mapping):
            return {str(key): declared(entry, depth - 1) for key, entry in value.items()}
        return [declared(entry, depth - 1) for entry in value]
    if "dtype" in type(value).__name__.lower():
        return str(value).rpartition(".")[2]
    return str(getattr(value, "__name__", f"<{type(value).__name__}>"))


def dtype_of(name: str) -> Any:
    if name != "bfloat16":
        return np.dtype(name)
    try:
        return import_module("ml_dtypes").bfloat16
    except ImportError as error:
        raise ImportError(f"bfloat16 needs the package ml_dtypes, which {sys.executable} lacks") from error


def decoded(members: dict[str, Any]) -> Any:
    if BINARY not in members:
        return members
    return np.frombuffer(b64decode(members[BINARY]), dtype_of(members["dtype"])).reshape(members["shape"])


def encoded(array: Any) -> Any:
    if not array.size:
        return array.tolist()
    return {
        "dtype": "int64" if array.dtype.kind == "i" else "float64",
        "shape": array.shape,
        BINARY: b64encode(array.tobytes()).decode(),
    }


def laid_out(value: Any, layout: str, previous: Any) -> Any:
    """A copy of an argument, with its arrays placed in memory as the request asks."""
    if isinstance(value, list):
        earlier = previous if isinstance(previous, list) and len(previous) == len(value) else [None] * len(value)
        layers = [laid_out(layer, layout, earlier[index]) for index, layer in enumerate(value)]
        if layout != "reused":
            return layers
        earlier[:] = layers
        return earlier
    if not isinstance(value, np.ndarray):
        return dict(value) if isinstance(value, dict) else value
    if layout == "reused" and is_like(previous, value) and previous.flags.writeable:
        array = previous
    elif layout == "strided":
        # The gaps hold nonsense, so that code which ignores strides cannot pass by luck.
        gap = -(2**40) if value.dtype.kind == "i" else np.nan
        array = np.full([2 * size + 1 for size in value.shape], gap, value.dtype)[(slice(1, None, 2),) * value.ndim]
    elif layout == "reversed":
        array = np.flip(np.empty(value.shape, value.dtype))
    else:
        array = np.empty(value.shape, value.dtype, order="F" if layout == "fortran" else "C")
    array[...] = value
    return array


def is_like(candidate: Any, array: Any) -> bool:
    return isinstance(candidate, np.ndarray) and (candidate.shape, candidate.dtype) == (array.shape, array.dtype)


def copied(result: Any) -> Any:
    """A result as nested lists of plain numbers and float64 arrays, which share no memory with it."""
    if result is None or isinstance(result, (int, float)):
        return result
    if type(result) is np.ndarray and result.dtype.kind == "f":
        return result.astype(np.float64)
    if isinstance(result, (list, tuple)):
        return [copied(part) for part in result]
    if isinstance(result, (str, bytes, Mapping, Set)):
        raise TypeError(f"the result holds a {type(result).__name__} where numbers belong")
    if isinstance(result, (Sequence, Iterator)):
        return [copied(part) for part in result]
    array = np.asarray(result)
    if array.dtype == object and array.ndim:
        return [copied(part) for part in array]
    if array.dtype.kind == "c" and array.imag.any():
        raise TypeError("the result holds complex numbers")
    return array.real.astype(np.int64 if array.dtype.kind == "i" else np.float64)


def holds_iterator(result: Any) -> bool:
    """Whether the result, or one of its parts, can be read only once."""
    parts = result[:3] if isinstance(result, (list, tuple)) else ()
    return any(hasattr(part, "__next__") for part in (result, *parts))


def same(left: Any, right: Any) -> bool:
    if isinstance(right, list):
        return isinstance(left, list) and len(left) == len(right) and all(map(same, left, right))
    if isinstance(right, np.ndarray):
        return is_like(left, right) and (left.tobytes() == right.tobytes() or np.array_equal(left, right))
    return left is right or left == right


def private_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the protocol's pipes from the adapter: what it prints, even from C, goes to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace", write_through=True)  # type: ignore[union-attr]
    return requests, replies


def main() -> None:
    requests, replies = private_streams()
    faulthandler.enable(all_threads=False)
    adapter, *graded = (Path(name).absolute() for name in sys.argv[1:])
    sys.argv[:] = [str(adapter)]
    library = [entry for entry in sys.path if Path(entry) != Path(__file__).parent]
    if graded:
        # One student's random.py must not take the place of that module for the others, and no folder is written to.
        sys.path[:] = [*library, *dict.fromkeys(str(path.parent) for path in (adapter, *graded))]
        sys.dont_write_bytecode = True
    else:
        sys.path[:] = [str(adapter.parent), *library]
    worker = Worker(adapter, *(path for path in graded if path != adapter))
    for line in requests:
        replies.write(json.dumps(worker.reply(line), default=encoded).encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
