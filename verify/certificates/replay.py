"""Check a certificate of any kind, and say how much of it was replayed."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from numeric.errors import InputError
from verify.outcomes import describe_error

if TYPE_CHECKING:
    from numeric.shards import Progress

MAX_BYTES = 200_000_000

# Imported on demand. Each is called as check(path, workers=..., progress=...).
_CHECKERS = {
    "banditproof-witness": ("verify.certificates.witnesses", "check_witness"),
    "banditproof-sweep": ("verify.certificates.sweeps", "check_sweep"),
    "banditproof-proof": ("verify.certificates.proofs", "check_proof"),
}


@dataclass(frozen=True)
class Replay:
    """`valid` means that nothing checked was wrong; `replayed` of `total` says how much that is."""

    valid: bool
    replayed: int = 0
    total: int = 0
    unit: str = "cases"
    statement: str = ""
    checked: tuple[str, ...] = ()
    not_replayed: tuple[str, ...] = ()
    fault: str = ""


def rejected(fault: str) -> Replay:
    return Replay(valid=False, fault=fault)


def require(condition: bool, fault: str) -> None:
    """Reject the certificate that is being checked, unless the condition holds."""
    if not condition:
        raise ValueError(fault)


def check_certificate(
    path: Path | str, *, workers: int | None = None, progress: "Progress | None" = None
) -> Replay:
    """Check a witness, a sweep or a proof. A damaged file is invalid; a missing one is an error."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB, which no certificate is")
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        return rejected(f"the file is not JSON: {error}")
    format = document.get("format") if isinstance(document, dict) else None
    if not isinstance(format, str) or format not in _CHECKERS:
        return rejected(f"its format is {format!r}, and not one of {', '.join(_CHECKERS)}")
    module, name = _CHECKERS[format]
    check: Callable[..., Replay] = getattr(import_module(module), name)
    try:
        return check(path, workers=workers, progress=progress)
    except InputError:
        raise
    except (ValueError, SyntaxError, ArithmeticError, RecursionError) as error:
        return rejected(describe_error(error).removeprefix("ValueError: "))
