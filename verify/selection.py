"""From ids, globs and users' files to the claims that a run must check."""

import difflib
import fnmatch
import graphlib
import re
import runpy
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType

from numeric.errors import InputError
from verify.catalog import PAPERS, built_in_claims, claims_in
from verify.claims import Claim


def select(targets: Sequence[str] = ()) -> dict[str, Claim]:
    """The claims that the targets name, with what they rest on and their corrections.

    A target is an id, a glob or a Python file; none means the whole catalog. With a file, ids and
    globs choose among its claims and the built-in ones.
    """
    files = [target for target in targets if is_file_target(target)]
    patterns = [target for target in targets if not is_file_target(target)]
    own = _by_id(claim for file in files for claim in _claims_of_file(Path(file)))
    if not targets:
        patterns = ["*"]

    wanted = [*patterns, *(id for claim in own.values() for id in _needs(claim))]
    papers = [p for p in PAPERS if any(_may_name(p.key, id) for id in wanted if id not in own)]
    known = _by_id([*own.values(), *built_in_claims(papers)])

    pending = [id for pattern in patterns for id in _matching(pattern, known)] or list(own)
    chosen: set[str] = set()
    while pending:
        id = pending.pop()
        chosen.add(id)
        for needed in set(_needs(known[id])) - chosen:
            if needed not in known:
                raise InputError(f"{id} refers to {needed}, and there is no such claim")
            pending.append(needed)
    claims = {id: claim for id, claim in known.items() if id in chosen}
    dependency_order(claims)
    return claims


def is_file_target(target: str) -> bool:
    return target.lower().endswith(".py")


def dependency_order(claims: dict[str, Claim]) -> list[str]:
    """Ids, each after all that it rests on."""
    graph = {id: claim.statement.uses for id, claim in claims.items()}
    try:
        return list(graphlib.TopologicalSorter(graph).static_order())
    except graphlib.CycleError as error:
        raise InputError(f"claims rest on each other: {' -> '.join(error.args[1])}") from None


def run_file(path: Path) -> ModuleType:
    """Run a Python file that the user named, and report a failure by its line."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    module = ModuleType(path.stem)
    try:
        vars(module).update(runpy.run_path(str(path)))
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise InputError(f"{where}: {type(error).__name__}: {error}") from None
    return module


def _claims_of_file(path: Path) -> list[Claim]:
    claims = list(claims_in(run_file(path)))
    if not claims:
        raise InputError(f"{path} defines no claim: decorate a function with @claim")
    return claims


def _needs(claim: Claim) -> tuple[str, ...]:
    erratum = claim.statement.erratum
    return (*claim.statement.uses, *([erratum.correction] if erratum else []))


def _may_name(paper_key: str, pattern: str) -> bool:
    """Whether the pattern can match an id of this paper, which is then worth importing."""
    literal = re.split(r"[*?\[]", pattern)[0]
    return literal.startswith(f"{paper_key}.") or f"{paper_key}.".startswith(literal)


def _matching(pattern: str, known: dict[str, Claim]) -> list[str]:
    if ids := fnmatch.filter(known, pattern) or fnmatch.filter(known, f"{pattern}.*"):
        return ids
    near = difflib.get_close_matches(pattern, known, n=1)
    hint = f"did you mean {near[0]}?" if near else "`banditproof list` shows the ids"
    raise InputError(f"no claim matches {pattern!r}; {hint}")


def _by_id(claims: Iterable[Claim]) -> dict[str, Claim]:
    found: dict[str, Claim] = {}
    for claim in claims:
        if found.setdefault(claim.id, claim) is not claim:
            raise InputError(f"two claims have the id {claim.id}")
    return found
