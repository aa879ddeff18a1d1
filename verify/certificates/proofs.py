"""Certificates of Berry's conjecture for all real beta parameters at one horizon."""

import base64
import bz2
import json
import random
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from numeric.berry.boxes.kernel import Boxes, enclose, touches_face
from numeric.berry.boxes.prover import MAX_HORIZON, Goal, Proof
from numeric.files import replacing
from numeric.shards import Progress, run_shards
from verify.certificates import ball_replay
from verify.certificates.replay import Replay, rejected
from verify.certificates.tiling import TilingError, describe_box, tiles
from verify.claims import SEED
from verify.outcomes import Record, describe_error

MAX_BOXES = 10_000_000
# python-flint replays every box up to this horizon, and a sample of this size beyond it.
FULL_BALL_REPLAY = 8
SAMPLE = 16

_KERNEL_SHARD = 1024
_BALL_SHARD = 32
# How many times slower python-flint is on a box. It only orders the work and scales the progress.
_BALL_COST = 3000


class Certificate(Record):
    format: Literal["banditproof-proof"]
    version: Literal[1]
    N: int = Field(strict=True, ge=1, le=MAX_HORIZON)
    boxes: int = Field(strict=True, ge=0, le=MAX_BOXES)
    tree: str


class InvalidProofError(ValueError):
    """The message says what is wrong with the certificate."""


def statement(horizon: int) -> str:
    return f"Berry's conjecture holds at N = {horizon} for all real beta parameters."


def save_proof(proof: Proof, path: Path | str) -> None:
    """Write the certificate. Equal proofs give equal files."""
    if proof.goal != Goal(proof.goal.horizon):
        raise ValueError("a certificate states Berry's conjecture, and no other goal")
    certificate = Certificate(
        format="banditproof-proof",
        version=1,
        N=proof.goal.horizon,
        boxes=proof.boxes,
        tree=base64.b64encode(bz2.compress(proof.tree.encode())).decode(),
    )
    with replacing(Path(path)) as draft:
        draft.write_text(certificate.model_dump_json(indent=2) + "\n", encoding="ascii")


def load_proof(path: Path | str) -> Proof:
    """Read a certificate without checking its boxes, or raise `InvalidProofError`."""
    try:
        certificate = Certificate.model_validate(json.loads(Path(path).read_bytes()))
    except ValueError as error:
        raise InvalidProofError(describe_error(error)) from None
    unpacker = bz2.BZ2Decompressor()
    try:
        packed = base64.b64decode(certificate.tree, validate=True)
        tree = unpacker.decompress(packed, 2 * MAX_BOXES).decode("ascii")
    except (ValueError, OSError) as error:
        raise InvalidProofError(f"the tree cannot be unpacked: {error}") from None
    if not unpacker.eof or unpacker.unused_data:
        raise InvalidProofError("the tree cannot be unpacked: it is cut short or too long")
    proof = Proof(Goal(certificate.N), tree)
    if proof.boxes != certificate.boxes:
        raise InvalidProofError(f"it counts {certificate.boxes:,} boxes, and holds {proof.boxes:,}")
    return proof


def check_proof(
    path: Path | str, *, workers: int | None = None, progress: Progress | None = None
) -> Replay:
    """Check the tiling exactly, every box in affine arithmetic, and all or some in python-flint."""
    try:
        return replay_proof(load_proof(path), workers=workers, progress=progress)
    except InvalidProofError as error:
        return rejected(str(error))


def replay_proof(
    proof: Proof,
    *,
    balls: bool = True,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Replay:
    """`check_proof` for a proof in memory. Without `balls` it leaves out python-flint."""
    horizon = proof.goal.horizon
    if proof == Proof(Goal(1), ""):
        direct = "no box is needed, since Δ_1 is the difference of the means"
        return Replay(valid=True, unit="boxes", statement=statement(1), checked=(direct,))
    try:
        boxes = tiles(proof.tree)
        again = ball_sample(horizon, boxes) if balls else boxes[:0]
        shards = [(True, part) for part in _parts(again, _BALL_SHARD if again is boxes else 1)]
        shards += [(False, part) for part in _parts(boxes, _KERNEL_SHARD)]
        costs = [len(part) * (_BALL_COST if slow else 1) for slow, part in shards]
        work = partial(_replay, horizon)
        run_shards(work, shards, costs=costs, workers=workers, progress=progress)
    except (TilingError, InvalidProofError) as error:
        return rejected(str(error))
    checked = [
        "the boxes tile the cube, in exact integers",
        "every box, with the prover's affine arithmetic",
    ]
    if balls:
        which = f"a sample of {len(again)} boxes (seed {SEED})"
        checked.append(f"{'every box' if again is boxes else which} again, in python-flint")
    return Replay(
        valid=True,
        replayed=len(boxes),
        total=len(boxes),
        unit="boxes",
        statement=statement(horizon),
        checked=tuple(checked),
        not_replayed=(
            "recursion (12) and Theorems 2 and 3, on which the proof rests; "
            "`banditproof verify berry.conjecture-proved` checks them",
        ),
    )


def ball_sample(horizon: int, boxes: Boxes) -> Boxes:
    """The boxes for python-flint: all, or as many at the face z = 1 as below it."""
    if horizon <= FULL_BALL_REPLAY:
        return boxes
    draw, face = random.Random(SEED), touches_face(boxes)
    kinds = np.flatnonzero(face).tolist(), np.flatnonzero(~face).tolist()
    return boxes[[k for kind in kinds for k in draw.sample(kind, min(len(kind), SAMPLE // 2))]]


def _parts(boxes: Boxes, size: int) -> list[Boxes]:
    return [boxes[start : start + size] for start in range(0, len(boxes), size)]


def _replay(horizon: int, shard: tuple[bool, Boxes]) -> None:
    with_balls, boxes = shard
    if with_balls:
        holds = [ball_replay.sign_on(horizon, box) == 1 for box in boxes.tolist()]
    else:
        holds = (enclose(horizon, boxes).bounds[0] > 0).tolist()
    if not all(holds):
        arithmetic = "python-flint" if with_balls else "affine arithmetic"
        box = describe_box(boxes[holds.index(False)])
        raise InvalidProofError(f"{arithmetic} does not confirm the box {box}")
