"""Speaks shallowcheck's protocol on behalf of a Python adapter: `python worker.py ADAPTER.py`.

It runs in the user's own environment, so it stands alone, needs only NumPy, and keeps to Python 3.8.
"""

from __future__ import annotations

import ast
import faulthandler
import json
import os
import sys
import traceback
from collections import deque
from collections.abc import Iterator, Mapping, Sequence, Set
from pathlib import Path
from types import ModuleType
from typing import IO, Any

try:
    import numpy as np
except ImportError as missing:
    sys.exit(f"{sys.executable} cannot import NumPy, which the worker needs: {missing}")

PROTOCOL = 1
LAYERED = ("weights", "biases")
WATCHED_RESULTS = 2


class Worker:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.module = ModuleType(path.stem)
        self.previous_arguments: dict[str, Any] = {}
        self.watched: deque[tuple[str, Any, Any]] = deque(maxlen=WATCHED_RESULTS)

    def reply(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            return self.greet(request["arguments"]) if request["function"] == "hello" else self.call(request)
        except NotImplementedError as error:
            return {"unsupported": str(error)}
        except Exception as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
            print("".join(traceback.format_list(frames)), file=sys.stderr)
            lines = [
                f" (line {frame.lineno} of {self.path.name})" for frame in frames if frame.filename == str(self.path)
            ]
            return {"error": f"{type(error).__name__}: {error}{lines[-1] if lines else ''}"}

    def greet(self, offer: dict[str, Any]) -> dict[str, Any]:
        source = ast.parse(self.path.read_bytes(), str(self.path))
        self.module.__file__ = str(self.path)
        # An adapter called torch.py or json.py must not take the place of that module.
        if self.path.stem not in imported_modules(source):
            sys.modules.setdefault(self.path.stem, self.module)
        exec(compile(source, str(self.path), "exec", dont_inherit=True), vars(self.module))
        defined = {name: getattr(self.module, name, None) for name in offer["functions"] + offer["declarations"]}
        # A function called `loss` is a helper, not the declaration of that name.
        stated = [name for name in offer["declarations"] if not callable(defined[name]) and defined[name] is not None]
        hello = {
            "protocol": PROTOCOL,
            "functions": [name for name in offer["functions"] if callable(defined[name])],
            "declarations": {
                name: declared(defined[name]) for name in stated if not isinstance(defined[name], ModuleType)
            },
            "unused_names": unused_names(source, self.module)
            + [name for name in offer["functions"] if isinstance(defined[name], (str, list))],
        }
        return {"result": hello}

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        function, layout = request["function"], request["layout"]
        given = {name: decoded(name, value, request["dtype"]) for name, value in request["arguments"].items()}
        arguments = {name: laid_out(value, layout, self.previous_arguments.get(name)) for name, value in given.items()}
        self.previous_arguments = arguments
        if layout == "reused":
            # An earlier result may be a view of the arguments that have just been overwritten.
            self.watched.clear()
        result = getattr(self.module, function)(*arguments.values())
        copy = copied(result)
        reply = {"result": encoded(copy)}
        for earlier_function, earlier_result, earlier_copy in self.watched:
            if not same(copied(earlier_result), earlier_copy):
                reply["side_effect"] = f"overwrote what an earlier call of {earlier_function} returned"
        if "side_effect" in reply:
            self.watched.clear()
        for name in given:
            if not (function == "gradient_step" and name in LAYERED) and not same(arguments[name], given[name]):
                reply["side_effect"] = f"changed its argument {name}"
        if not holds_iterator(result):
            self.watched.append((function, result, copy))
        return reply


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


def declared(value: Any) -> Any:
    """A declaration as JSON. A dtype, of any library, stands for its name, and so does an activation function."""
    if isinstance(value, (np.generic, np.ndarray)):
        return declared(value.tolist())
    if isinstance(value, (str, int)):
        return value
    if isinstance(value, Mapping):
        return {str(key): declared(entry) for key, entry in value.items()}
    if isinstance(value, (Sequence, Set)):
        return [declared(entry) for entry in value]
    return getattr(value, "__name__", str(value))


def decoded(name: str, value: Any, dtype: str) -> Any:
    if name in LAYERED:
        return [np.array(layer, dtype=dtype) for layer in value]
    return np.array(value, dtype=dtype) if isinstance(value, list) else value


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
        return value
    if layout == "reused" and is_like(previous, value) and previous.flags.writeable:
        array = previous
    elif layout == "strided":
        # The gaps hold NaN, so that code which ignores strides cannot pass by luck.
        array = np.full([2 * size + 1 for size in value.shape], np.nan, value.dtype)[(slice(1, None, 2),) * value.ndim]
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
    return any(isinstance(part, Iterator) for part in (result, *parts))


def same(left: Any, right: Any) -> bool:
    if isinstance(right, list):
        return isinstance(left, list) and len(left) == len(right) and all(map(same, left, right))
    if isinstance(right, np.ndarray):
        return is_like(left, right) and (left.tobytes() == right.tobytes() or np.array_equal(left, right))
    return left is right or left == right


def encoded(copy: Any) -> Any:
    if isinstance(copy, np.ndarray):
        return copy.tolist() if np.isfinite(copy).all() else encoded(copy.tolist())
    if isinstance(copy, list):
        return [encoded(part) for part in copy]
    return json.dumps(copy) if isinstance(copy, float) and not abs(copy) < float("inf") else copy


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
    worker = Worker(Path(sys.argv.pop()).absolute())
    sys.argv[0] = str(worker.path)
    sys.path[:] = [str(worker.path.parent), *(entry for entry in sys.path if Path(entry) != Path(__file__).parent)]
    for line in requests:
        request = json.loads(line)
        replies.write(json.dumps({"id": request["id"], **worker.reply(request)}).encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
