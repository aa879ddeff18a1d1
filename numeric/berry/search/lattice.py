"""The lattice search: every integer beta prior and horizon with a given sum, from one pass."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from numeric.berry.search import ties
from numeric.berry.search.balls import OPEN, Array, Balls, BetaArms
from numeric.berry.search.cases import Case
from numeric.berry.search.conjectures import Conjecture
from numeric.berry.search.scan import radii, scan
from numeric.berry.search.tally import Tally
from numeric.berry.search.terms import Term

# Beyond this many open cases in one pass, the rest stay undecided.
MOST_OPEN = 2_000_000


def search_pass(conjecture: Conjecture, horizon: int) -> dict[str, Any]:
    """Tally the cases with r + r' + l + l' + N = horizon + 4."""
    with np.errstate(all="ignore"):
        search = _Search(conjecture, horizon)
        passed = scan(conjecture, horizon, horizon, search.screen)
        search.tally.counts[:, 0] += passed
        search.settle_the_open()
    return search.tally.as_json()


class _Search:
    def __init__(self, conjecture: Conjecture, horizon: int) -> None:
        self.conjecture, self.horizon = conjecture, horizon
        self.tally = Tally(horizon)
        self.radii = radii(horizon)
        self.table = _Table(horizon)
        self.open: list[Array] = []
        self.room = MOST_OPEN
        if conjecture.looks_back:
            self.previous = _Previous(conjecture, horizon)

    def horizons(self, states: Array) -> Array:
        horizons: Array = self.horizon + 4 - states.sum(axis=0)
        return horizons

    def enclose(self, term: Term, horizons: Array, states: Array, **deltas: Balls) -> Balls:
        right, left = (
            _Arms(self.table, r * self.table.side + s) for r, s in (states[:2], states[2:])
        )
        scope = SimpleNamespace(N=horizons, right=right, left=left, **deltas)
        values: Balls = term.evaluate(scope, Balls.of)
        return values.spread_to(horizons.shape)

    @np.errstate(all="ignore")  # the kernel calls this from a thread of its own
    def screen(self, states: Array, computed: Array) -> None:
        horizons = self.horizons(states)
        for hypothesis in self.conjecture.other_hypotheses:
            term = hypothesis.difference
            signs = self.enclose(term, horizons, states).signs
            if (tied := signs == OPEN).any():
                values = ties.exact_values(term, horizons[tied], states[:, tied])
                signs[tied] = ties.exact_signs(values)
            kept = np.flatnonzero(np.isin(signs, [*hypothesis.signs]))
            horizons, states, computed = horizons[kept], states[:, kept], computed[kept]

        deltas = {"delta": Balls(computed, self.radii[horizons])}
        if self.conjecture.looks_back:
            previous = self.previous.at(states, horizons)
            deltas["previous_delta"] = Balls(previous, self.radii[horizons - 1])
        margins = self.enclose(self.conjecture.margin, horizons, states, **deltas)
        signs = margins.signs
        if (is_open := signs == OPEN).any():
            self.defer(states[:, is_open])
            kept = np.flatnonzero(~is_open)
            states, signs, margins = states[:, kept], signs[kept], margins[kept]
        self.count(states, signs, margins)

    def defer(self, states: Array) -> None:
        plain = ties.is_plain(self.horizons(states), states)
        self.settle(states[:, plain])
        hard = states[:, ~plain]
        self.open.append(hard[:, : self.room].copy())  # a view would keep all of `hard`
        self.give_up(hard[:, self.room :])
        self.room -= self.open[-1].shape[1]

    def settle_the_open(self) -> None:
        if self.room < MOST_OPEN:
            states = np.concatenate(self.open, axis=1)
            within = ties.affordable(self.horizons(states), states)
            self.settle(states[:, within])
            self.give_up(states[:, ~within])

    def settle(self, states: Array) -> None:
        if not states.size:
            return
        horizons = self.horizons(states)
        deltas = {"delta": ties.exact_deltas(horizons, states)}
        if self.conjecture.looks_back:
            deltas["previous_delta"] = ties.exact_deltas(horizons - 1, states)
        margins = ties.exact_values(self.conjecture.margin, horizons, states, **deltas)
        signs = ties.exact_signs(margins)
        rounded = np.zeros(len(signs))
        rounded[signs != 0] = Balls.of(margins[signs != 0]).mid
        self.count(states, signs, Balls.of(rounded))

    def give_up(self, states: Array) -> None:
        count = states.shape[1]
        self.count(states, np.full(count, OPEN), Balls.of(np.zeros(count)))

    def count(self, states: Array, signs: Array, margins: Balls) -> None:
        horizons = self.horizons(states)

        def case(i: int) -> Case:
            r, r_prime, l, l_prime = states[:, i].tolist()
            return Case(int(horizons[i]), f"{r},{r_prime}", f"{l},{l_prime}")

        self.tally.add(horizons, signs, margins, case)


class _Table(dict[str, Balls]):
    """Each quantity of an arm, for all integer priors in a pass, computed when first asked for."""

    def __init__(self, horizon: int) -> None:
        self.side = horizon + 1

    def __missing__(self, quantity: str) -> Balls:
        parameters = np.divmod(np.arange(self.side**2), self.side)
        self[quantity] = getattr(BetaArms(*map(Balls.of, parameters)), quantity)
        return self[quantity]


@dataclass
class _Arms:
    table: _Table
    places: Array

    def __getattr__(self, quantity: str) -> Balls:
        return self.table[quantity][self.places]


class _Previous:
    """Δ_{N−1} for the states of a pass, from the pass that is one pull shorter."""

    def __init__(self, conjecture: Conjecture, horizon: int) -> None:
        self.places = (horizon + 2) ** np.arange(4)
        keys, deltas = [np.zeros(1, np.int64)], [np.zeros(1)]  # key 0 holds Δ_0

        def take(states: Array, computed: Array) -> None:
            keys.append(self.places @ states)
            deltas.append(computed)

        if horizon > 1:
            scan(conjecture, horizon, horizon - 1, take)
        unsorted = np.concatenate(keys)
        order = np.argsort(unsorted)
        self.keys, self.deltas = unsorted[order], np.concatenate(deltas)[order]

    def at(self, states: Array, horizons: Array) -> Array:
        return self.deltas[np.searchsorted(self.keys, self.places @ states * (horizons > 1))]
