"""The box prover on one core, beside the same enclosures in python-flint.

Usage: python benchmarks/prove.py [N ...]
"""

import math
import sys

from timing import best_of, report

from numeric.berry.boxes.kernel import enclose
from numeric.berry.boxes.prover import Proof, prove
from verify.certificates.ball_replay import enclosure
from verify.certificates.proofs import replay_proof
from verify.certificates.tiling import tiles


def measure(horizon: int) -> list[object]:
    proving = best_of(1, lambda: prove(horizon, workers=1))
    proof: Proof = proving.result
    replaying = best_of(1, lambda: replay_proof(proof, balls=False, workers=1))
    sample = tiles(proof.tree)[:: max(proof.boxes // 8, 1)][:8]
    compiled = best_of(3, lambda: enclose(horizon, sample.repeat(32, axis=0))).cpu / 32
    balls = best_of(1, lambda: [enclosure(horizon, box) for box in sample.tolist()]).cpu
    per_state = 1e9 * replaying.cpu / proof.boxes / math.comb(horizon + 3, 4)
    return [horizon, proof.boxes, proving.cpu, replaying.cpu, per_state, round(balls / compiled)]


if __name__ == "__main__":
    prove(2)  # loads the kernel
    headings = ["N", "boxes", "prove, s", "replay, s", "ns a state", "times as fast as flint"]
    report(headings, map(measure, map(int, sys.argv[1:] or [10, 14, 18, 20])))
