"""The built-in claims: one package for each paper, one module for each topic."""

import importlib
import pkgutil
from collections.abc import Iterable, Iterator
from types import ModuleType

from verify.claims import Claim, Paper

BERRY = Paper(
    key="berry",
    title="Berry's conjecture",
    citation="On the Conjecture of Berry Regarding a Bernoulli Two-Armed Bandit. "
    "Mathematics 11(3):733, 2023.",
)
STRATEGIC = Paper(
    key="strategic",
    title="Chen, Feng and Zhang's limit theorems",
    citation="Z. Chen, S. Feng, G. Zhang. Strategy-Driven Limit Theorems Associated Bandit "
    "Problems. arXiv:2204.04442.",
)
COMPOUND = Paper(
    key="compound",
    title="Vardeman's compound decisions",
    citation="S. B. Vardeman. O(√N) Convergence in the Finite State Restricted Risk Component "
    "Sequence Compound Decision Problem. Ph.D. thesis, Michigan State University, 1975.",
)
PAPERS = (BERRY, STRATEGIC, COMPOUND)


def claims_in(module: ModuleType) -> Iterator[Claim]:
    """The claims that a module holds at its top level, alone or in a list or tuple."""
    for value in vars(module).values():
        candidates = value if isinstance(value, list | tuple) else [value]
        yield from (candidate for candidate in candidates if isinstance(candidate, Claim))


def built_in_claims(papers: Iterable[Paper] = PAPERS) -> Iterator[Claim]:
    """Import the papers' modules. A claim that one module imports from another comes twice."""
    for paper in papers:
        package = importlib.import_module(f"{__name__}.{paper.key}")
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            yield from claims_in(importlib.import_module(module.name))
