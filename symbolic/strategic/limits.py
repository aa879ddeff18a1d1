"""Two kinds of limit, taken by rules that are short enough to check by eye.

sympy's own `limit` is slow on Gaussian tails with parameters, and may guess their signs. Each class
here evaluates under `doit`, and stays as it is where its rule does not apply.
"""

from typing import Any

import sympy as sp


class _Limit(sp.Function):  # type: ignore[misc]
    approach: str

    def _latex(self, printer: Any) -> str:
        expression, variable = map(printer._print, self.args)
        return rf"\lim_{{{variable} {self.approach}}} \left[{expression}\right]"


class AtZero(_Limit):
    """The limit as a positive variable falls to 0, of an expression that is smooth in it there.

    >>> v = sp.Symbol("v", positive=True)
    >>> AtZero(sp.sign(v) + sp.exp(v), v).doit()
    2
    """

    approach = r"\downarrow 0"

    def doit(self, **_: Any) -> sp.Expr:
        expression, v = self.args[0].doit(), self.args[1]
        return expression.xreplace({v: sp.S.Zero}) if _is_entire(expression, v) else self


class AtInfinity(_Limit):
    """The limit of a sum in which every term that moves has a Gaussian factor that wins.

    The rule rests on 0 < erfc(w) ≤ exp(−w²) for w ≥ 0.

    >>> v, a = sp.Symbol("v", positive=True), sp.Symbol("a", real=True)
    >>> AtInfinity(sp.exp(a * v) * sp.erfc(v + a) + sp.erfc(a - v), v).doit()
    2
    """

    approach = r"\to \infty"

    def doit(self, **_: Any) -> sp.Expr:
        limit = _gaussian_limit(sp.piecewise_fold(self.args[0].doit()), self.args[1])
        return self if limit is None else limit


def _is_entire(part: sp.Expr, v: sp.Symbol) -> bool:
    if part == v or not part.has(v):
        return True
    if isinstance(part, sp.Piecewise):
        return all(_is_entire(value, v) and not test.has(v) for value, test in part.args)
    if part.is_Pow:
        return bool(part.exp.is_Integer and part.exp > 0 and _is_entire(part.base, v))
    is_entire_operation = isinstance(part, sp.Add | sp.Mul | sp.exp | sp.erf | sp.erfc)
    return is_entire_operation and all(_is_entire(inner, v) for inner in part.args)


def _gaussian_limit(expression: sp.Expr, v: sp.Symbol) -> sp.Expr | None:
    if isinstance(expression, sp.Piecewise):
        pieces = [(_gaussian_limit(value, v), test) for value, test in expression.args]
        is_open = any(limit is None or test.has(v) for limit, test in pieces)
        return None if is_open else sp.Piecewise(*pieces)

    # Each exp and erfc becomes a symbol of size at most exp(rate·v² + O(v)).
    rates, factors = {}, {}
    for call in (call for call in expression.atoms(sp.exp, sp.erfc) if call.has(v)):
        lead = _leading(call.args[0], v, 2 if isinstance(call, sp.exp) else 1)
        size = sp.Dummy()
        if lead is not None and isinstance(call, sp.exp):
            rates[size], factors[call] = lead, size
        elif lead is not None and (lead.is_positive or lead.is_negative):
            rates[size], factors[call] = -(lead**2), size if lead.is_positive else 2 - size
        else:
            return None

    limit = sp.S.Zero
    for term in sp.Add.make_args(sp.expand(expression.xreplace(factors), power_exp=False)):
        constant, moving = term.as_independent(v, *rates, as_Add=False)
        powers = {} if moving == 1 else moving.as_powers_dict()
        if not powers:
            limit += constant
        elif not (
            all(power.is_Integer for power in powers.values())
            and all(base == v or (base in rates and power > 0) for base, power in powers.items())
            and sp.Add(*(rates.get(base, 0) * power for base, power in powers.items())).is_negative
        ):
            return None
    return limit


def _leading(argument: sp.Expr, v: sp.Symbol, degree: int) -> sp.Expr | None:
    """The real c with argument = c·v^degree + lower whole powers of v, if there is one."""
    lead = sp.S.Zero
    for term in sp.Add.make_args(sp.expand(argument)):
        coefficient, power = term.as_coeff_exponent(v)
        if coefficient.has(v) or not (coefficient.is_real and power.is_Integer and power <= degree):
            return None
        lead += coefficient if power == degree else 0
    return lead
