"""Every command and the function behind it, on a small input and on one ten times the size.

Usage: python benchmarks/commands.py [WORD ...], for only the jobs whose names hold a word.
A cold command starts with an empty compiler cache. A function is timed after a first call.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

from timing import best_of, report

from numeric.berry.boxes.prover import prove
from numeric.berry.engine import solve, solve_each
from numeric.berry.policy import optimal_policy
from numeric.berry.priors import Prior
from numeric.berry.search import BERRY, Lattice, read_spec, sweep
from numeric.compound import assess, read_problem
from numeric.strategic import precise
from numeric.strategic.logs import read_log
from numeric.strategic.rates import rate
from numeric.strategic.rewards import opposite_coins
from numeric.strategic.significance import OrderTest
from numeric.strategic.simulation import simulate
from numeric.strategic.strategies import Tracking
from verify.api import audit, audit_here, compare, read_audit, render
from verify.certificates.replay import check_certificate
from verify.selection import select

ARMS, COINS, ATOMS = (Prior(1, 1), Prior(2, 3)), opposite_coins("0.6"), "1/5:1,1/2:1,2/3:1"
ON_ATOMS = Prior(1, 1, ATOMS), Prior(2, 3, ATOMS)
CLAIMS = """
import sympy as sp
from verify.api import claim, prove_holds
x = sp.Symbol("x", real=True)
for k in range(1, {n} + 1):
    claim(f"square-{{k}}", controls=[{{"k": k - 1}}])(
        lambda k=k, true=k: prove_holds(x**2 + k**2 >= 2 * true * x)
    )
