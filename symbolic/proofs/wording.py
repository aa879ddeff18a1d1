"""Terms as plain text, for the steps of a proof."""

import re
from functools import cache
from typing import Any

import sympy as sp
from sympy.printing.str import StrPrinter

_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Relational(self, relation: Any) -> str:
        sign = _RELATIONS.get(relation.rel_op, relation.rel_op)
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"

    def _join(self, word: str, statement: Any) -> str:
        return word.join(
            self._print(part) if part.is_Relational else f"({self._print(part)})"
            for part in statement.args
        )

    def _print_And(self, statement: Any) -> str:
        return self._join(" and ", statement)

    def _print_Or(self, statement: Any) -> str:
        return self._join(" or ", statement)

    def _print_Implies(self, statement: Any) -> str:
        return self._join(" ⇒ ", statement)

    def _print_Equivalent(self, statement: Any) -> str:
        return self._join(" ⇔ ", statement)

    def _print_Max(self, extreme: Any) -> str:
        return f"{extreme.func.__name__.lower()}({self.stringify(extreme.args, ', ')})"

    _print_Min = _print_Max

    def _print_floor(self, rounded: Any) -> str:
        return f"⌊{self._print(rounded.args[0])}⌋"


@cache
def text(term: sp.Basic) -> str:
    """
    >>> x = sp.Symbol("x")
    >>> text(sp.Implies(x >= 1, sp.Max(x, 0) <= 2 * x**2))
    'x ≥ 1 ⇒ max(0, x) ≤ 2·x^2'
    """
    written = _Printer().doprint(term).replace("**", "^").replace("*", "·").replace("-", "−")
    return re.sub(r"_\{(\w)\}", r"_\1", written)
