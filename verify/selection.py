"""From ids, globs and users' files to the claims that a run must check."""

import difflib
import fnmatch
import re
import sys
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType

from numeric.errors import InputError
from verify.catalog import PAPERS, built_in_claims, claims_in
from verify.claims import DECLARED, Claim, Paper, dependency_order
from verify.outcomes import describe_error


def select(targets: Sequence[str | Claim] = ()) -> dict[str, Claim]:
    """The claims that the targets name, with what they rest on and their corrections.

    A target is an id, a glob, a Python file or a claim; none means the whole catalog. A file gives
    all its claims, unless an id or glob picks some of them.
    """
    texts = [target for target in targets if isinstance(target, str)]
    patterns = [text for text in texts if not is_file_target(text)] if targets else ["*"]
    files = dict.fromkeys(Path(text) for text in texts if is_file_target(text))
    own = _by_id(
        *(target for target in targets if isinstance(target, Claim)),
        *(claim for file in files for claim in _claims_of_file(file)),
    )
    wanted = [*patterns, *(id for claim in own.values() for id in claim.statement.needs)]
    likely = [p for p in PAPERS if any(_may_name(p.key, id) for id in wanted if id not in own)]
    try:
        return _choose(patterns, own, _by_id(*own.values(), *_catalog(likely)))
    except InputError:
        # What is missing may be in another paper, or resemble an id there.
        return _choose(patterns, own, _by_id(*own.values(), *_catalog(PAPERS)))


def is_file_target(target: str) -> bool:
    return target.lower().endswith(".py")


def matching(pattern: str, ids: Iterable[str]) -> list[str]:
    """The ids that an id, a glob or a paper's key names.

    >>> matching("berry", ["berry.lemma-1", "berryman.lemma-1"])
    ['berry.lemma-1']
    """
    ids = list(ids)
    return fnmatch.filter(ids, pattern) or fnmatch.filter(ids, f"{pattern}.*")


def named(targets: Sequence[str], chosen: Iterable[str]) -> list[str]:
    """Those of the chosen ids that the targets name, without what these only rest on."""
    ids = list(chosen)
    wanted = {id for target in targets for id in matching(target, ids)}
    return [id for id in ids if id in wanted] or ids


def run_file(path: Path) -> ModuleType:
    """Run a Python file that the user named, and report a failure by its line."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    # Its neighbours can be imported, as a script's can, but they shadow nothing.
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    # Pickles and numba's cache look a function up by its module's name.
    module = ModuleType(f"_user_{path.stem.replace('.', '_')}")
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        raise InputError(f"{error.filename or path}{line}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else path
        cause = error if isinstance(error, InputError) else describe_error(error)
        raise InputError(f"{where}: {cause}") from None
    return module


def _catalog(papers: Iterable[Paper]) -> list[Claim]:
    """Each paper's claims in the order of their ids, with lemma-2 before lemma-10."""

    def order(claim: Claim) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(9), claim.id)

    return [claim for paper in papers for claim in sorted(built_in_claims([paper]), key=order)]


def _claims_of_file(path: Path) -> list[Claim]:
    """Also the claims that no name holds: those made in a loop, or whose name was used again."""
    before = len(DECLARED)
    held = list(claims_in(run_file(path)))
    made = [claim for claim in DECLARED[before:] if not claim.module.startswith("verify.")]
    if not (held or made):
        raise InputError(f"{path} defines no claim: decorate a function with @claim")
    return made + held


def _choose(
    patterns: list[str], own: dict[str, Claim], known: dict[str, Claim]
) -> dict[str, Claim]:
    pending = [id for pattern in patterns for id in _named_by(pattern, known)]
    if own.keys().isdisjoint(pending):
        pending += own
    chosen: set[str] = set()
    while pending:
        id = pending.pop()
        chosen.add(id)
        for needed in sorted(set(known[id].statement.needs) - chosen):
            if needed not in known:
                missing = f"{id} refers to {needed}, and there is no such claim"
                raise InputError(f"{known[id].origin}: {missing}")
            pending.append(needed)
    claims = {id: claim for id, claim in known.items() if id in chosen}
    dependency_order(claim.statement for claim in claims.values())
    return claims


def _may_name(paper_key: str, pattern: str) -> bool:
    """Whether the pattern can match an id of this paper, which is then worth importing."""
    literal = re.split(r"[*?\[]", pattern)[0]
    return literal.startswith(f"{paper_key}.") or f"{paper_key}.".startswith(literal)


def _named_by(pattern: str, known: dict[str, Claim]) -> list[str]:
    if ids := matching(pattern, known):
        return ids
    near = matching(f"*.{pattern}", known) or difflib.get_close_matches(pattern, known, n=1)
    hint = f"did you mean {near[0]}?" if near else "`banditproof list` shows the ids"
    raise InputError(f"no claim matches {pattern!r}; {hint}")


def _by_id(*claims: Claim) -> dict[str, Claim]:
    found: dict[str, Claim] = {}
    for claim in claims:
        if found.setdefault(claim.id, claim) is not claim:
            places = f"{found[claim.id].origin} and {claim.origin}"
            raise InputError(f"two claims have the id {claim.id}: {places}")
    return found
