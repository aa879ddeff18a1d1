"""The boxes of a bisection tree, and the exact check that they tile the cube."""

from array import array
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

# Ends are whole multiples of 2^-BITS, so they are exact as integers and as floats.
BITS = 50

_AXES = {"p": 0, "x": 2, "z": 4}


class TilingError(ValueError):
    """The text is not one complete tree."""


def tiles(tree: str) -> NDArray[np.float64]:
    """The leaves of a tree in preorder; `[k, axis]` is the lower and upper end of p, x or z.

    At every step the leaves so far and the boxes still waiting tile the cube. So if the text ends
    just as none is waiting, the leaves tile it alone.

    >>> tiles("z..")[:, 2].tolist()
    [[0.0, 0.5], [0.5, 1.0]]
    """
    waiting = [[0, 1 << BITS] * 3]
    ends = array("q")
    for symbol in tree:
        if not waiting:
            raise TilingError(f"the first {len(ends) // 6:,} boxes fill the cube, and more follow")
        lower = waiting.pop()
        if symbol == ".":
            ends.extend(lower)
            continue
        if symbol not in _AXES:
            raise TilingError(f"the tree holds {symbol!r}, which is not p, x, z or a full stop")
        axis, upper = _AXES[symbol], lower.copy()
        if lower[axis + 1] - lower[axis] == 1:
            raise TilingError(f"a side is halved more than {BITS} times")
        lower[axis + 1] = upper[axis] = (lower[axis] + lower[axis + 1]) // 2
        waiting += upper, lower
    if waiting:
        raise TilingError(f"no box covers {describe_box(_scaled(waiting[-1])[0])}")
    return _scaled(ends)


def describe_box(box: NDArray[np.float64]) -> str:
    """Exactly, as fractions.

    >>> describe_box(tiles("z..")[0])
    'p in [0, 1], x in [0, 1], z in [0, 1/2]'
    """
    sides = zip(_AXES, box.tolist(), strict=True)
    return ", ".join(
        f"{name} in [{Fraction(low)}, {Fraction(high)}]" for name, (low, high) in sides
    )


def _scaled(ends: Sequence[int]) -> NDArray[np.float64]:
    return np.array(ends, np.float64).reshape(-1, 3, 2) / 2.0**BITS
