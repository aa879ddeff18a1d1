"""How the `bandit` commands write their numbers."""

from collections.abc import Mapping
from typing import Any

from verify.cli.output import print_json


def texts(figures: Mapping[str, Any]) -> dict[str, str]:
    """Fractions to 30 digits, and floats to the 12 that they deserve."""
    from numeric.rationals import decimal_text

    return {
        name: f"{value:.12g}" if isinstance(value, float) else decimal_text(value, 30)
        for name, value in figures.items()
    }


def print_value(value: object, as_json: bool) -> None:
    text = str(value).removeprefix("+")  # some versions of mpmath write +inf
    if as_json:
        print_json({"value": text})
    else:
        print(text)
