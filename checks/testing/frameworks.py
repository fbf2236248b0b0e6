"""Passing NumPy's arrays to a function of another library, and taking its automatic gradient."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import Any

import ml_dtypes
import numpy as np

from checks.conformance.arithmetic.interface import Numbers
from checks.errors import BadInput


class Framework:
    """NumPy itself, which has no gradient of its own."""

    gradient: Callable[[Callable[..., Any], Any, Any], Any] | None = None

    def array(self, array: Numbers) -> Any:
        return array

    def result(self, returned: Any) -> Any:
        return returned

    def settings(self) -> AbstractContextManager[object]:
        """What must hold while the function is judged, and is then put back."""
        return nullcontext()


class _Torch(Framework):
    def __init__(self) -> None:
        self._torch, self.gradient = _library("torch"), self._gradient

    def array(self, array: Numbers) -> Any:
        """It shares the array's memory, so that a write is seen. PyTorch has no negative strides."""
        shared = array.copy() if min(array.strides) < 0 else array
        if shared.dtype == ml_dtypes.bfloat16:
            return self._torch.from_numpy(shared.view(np.int16)).view(self._torch.bfloat16)
        return self._torch.from_numpy(shared)

    def result(self, returned: Any) -> Any:
        if not isinstance(returned, self._torch.Tensor):
            return returned
        return (returned.float() if returned.dtype == self._torch.bfloat16 else returned).numpy(force=True)

    def settings(self) -> AbstractContextManager[object]:
        manager: AbstractContextManager[object] = self._torch.enable_grad()
        return manager

    def _gradient(self, function: Callable[..., Any], z: Any, upstream: Any) -> Any:
        result = function(z.requires_grad_())
        return self._torch.autograd.grad(result, z, upstream.to(result), materialize_grads=True)[0]


class _Jax(Framework):
    def __init__(self) -> None:
        self._jax, self.gradient = _library("jax"), self._gradient

    def array(self, array: Numbers) -> Any:
        return self._jax.numpy.array(array)

    def settings(self) -> AbstractContextManager[object]:
        home = self._jax if hasattr(self._jax, "enable_x64") else import_module("jax.experimental")
        manager: AbstractContextManager[object] = home.enable_x64(True)
        return manager

    def _gradient(self, function: Callable[..., Any], z: Any, upstream: Any) -> Any:
        result, pullback = self._jax.vjp(function, z)
        return pullback(upstream.astype(result.dtype))[0]


FRAMEWORKS: dict[str, Callable[[], Framework]] = {"numpy": Framework, "torch": _Torch, "jax": _Jax}


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise BadInput(f'framework="{name}" needs that package, which cannot be imported: {error}') from error
