"""What the provers accept. Each refusal is of a slip that would change the statement unseen."""

from collections.abc import Iterable
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean


def read_statement(value: Any) -> sp.Basic:
    """A relation, or a logical combination. Python's `x != 0` is no relation, but plain True."""
    if not isinstance(value, Boolean) or isinstance(value, sp.Symbol):
        raise TypeError(
            f"{value!r} is not a statement: "
            "write sympy.Eq(a, b) for a == b, and sympy.Ne(a, b) for a != b"
        )
    return value


def read_hypotheses(given: Iterable[Any] | sp.Basic) -> tuple[sp.Basic, ...]:
    return tuple(map(read_statement, given if isinstance(given, Iterable) else [given]))


def require_exact_reals(*terms: sp.Basic) -> None:
    """Refuse floats, symbols that are declared not to be real, and two symbols with one name."""
    together = sp.Tuple(*terms)
    if floats := together.atoms(sp.Float):
        raise TypeError(f"{min(floats)} is a float: write it with sympy.Rational")
    symbols = sorted(together.free_symbols, key=str)
    names = [str(symbol) for symbol in symbols if not symbol.is_Dummy]
    for symbol in symbols:
        if symbol.is_real is False or (symbol.is_complex and not symbol.is_real):
            raise TypeError(f"{symbol} is not declared real, and the provers know only reals")
        if names.count(str(symbol)) > 1:
            raise ValueError(f"two symbols are named {symbol}, with different assumptions")
