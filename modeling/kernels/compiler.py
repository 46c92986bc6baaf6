import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba

# A numpy record: a fixed-size struct whose fields compiled code reads by name. Unlike a tuple of
# arrays it is passed as one pointer, with no reference counting.
Record: TypeAlias = Any

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> Path:
    # numba notices a change only in a function's own file, not in the helpers compiled into it.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    home = Path(os.environ.get("FIRSTPLAY_HOME") or Path.home() / ".cache" / "firstplay")
    return home / "numba-cache" / hashlib.sha256(sources).hexdigest()[:16]


_CACHE = _cache_folder()
# No fastmath: it would let sums, and so results, differ between processors.
_OPTIONS = {"forceinline": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile a function that Python may call, and keep the result on disk."""
    default, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE)
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = default


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))
