"""The few claims that a summary has room to name, as a reader of the paper would name them."""

import re
from collections.abc import Sequence

from verify.claims import Fault
from verify.results import Audit, Result

_KINDS = ("Theorem", "Proposition", "Lemma", "Corollary", "Remark", "Equation", "Inequality")
_NUMBERED = re.compile(rf"({'|'.join(_KINDS)}) [A-Z]?[0-9.]+")
_ROOM = 80


def highlights(audit: Audit, results: Sequence[Result]) -> list[tuple[str, Result]]:
    """The worst errata, or else the paper's own theorems, then its lemmas."""
    # "Lemma 1" must not stand as proved when only its correction is.
    mended = {
        r.erratum.correction
        for r in audit.claims
        if r.erratum and r.erratum.fault is not Fault.PROOF_GAP
    }
    chosen: list[tuple[str, Result]] = []
    room, last_kind = _ROOM, ""
    for result in sorted(results, key=_rank):
        name = _name(result)
        kind = match[1] if (match := _NUMBERED.fullmatch(name)) else ""
        name = name.removeprefix(f"{kind} ") if kind == last_kind else name
        name += " (corrected)" * (result.id in mended and bool(kind))
        room, last_kind = room - len(name) - 2, kind
        if chosen and room < 0:
            break
        chosen.append((name, result))
    return chosen


def short_id(result: Result) -> str:
    return result.id.removeprefix(f"{result.place.paper.key}.")


def _name(result: Result) -> str:
    name = re.sub(r"(?<=\d)-(?=\d)", ".", short_id(result)).replace("-", " ")
    name = re.sub(r"\b[a-z]\d+\b", lambda match: match[0].upper(), name)
    return name[0].upper() + name[1:] if name.title().startswith(_KINDS) else name


def _rank(result: Result) -> tuple[object, ...]:
    name = _name(result)
    return (
        list(Fault).index(result.erratum.fault) if result.erratum else -1,
        not {"new", "control", "vacuous"}.isdisjoint(result.tags),
        not _NUMBERED.fullmatch(name),
        [not name.startswith(kind) for kind in _KINDS],
    )
