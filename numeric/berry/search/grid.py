"""The grid search: each case on its own, to many digits."""

from typing import Any

import numpy as np

from numeric.berry.priors import Prior
from numeric.berry.search.balls import Balls
from numeric.berry.search.cases import Case, examine, meets
from numeric.berry.search.conjectures import Conjecture
from numeric.berry.search.domains import Grid
from numeric.berry.search.tally import Tally


def search_row(conjecture: Conjecture, grid: Grid, digits: int, shard: list[int]) -> dict[str, Any]:
    """Tally one horizon and one right prior, against every left prior."""
    horizon, index = shard
    priors = [Prior(mean * n, (1 - mean) * n) for mean in grid.means for n in grid.observations]
    right = priors[index]
    cases = [
        Case.of(horizon, right, left) for left in priors if meets(conjecture, horizon, right, left)
    ]
    margins = [examine(conjecture, case, digits).margin for case in cases]
    tally = Tally(horizon)
    signs = np.array([margin.sign for margin in margins], np.int64)
    tally.add(np.full(len(cases), horizon), signs, Balls.around(margins), cases.__getitem__)
    return tally.as_json()
