"""Berry's conjecture for all real beta parameters, one horizon at a time. See docs/box-proof.md."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING

from verify.catalog import BERRY
from verify.catalog.berry import records
from verify.checks import Answer, for_all
from verify.claims import SEED, claim
from verify.definition import posterior_mean, worth_of_each_arm
from verify.outcomes import (
    Evidence,
    Finding,
    Outcome,
    Plot,
    Series,
    cross_checked,
    fails,
    holds,
    undecided,
)

if TYPE_CHECKING:
    from numeric.berry.boxes.kernel import Boxes
    from numeric.berry.boxes.prover import Proof

PLACE = BERRY.at("Section 2.3, the conjecture")
FORMULA = r"N_R \le N_L,\; E\rho \ge E\lambda \;\Rightarrow\; \Delta_N \ge 0"
GIVEN = ["Both priors are beta distributions, with any positive real parameters."]
RECURSION = ["berry.one-pull", "berry.recursion", "berry.beta-priors"]
TOO_STRONG = Fraction(102, 100)


def stored_proof(horizon: int) -> "Proof":
    from verify.certificates.proofs import InvalidProofError, load_proof

    proof = load_proof(records.stored("proofs") / f"berry-{horizon:02}.json")
    if proof.goal.horizon != horizon:
        raise InvalidProofError(f"the certificate named for N = {horizon} is of another horizon")
    return proof


@claim(
    "berry.conjecture-proved",
    PLACE,
    formula=FORMULA,
    given=GIVEN,
    uses=[*RECURSION, "berry.theorem-2", "berry.theorem-3-beta"],
    controls={
        "the negated claim, Δ_10 ≤ 0": {"afresh": [10], "sign": -1},
        "Δ_10 ≥ 1.02·Δ_2": {"afresh": [10], "ratio": TOO_STRONG},
    },
    full={"stored": range(11, 21)},
    note="The paper reaches N ≤ ⌊r/r′⌋ + 1, which for a mean below 1/2 is N = 1. "
    "The conjecture stays open for horizons in general.",
    tags=["new"],
)
def conjecture_proved(
    afresh: Sequence[int] = range(1, 11),
    stored: Sequence[int] = (),
    ratio: Fraction = Fraction(0),
    sign: int = 1,
) -> Outcome:
    """At each horizon N in the range shown, Berry's conjecture holds for all real beta parameters:
    if N_R ≤ N_L and Eρ ≥ Eλ then Δ_N ≥ 0."""
    from numeric.berry.boxes.prover import Counterexample, Goal, Stall, prove
    from verify.certificates.proofs import replay_proof

    method = "bisection of the parameter cube in affine arithmetic"
    proofs = []
    for horizon in (*afresh, *stored):
        goal = Goal(horizon, ratio, sign)
        proof = stored_proof(horizon) if horizon in stored else prove(goal, workers=1)
        if isinstance(proof, Counterexample):
            delta, second = (_delta(n, str(proof.right), str(proof.left)) for n in (horizon, 2))
            if sign * delta >= ratio * second:
                raise ArithmeticError(f"the definition of W does not confirm that {proof}")
            return fails(
                Evidence.CERTIFIED, method=method, witness={"N": horizon, **proof.as_json()}
            )
        if isinstance(proof, Stall):
            return undecided(f"at N = {horizon} {proof}", method=method)
        replay = replay_proof(proof, balls=False, workers=1)
        if not replay.valid:
            return undecided(f"the proof for N = {horizon} fails: {replay.fault}", method=method)
        proofs.append(proof)

    sizes = {proof.goal.horizon: proof.boxes for proof in proofs if proof.boxes}
    growth = Series.of("boxes", sizes, sizes.values(), "points")
    proved = holds(
        Evidence.PROOF,
        method=method,
        scope=f"all real beta parameters, N ≤ {max(sizes)}",
        cases=sum(sizes.values()),
        trusts=("IEEE 754 doubles as numba compiles them", "the derivation in docs/box-proof.md"),
        steps=(
            "For N = 1, Δ is Eρ − Eλ.",
            "With equal means p, put x = 1/(1 + N_R) and xz = 1/(1 + N_L): (p, x, z) fills a cube.",
            "On each box below z = 1, recursion (12) gives Δ_N/(xp(1 − p)) > 0.",
            "On each box at z = 1, its difference quotient in z gives Δ_N/Δ_2 > 0. Theorem 2 "
            "supplies signs on that face, where the priors are equal.",
            f"N ≤ {max(afresh)} is proved afresh"
            + (f", and the certificates up to N = {max(stored)} are replayed." if stored else "."),
            "The boxes tile the cube, and Theorem 3 extends the result to Eρ ≥ Eλ.",
        ),
        figures={"largest horizon": max(sizes), "boxes": sum(sizes.values())},
        plots=[
            Plot(
                title="Size of the proof",
                x_label="N",
                y_label="boxes",
                series=(growth,),
                log_y=True,
            )
        ],
    )
    return cross_checked(proved, _enclosures_hold_exact_values(proofs[1 : len(afresh)]))


def _delta(horizon: int, right: str, left: str) -> Fraction:
    first, second = worth_of_each_arm(horizon, posterior_mean(right), posterior_mean(left))
    return first - second


def _enclosures_hold_exact_values(proofs: Sequence["Proof"]) -> Outcome:
    from numeric.berry.boxes.kernel import enclose
    from numeric.berry.boxes.prover import priors_at
    from verify.certificates.tiling import tiles

    def cases() -> Iterator[dict[str, object]]:
        draw = random.Random(SEED)
        for proof in proofs:
            boxes = tiles(proof.tree)
            for box in boxes[[draw.randrange(len(boxes)), draw.randrange(len(boxes)), -1]]:
                yield {"horizon": proof.goal.horizon, "box": box}

    def inside(horizon: int, box: "Boxes") -> Answer:
        p, x, z = map(Fraction, box.mean(axis=1))
        scale = x * p * (1 - p) * (1 - z if box[2, 1] == 1 else 1)
        low, high = (Fraction(end[0]) for end in enclose(horizon, box[None]).bounds)
        return low <= _delta(horizon, *map(str, priors_at(p, x, z))) / scale <= high

    method = "exact values of the definition of W"
    return for_all(cases(), inside, method=method, scope="the centres of three boxes a horizon")


def without_a_box(tree: str) -> str:
    return tree.replace("..", ".", 1)


def with_a_box_enlarged(tree: str) -> str:
    """Two halves become the box that they were cut from."""
    return re.sub(r"[pxz]\.\.", ".", tree, count=1)


@claim(
    "berry.proof-certificates",
    PLACE,
    controls={
        "a box removed": {"damage": without_a_box},
        "a box enlarged": {"damage": with_a_box_enlarged},
    },
    full={"largest": 20},
    tags=["new"],
)
def proof_certificates(largest: int = 10, damage: Callable[[str], str] = str) -> Outcome:
    """In each stored certificate the boxes tile the parameter cube, and the enclosure of the
    rescaled Δ_N is positive on every box."""
    from verify.certificates.proofs import replay_proof

    def valid(N: int) -> Answer:
        proof = stored_proof(N)
        replay = replay_proof(replace(proof, tree=damage(proof.tree)), balls=False, workers=1)
        return replay.valid, {"fault": replay.fault}

    return for_all(
        ({"N": horizon} for horizon in range(largest, 0, -1)),
        valid,
        method="exact tiling, then affine arithmetic on every box",
        scope=f"the certificates for N ≤ {largest}",
    )


@claim(
    "berry.proof-replayed-in-balls",
    PLACE,
    uses=[*RECURSION, "berry.theorem-2"],
    controls={"Δ_N ≥ 2·Δ_2": {"ratio": Fraction(2)}},
    full={"largest": 20},
    tags=["new"],
)
def proof_replayed_in_balls(largest: int = 5, ratio: Fraction = Fraction(0)) -> Outcome:
    """Ball arithmetic that shares no code with the prover confirms Δ_N > 0 inside the boxes of the
    stored certificates."""
    from verify.certificates.ball_replay import sign_on
    from verify.certificates.proofs import FULL_BALL_REPLAY, SAMPLE, ball_sample
    from verify.certificates.tiling import describe_box, tiles

    method, count = "first-order models in python-flint", 0
    for horizon in range(largest, 1, -1):
        for box in ball_sample(horizon, tiles(stored_proof(horizon).tree)):
            sign = sign_on(horizon, box.tolist(), ratio)
            if sign is None:
                return undecided(f"at N = {horizon} the sign is open for {describe_box(box)}")
            if sign < 0:
                witness = {"N": horizon, "box": describe_box(box)}
                return fails(Evidence.CERTIFIED, method=method, witness=witness)
            count += 1
    scope = f"every box for N ≤ {min(largest, FULL_BALL_REPLAY)}"
    if largest > FULL_BALL_REPLAY:
        scope += f", and {SAMPLE} boxes (seed {SEED}) for each other N ≤ {largest}"
    return holds(Evidence.CERTIFIED, method=method, scope=scope, cases=count)


@claim(
    "berry.conjecture-proved-exactly",
    PLACE,
    formula=FORMULA,
    given=GIVEN,
    uses=[*RECURSION, "berry.inequality-14", "berry.swapped-arms", "berry.theorem-3-beta"],
    controls={"Δ_4 ≥ 1.02·Δ_2": {"ratio": TOO_STRONG}},
    note="A second proof, with no floating point and no code in common with the bisection.",
    tags=["new"],
)
def conjecture_proved_exactly(ratio: Fraction = Fraction(0)) -> Iterator[Finding]:
    """For N ≤ 4, Berry's conjecture holds for all real beta parameters: if N_R ≤ N_L and Eρ ≥ Eλ
    then Δ_N ≥ 0."""
    from symbolic.berry.sign_cases import prove_by_sign_cases
    from symbolic.verdicts import Proved

    for horizon, factor in ((2, Fraction(0)), (3, Fraction(0)), (4, ratio)):
        verdict = prove_by_sign_cases(horizon, factor)
        if isinstance(verdict, Proved):
            yield replace(verdict, scope="all real beta parameters, N ≤ 4")
        else:
            yield from (verdict, _search(horizon, factor))


def _search(horizon: int, ratio: Fraction) -> Outcome:
    """A negative coefficient refutes nothing, so look for priors that do."""

    def above(right: str, left: str) -> Answer:
        delta, second = _delta(horizon, right, left), _delta(2, right, left)
        return delta >= ratio * second, {"N": horizon, "delta": delta, "delta_2": second}

    sizes = [Fraction(10) ** power for power in range(-2, 3)]
    priors = (
        {"right": f"{a},{odds * a}", "left": f"{b},{odds * b}"}
        for odds, a, b in product((1, 3), sizes, sizes)
        if a < b
    )
    return for_all(priors, above, scope="a few priors with equal means")
