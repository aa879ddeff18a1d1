"""The linear algebra of sections 4.1 and A.2, on seeded rational matrices with known spectra."""

import random
from collections.abc import Iterator
from typing import Any

from flint import fmpq, fmpq_mat

from verify.catalog import COMPOUND
from verify.checks import Answer, for_all
from verify.claims import SEED, claim
from verify.outcomes import Outcome


def _matrix(generator: random.Random, rows: int, columns: int) -> Any:
    return fmpq_mat(rows, columns, [generator.randint(-3, 3) for _ in range(rows * columns)])


def _diagonal(entries: list[Any], rows: int | None = None) -> Any:
    size = len(entries)
    cells = [entries[j] if i == j else 0 for i in range(rows or size) for j in range(size)]
    return fmpq_mat(rows or size, size, cells)


def _rotation(generator: random.Random, size: int) -> Any:
    """Cayley's transform of a skew matrix, which is orthogonal and rational."""
    entries, unit = _matrix(generator, size, size), _diagonal([1] * size)
    skew = entries - entries.transpose()
    return (unit - skew) * (unit + skew).inv()


def _frame(generator: random.Random, m: int, rank: int) -> Any:
    """Orthonormal columns."""
    return _rotation(generator, m) * _diagonal([1] * rank, rows=m)


def _is_nonnegative_definite(symmetric: Any) -> bool:
    """All roots are real, so none is negative exactly if det(x + A) has no negative coefficient."""
    return bool(min((-symmetric).charpoly().coeffs()) >= 0)


def _cases(count: int) -> Iterator[dict[str, int]]:
    for seed in range(SEED, SEED + count):
        m = 2 + seed % 3
        yield {"seed": seed, "m": m, "rank": 1 + seed // 3 % m}


@claim(
    "compound.averaged-eigenvalues",
    COMPOUND.at("section 4.1"),
    given=["the matrices are non-negative definite, with one range"],
    controls={"matrices with different ranges": {"one_range": False}},
    full={"count": 3000},
)
def averaged_eigenvalues(one_range: bool = True, count: int = 200) -> Outcome:
    """The positive eigenvalues of a weighted average of covariances lie between the least and the
    greatest positive eigenvalue among them."""

    def between(seed: int, m: int, rank: int) -> Answer:
        generator = random.Random(seed)
        shared, weights = _frame(generator, m, rank), [generator.randint(1, 9) for _ in range(3)]
        mean, values = fmpq_mat(m, m), []
        for weight in weights:
            frame = (shared if one_range else _frame(generator, m, rank)) * _rotation(
                generator, rank
            )
            values += [generator.randint(1, 9) for _ in range(rank)]
            mean += (
                frame * _diagonal(values[-rank:]) * frame.transpose() * fmpq(weight, sum(weights))
            )
        above, below = mean * mean - mean * min(values), _diagonal([max(values)] * m) - mean
        truth = _is_nonnegative_definite(above) and _is_nonnegative_definite(below)
        return truth, {"eigenvalues": values, "average": mean.tolist()}

    return for_all(_cases(count), between, scope=f"{count} seeded triples of matrices, m ≤ 4")


@claim(
    "compound.lemma-a1-whitening",
    COMPOUND.at("Lemma A1"),
    formula=r"\|M(w - v)\|^2 = (w - v)'\,\Sigma^{+}(w - v) \le \|w - v\|^2/\eta",
    given=["MΣM′ = I", "w − v lies in the range of Σ", "η is the least positive eigenvalue of Σ"],
    controls={"a difference outside the range": {"in_range": False}},
    full={"count": 3000},
)
def whitening(in_range: bool = True, count: int = 200) -> Outcome:
    """The length of M(w − v) is the same for every M that whitens Σ, and at most ‖w − v‖/√η."""

    def same_length(seed: int, m: int, rank: int) -> Answer:
        generator = random.Random(seed)
        frame, roots = _frame(generator, m, rank), [generator.randint(1, 5) for _ in range(rank)]
        plain = _diagonal([fmpq(1, root) for root in roots]) * frame.transpose()
        # Every whitening is a rotation of the plain one, plus anything that vanishes on the range.
        off_range = _diagonal([1] * m) - frame * frame.transpose()
        other = _rotation(generator, rank) * plain + _matrix(generator, rank, m) * off_range
        factor = other * frame * _diagonal(roots)
        if factor * factor.transpose() != _diagonal([1] * rank):
            raise ArithmeticError("the matrix does not whiten Σ")
        gap = frame * _matrix(generator, rank, 1) if in_range else _matrix(generator, m, 1)
        first, second, whole = ((v.transpose() * v)[0, 0] for v in (plain * gap, other * gap, gap))
        return bool(first == second <= whole / min(roots) ** 2), {"d²": [first, second]}

    return for_all(_cases(count), same_length, scope=f"{count} seeded covariances, m ≤ 4")
