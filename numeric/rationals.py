"""Numbers as users type them, read exactly and written back as text."""

import re
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from numbers import Rational
from typing import TypeAlias

from numeric.errors import InputError

Exact: TypeAlias = int | Fraction | Decimal | str

MAX_EXPONENT = 1000
MAX_CHARACTERS = 4000


def rational(value: Exact, name: str = "the number") -> Fraction:
    """Read a number exactly. A float is refused, since 0.1 as a float is not 1/10.

    >>> rational("0.1"), rational("1/3"), rational("1e-9")
    (Fraction(1, 10), Fraction(1, 3), Fraction(1, 1000000000))
    """
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, str | Decimal):
        raise InputError(
            f"{name} must be exact, and {value!r} is a {type(value).__name__}: "
            "pass an int, a Fraction or a string such as '0.1'"
        )
    text = re.sub(r"\s*/\s*", "/", str(value).strip().replace("−", "-"))
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} is longer than {MAX_CHARACTERS} characters")
    # Checked first, because Fraction would build the whole power of ten.
    exponent = re.search(r"[eE][-+]?(\d+(?:_\d+)*)$", text)
    if exponent and int(exponent[1]) > MAX_EXPONENT:
        raise InputError(f"{name} has an exponent beyond ±{MAX_EXPONENT}: {text}")
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise InputError(
            f"{name} must be a finite number such as 2, 0.1, 1/3 or 1e-9, not {text!r}"
        ) from None


def fraction_text(value: Fraction) -> str:
    """Write p/q, however long: `str` refuses integers of over 4300 digits.

    >>> fraction_text(Fraction(-1, 42)), fraction_text(Fraction(3))
    ('-1/42', '3')
    """
    numerator, denominator = Decimal(value.numerator), Decimal(value.denominator)
    return f"{numerator}" if denominator == 1 else f"{numerator}/{denominator}"


def decimal_text(value: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> str:
    """Write a number to `digits` significant digits, rounded as `decimal` names it.

    >>> decimal_text(Fraction(2, 3), 5, "ROUND_FLOOR")
    '0.66666'
    """
    context = Context(prec=digits, rounding=rounding)
    return f"{context.divide(Decimal(value.numerator), Decimal(value.denominator)):g}"
