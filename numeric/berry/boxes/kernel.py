"""The compiled loop over the states, and the enclosures that it gives."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from numeric.berry.boxes.forms import Form
from numeric.berry.boxes.recursion import (
    BOX,
    ENTRY,
    FACE_STATE,
    FORM,
    STATE,
    fill_entry,
    fill_rates,
    finish,
    finish_at_face,
    update,
    update_at_face,
)
from numeric.berry.boxes.tracing import WIDTH
from numeric.compiling import compiled

# boxes[k, axis] is the lower and upper end of p, x or z.
Boxes: TypeAlias = NDArray[np.float64]

_RATES = 3 * FORM


def touches_face(boxes: Boxes) -> NDArray[np.bool_]:
    touching: NDArray[np.bool_] = boxes[:, 2, 1] == 1
    return touching


def enclose(horizon: int, boxes: Boxes) -> Form:
    """Enclose Δ_N/Δ_2 on the boxes that touch z = 1, and (1 − z)·Δ_N/Δ_2 on the others.

    >>> low, high = enclose(2, np.array([[[0.5, 0.5], [0.25, 0.25], [0.75, 1]]])).bounds
    >>> bool(low[0] <= 1 <= high[0])
    True
    """
    fields = np.empty((FORM, len(boxes)))
    for face in (False, True):
        chosen = touches_face(boxes) == face
        if chosen.any():
            fields[:, chosen] = _enclose_alike(horizon, boxes[chosen], face)
    return Form(*fields)


def _enclose_alike(horizon: int, boxes: Boxes, face: bool) -> NDArray[np.float64]:
    batches = -(-len(boxes) // WIDTH)
    entries = batches * BOX + _RATES
    states = entries + horizon * (horizon + 3) * ENTRY
    doubles = (states + horizon**2 * (horizon + 1) // 2 * FACE_STATE) * WIDTH
    spare = np.empty(doubles + 8)
    memory = spare[-spare.ctypes.data % 64 // 8 :]  # a vector across two cache lines is slower
    cells = memory[: batches * BOX * WIDTH].reshape(batches, BOX, WIDTH)
    cells[:] = np.resize(boxes, (batches, WIDTH, BOX)).transpose(0, 2, 1)
    _run(memory, horizon, batches, entries, states, face)
    return cells[:, :FORM].transpose(1, 0, 2).reshape(FORM, -1)[:, : len(boxes)]


@compiled
def _run(memory: Any, horizon: int, batches: int, entries: int, states: int, face: bool) -> None:
    rates, stride = entries - _RATES, FACE_STATE if face else STATE
    # Each number of pulls has an entry for each count of successes, then three rescaled ones:
    # no success on either arm, no failure on either arm, and the start.
    line = (horizon + 3) * ENTRY
    for box in range(0, batches * BOX, BOX):
        for n in range(horizon):
            fill_rates(memory, rates, box, float(n))
            for k in range(n + 4):
                scale = max(k - n, 0)
                i = k if scale == 0 else n if scale == 2 else 0
                entry = entries + n * line + k * ENTRY
                flags = scale & 1 > 0, scale & 2 > 0
                fill_entry(memory, entry, rates, box, float(n), float(i), flags[0], flags[1])
        # A state has i successes in n right pulls, and s in m left ones.
        for layer in range(horizon - 1, -1, -1):
            last = layer == horizon - 1
            for n in range(layer + 1):
                m = layer - n
                for i in range(n + 1):
                    for s in range(m + 1):
                        scale = (i + s == 0) + 2 * (i + s == layer)
                        state = states + ((n * (n + 1) // 2 + i) * horizon + s) * stride
                        right_lost = state + (n + 1) * horizon * stride
                        step = (
                            state,
                            entries + n * line + (n + scale if scale else i) * ENTRY,
                            entries + m * line + (m + scale if scale else s) * ENTRY,
                            right_lost + horizon * stride,
                            right_lost,
                            state + stride,
                            last,
                            scale > 0,
                        )
                        if layer == 0 and face:
                            finish_at_face(memory, box, *step)
                        elif layer == 0:
                            finish(memory, box, *step)
                        elif face:
                            no_worse = i >= s and n - i <= m - s
                            no_better = i <= s and n - i >= m - s
                            update_at_face(memory, box, no_worse, no_better, *step)
                        else:
                            update(memory, *step)
