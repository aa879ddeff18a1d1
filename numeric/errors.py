"""Refusing input: the one error type, and the limits that raise it."""

import psutil


class InputError(ValueError):
    """Input that cannot be used. The message names the cause in one line."""


def require_count(value: int, name: str, *, least: int = 1, most: int | None = None) -> int:
    """Return `value` if it is a whole number in range.

    >>> require_count(0, "the horizon N")
    Traceback (most recent call last):
    numeric.errors.InputError: the horizon N must be at least 1, not 0
    """
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    if value < least:
        raise InputError(f"{name} must be at least {least:,}, not {value:,}")
    if most is not None and value > most:
        raise InputError(f"{name} must be at most {most:,}, not {value:,}")
    return int(value)


def available_memory() -> int:
    """Bytes that can be used without swapping."""
    return int(psutil.virtual_memory().available)


def require_memory(needed: float, job: str) -> None:
    """Refuse a job whose estimated bytes exceed what the machine has free."""
    available = available_memory()
    if needed > available:
        raise InputError(
            f"{job} needs about {needed / 1e9:,.1f} GB of memory, "
            f"and {available / 1e9:,.1f} GB is available"
        )
