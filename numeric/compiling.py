"""numba's compiler, with a disk cache that never goes stale and is never required."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])
# Without numba's runtime, passing an array costs no reference counting.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}


def compiled(function: _Function) -> _Function:
    """Compile a loop that allocates no array. It runs without the GIL, and never reorders sums."""
    # numba watches only the function's own file, and names the cache after the function.
    function.__qualname__ += f"_{_digest(function.__module__.split('.')[1])}"
    try:
        return cast(_Function, njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder can be written to
        return cast(_Function, njit(nogil=True, **_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """Compile a helper into the `compiled` functions that call it."""
    options = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(_Function, njit(forceinline=True, **options)(function))


@cache
def _digest(subject: str) -> str:
    sources = sorted((Path(__file__).parent / subject).rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
