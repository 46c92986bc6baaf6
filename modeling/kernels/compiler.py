import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np

# A numpy record: a fixed-size struct whose fields compiled code reads by name. Unlike a tuple of
# arrays it is passed as one pointer, with no reference counting.
Record: TypeAlias = Any

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> Path:
    # numba notices a change only in a function's own file, not in the helpers compiled into it.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    home = Path(os.environ.get("FIRSTPLAY_HOME") or Path.home() / ".cache" / "firstplay")
    return home / "numba-cache" / hashlib.sha256(sources).hexdigest()[:16]


_CACHE = _cache_folder()
_COMPILED: set[tuple[object, ...]] = set()
# No fastmath: it would let sums, and so results, differ between processors.
# No runtime: kernels allocate nothing, so the arrays that they hand on need no reference counts.
# No wrappers for C: nothing calls them, and they take a tenth of the time to compile.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def copy_of(*records: Record) -> np.ndarray:
    """An array of copies. numpy would copy field by field, which takes many times as long."""
    return np.frombuffer(bytearray().join(record.tobytes() for record in records), records[0].dtype)


def kernel(function: Function) -> Function:
    """Compile a function that Python may call, and keep the result on disk."""
    return _cached(function, forceinline=True)


def large_kernel(function: Function) -> Function:
    """A kernel that runs for so long that inlining it would only slow the compiler."""
    return _cached(function, forceinline=False)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    compiler = numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(Function, compiler(function))


def pasted(function: Function) -> Function:
    """A helper of which numba makes no function, since each optimises all that it calls again."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def _cached(function: Function, *, forceinline: bool) -> Function:
    default, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE)
    try:
        compiler = numba.njit(cache=True, nogil=True, forceinline=forceinline, **_OPTIONS)
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = default


def timed(function: Any, *arguments: Any) -> float:
    """Call a kernel, and return its CPU seconds. It is compiled first, so that that is left out."""
    kinds = (function, *map(type, arguments))
    if kinds not in _COMPILED:
        function.compile(tuple(map(numba.typeof, arguments)))
        _COMPILED.add(kinds)
    start = time.thread_time()
    function(*arguments)
    return time.thread_time() - start
