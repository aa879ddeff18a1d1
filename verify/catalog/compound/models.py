"""The problems on which the thesis is checked. Each is built when a check first asks for it."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

from numeric.compound import Problem

_LOSSES: dict[str, Any] = {
    "0-1 loss": [[0, 1], [1, 0]],
    "three actions": [[0, 1], ["1/4", "1/3"], [1, 0]],
    "three states": [[0, 2, 3], [1, 0, 2], ["3/2", 1, "1/2"]],
    "0-1 loss on three states": [[0, 1, 1], [1, 0, 1], [1, 1, 0]],
}
_NOISE: dict[str, Any] = {
    "observed": (None, None),
    "flipped 1 time in 4": ([["3/4", "1/4"], ["1/4", "3/4"]], None),
    "flipped 1 time in 10": ([["9/10", "1/10"], ["1/10", "9/10"]], None),
    "lopsided noise": ([["9/10", "1/10"], ["1/5", "4/5"]], None),
    "three signals": (
        [["1/2", "1/4", "1/4"], ["1/4", "1/4", "1/2"]],
        [[3, -1], [-1, -1], [-1, 3]],
    ),
}

GLOSSARY = (
    "0-1 loss has the risk points (0, 1) and (1, 0), and 'three actions' adds (1/4, 1/3). "
    "'Three states' has (0, 2, 3), (1, 0, 2) and (3/2, 1, 1/2). Lopsided noise has the laws "
    "(9/10, 1/10) and (1/5, 4/5). 'Three signals' has (1/2, 1/4, 1/4) and its reverse, with the "
    "estimator (3, −1), (−1, −1), (−1, 3)."
)


@cache
def model(losses: str = "0-1 loss", noise: str = "observed") -> Problem:
    return Problem(_LOSSES[losses], *_NOISE[noise])


def sequences(symbols: int, *lengths: int) -> Iterator[tuple[int, ...]]:
    for length in lengths:
        yield from product(range(1, symbols + 1), repeat=length)