"""


class Job(NamedTuple):
    """`{n}` in the command is the size, and `{out}` a fresh name."""

    name: str
    sizes: tuple[int, int]
    command: str
    function: Callable[[int], object] | None


def size_and_power(n: int) -> object:
    test = OrderTest(*COINS, n)
    return test.size, test.power


def swept(kind: str) -> Callable[[int], object]:
    return lambda n: sweep(BERRY, read_spec(Path(f"{kind}{n}.toml")))


def regret(n: int) -> object:
    named = read_problem("losses.csv", f"states{n}.csv")
    return assess(named.problem, named.states)


# fmt: off
JOBS = [
    Job("delta", (100, 1000), "delta -N {n} --left 2,3", lambda n: solve(n, *ARMS)),
    Job("delta, on atoms", (100, 1000), f"delta -N {{n}} --left 2,3 --measure {ATOMS}",
        lambda n: solve(n, *ON_ATOMS)),
    Job("delta --exact", (20, 200), "delta -N {n} --left 2,3 --exact",
        lambda n: solve(n, *ARMS, exact=True)),
    Job("delta --digits 50", (20, 200), "delta -N {n} --left 2,3 --digits 50",
        lambda n: solve(n, *ARMS, digits=50)),
    Job("delta -N 1..n", (20, 200), "delta -N 1..{n} --left 2,3",
        lambda n: [*solve_each(range(1, n + 1), *ARMS)]),
    Job("policy", (20, 200), "policy -N {n} --left 2,3 --rates 0.3,0.5",
        lambda n: optimal_policy(n, *ARMS).successes("0.3", "0.5")),
    Job("sweep --lattice", (30, 300), "sweep berry --lattice {n} --out {out}",
        lambda n: sweep(BERRY, Lattice(n))),
    Job("sweep, grid to N", (3, 30), "sweep berry --spec grid{n}.toml --out {out}", swept("grid")),
    Job("sweep, random beta", (20_000, 200_000), "sweep berry --spec beta{n}.toml --out {out}",
        swept("beta")),
    Job("sweep, random atoms", (5000, 50_000), "sweep berry --spec atoms{n}.toml --out {out}",
        swept("atoms")),
    Job("prove", (2, 20), "prove -N {n} --out {out}", prove),
    Job("check, a lattice", (30, 300), "check lattice{n}/sweep.json",
        lambda n: check_certificate(f"lattice{n}/sweep.json")),
    Job("check, a proof", (2, 20), "check proof{n}", lambda n: check_certificate(f"proof{n}")),
    Job("verify, own claims", (10, 100), "verify claims{n}.py",
        lambda n: audit([f"claims{n}.py"])),
    Job("list", (10, 100), "list claims{n}.py", lambda n: select([f"claims{n}.py"])),
    Job("show", (10, 100), "show claims{n}.py", lambda n: audit_here(f"claims{n}.py")),
    Job("report", (10, 100), "report audit{n} --out {out}.html",
        lambda n: render(read_audit(f"audit{n}/audit.json"), "html")),
    Job("report --compare", (10, 100), "report --compare audit10 audit{n}",
        lambda n: compare(*(read_audit(f"audit{k}/audit.json") for k in (10, n)))),
    Job("bandit cdf, digits", (50, 500), "bandit cdf --y=2 --alpha=-1 --digits {n}",
        lambda n: precise.cdf(2, -1, digits=n)),
    Job("bandit ppf, digits", (50, 500), "bandit ppf --q=0.01 --alpha=-1 --digits {n}",
        lambda n: precise.ppf("0.01", -1, digits=n)),
    Job("bandit critical, digits", (50, 500), "bandit critical --mu=0.2 --digits {n}",
        lambda n: precise.critical_value("0.2", "0.05", digits=n)),
    Job("bandit rate, digits", (20, 200), "bandit rate --x=0.5 --p=0.6 --digits {n}",
        lambda n: rate("0.5", *COINS, digits=n)),
    Job("bandit power", (100, 1000), "bandit power --p=0.6 -n {n}", size_and_power),
    Job("bandit test", (100, 1000), "bandit test log{n}.csv --p=0.6",
        lambda n: OrderTest(*COINS, n).decide(read_log(f"log{n}.csv"))),
    Job("bandit next", (100, 1000), "bandit next part{n}.csv --p=0.6 -n {n}", None),
    Job("bandit simulate", (10_000, 100_000), "bandit simulate --gamma=0.3 --p=0.6 -n {n}",
        lambda n: simulate(Tracking("0.3"), *COINS, n, 1000)),
    Job("bandit plot law", (100, 1000), "bandit plot law --p=0.6 -n {n} --out {out}.png", None),
    Job("regret", (10_000, 100_000), "regret --losses losses.csv --states states{n}.csv", regret),
]
# fmt: on
_NAMES = count()


def run(command: str, n: int, **environment: str) -> None:
    words = command.format(n=n, out=f"out{next(_NAMES)}").split()
    program = [sys.executable, "-m", "verify", *words]
    subprocess.run(program, check=True, capture_output=True, env=os.environ | environment)


def write_inputs() -> None:
    draw = Random(0)
    files = {"losses.csv": "0,3,5\n2,1,4\n4,2,0"}
    for n in 3, 30:
        priors = 'means = ["1/5", "1/2", 0.7]\nobservations = [0.5, 3, 10, 50]'
        files[f"grid{n}.toml"] = f'domain = "grid"\n{priors}\nhorizons = "1..{n}"'
    for n in 20_000, 200_000:
        files[f"beta{n}.toml"] = f'domain = "random-beta"\ncases = {n}\nhorizons = "3..12"'
    for n in 5000, 50_000:
        files[f"atoms{n}.toml"] = f'domain = "random-measures"\ncases = {n}\nhorizons = "3..8"'
    for n in 10_000, 100_000:
        files[f"states{n}.csv"] = "\n".join(draw.choices("123", k=n))
    for n in 100, 1000:
        play, rewards = OrderTest(*COINS, n).strategy.start(), draw.choices([1, -1], k=n)
        rows = ["arm,reward", *(f"{play.observe(reward)},{reward}" for reward in rewards)]
        files |= {f"log{n}.csv": "\n".join(rows), f"part{n}.csv": "\n".join(rows[:-1])}
        files[f"claims{n // 10}.py"] = CLAIMS.format(n=n // 10)
    for name, text in files.items():
        Path(name).write_text(text)


def measure(job: Job) -> list[object]:
    for n in job.sizes:  # a command that reads a result needs it to exist
        if "lattice{n}" in job.command:
            run("sweep berry --lattice {n} --out lattice{n}", n)
        if "proof{n}" in job.command:
            run("prove -N {n} --out proof{n}", n)
        if "audit{n}" in job.command:
            run("verify claims{n}.py --out audit{n}", n)
    small, large = job.sizes
    in_python: list[object] = ["", ""]
    if job.function:
        job.function(small)
        in_python = [best_of(1, partial(job.function, n)).wall for n in job.sizes]
    cold = best_of(1, partial(run, job.command, small, NUMBA_CACHE_DIR=f"cache{next(_NAMES)}"))
    warm = (best_of(1, partial(run, job.command, n)).wall for n in job.sizes)
    return [job.name, f"{small:,} and {large:,}", cold.wall, *warm, *in_python]


if __name__ == "__main__":
    chosen = [job for job in JOBS if any(word in job.name for word in sys.argv[1:] or [""])]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs()
        headings = "Cold, small", "Warm, small", "Warm, large", "Python, small", "Python, large"
        report(("Job", "Sizes", *headings), map(measure, chosen))
