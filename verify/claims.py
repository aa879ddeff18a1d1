"""A claim: a statement from a paper, the check that decides it, and the check's controls."""

import graphlib
import inspect
import math
import re
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import StringConstraints

from numeric.errors import InputError
from verify.outcomes import Finding, Record

Overrides: TypeAlias = Mapping[str, Any]

SEED = 1972
DEFAULT_SECONDS = 120
DEFAULT_FULL_SECONDS = 1500
_ID = r"^[A-Za-z0-9][\w.-]*$"


class Paper(Record):
    key: str
    title: str
    citation: str = ""

    def at(self, where: str) -> "Place":
        return Place(paper=self, where=where)


class Place(Record):
    paper: Paper
    where: str


OWN_CLAIMS = Paper(key="own", title="Your claims")


class Fault(StrEnum):
    """From most to least serious."""

    FALSE_STATEMENT = "false statement"
    MISSING_HYPOTHESIS = "missing hypothesis"
    PROOF_GAP = "gap in a proof"
    SLIP = "slip of the pen"


class Erratum(Record):
    """Records that a claim is known to fail as printed. It never sets the status."""

    fault: Fault
    correction: str
    consequence: str


class Statement(Record):
    """All that a claim says about itself. Its status and evidence come from its check."""

    id: Annotated[str, StringConstraints(pattern=_ID)]
    place: Place
    text: str
    formula: str = ""
    given: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    erratum: Erratum | None = None
    note: str = ""
    tags: tuple[str, ...] = ()

    @property
    def needs(self) -> tuple[str, ...]:
        """The ids that a run of this claim must also check."""
        return (*self.uses, *([self.erratum.correction] if self.erratum else []))


def dependency_order(statements: Iterable[Statement]) -> list[str]:
    """Ids, each after all that it rests on."""
    try:
        return list(graphlib.TopologicalSorter({s.id: s.uses for s in statements}).static_order())
    except graphlib.CycleError as error:
        raise InputError(f"claims rest on each other: {' -> '.join(error.args[1])}") from None


@dataclass(frozen=True)
class Claim:
    statement: Statement
    check: Callable[..., Finding]
    controls: Mapping[str, Overrides]
    full: Overrides
    seconds: float | None
    module: str = ""
    origin: str = ""  # the file and line that declare it

    @property
    def id(self) -> str:
        return self.statement.id

    def time_limit(self, *, full: bool) -> float:
        return self.seconds or (DEFAULT_FULL_SECONDS if full else DEFAULT_SECONDS)


# Every claim made in this process, so that none in a user's file can drop out of a run unseen.
DECLARED: list[Claim] = []


def claim(
    id: str,
    place: Place | str = "",
    *,
    formula: str = "",
    given: Iterable[str] = (),
    uses: Iterable[Claim | str] = (),
    controls: Mapping[str, Overrides] | Sequence[Overrides] = (),
    full: Overrides | None = None,
    erratum: Erratum | None = None,
    note: str = "",
    tags: Iterable[str] = (),
    seconds: float | None = None,
) -> Callable[[Callable[..., Finding]], Claim]:
    """Turn a check into a claim. The check's docstring is the statement, in plain text.

    Args:
        id: A stable, readable name such as "berry.theorem-4".
        place: Where the paper says it.
        formula: LaTeX, for checks that hand no formula to a prover.
        given: The hypotheses, in words.
        uses: The claims that this one rests on.
        controls: Keyword arguments that each plant a falsehood which the check must reject,
            as a list or by name.
        full: Keyword arguments for the larger range of `verify --full`.
        erratum: For a statement that is known to be false as printed.
        note: A remark for the reader.
        tags: Short labels, such as "vacuous" or "reconstructed".
        seconds: The time limit for the check and its controls together.
    """
    if not isinstance(id, str):
        raise InputError('a claim needs an id: write @claim("paper.lemma-1")')
    if not re.fullmatch(_ID, id):
        raise InputError(f"the claim id {id!r} may hold only letters, digits, '.', '-' and '_'")
    if id.lower().endswith(".py"):
        raise InputError(f"the claim id {id!r} would be taken for a file")
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"the time limit of {id} must be positive and finite, not {seconds}")
    if erratum and erratum.correction == id:
        raise InputError(f"{id} cannot be its own correction")
    if not isinstance(place, Place | str):
        raise InputError(f'the place of {id} must be text, or paper.at("Lemma 1")')
    used = _several(uses)
    if not all(isinstance(each, Claim | str) for each in used):
        raise InputError(f"{id} may use only claims and their ids")
    named_controls = _named(controls)
    module, origin = _declarer()

    def declare(check: Callable[..., Finding]) -> Claim:
        _require_fit(check, {}, f"the check of {id} needs a default for every argument")
        _require_fit(check, full or {}, f"`full` does not fit the check of {id}")
        for name, overrides in named_controls.items():
            _require_fit(check, overrides, f"the control '{name}' does not fit the check of {id}")
        statement = Statement(
            id=id,
            place=OWN_CLAIMS.at(place) if isinstance(place, str) else place,
            text=" ".join((check.__doc__ or "").split()),
            formula=formula,
            given=_several(given),
            uses=tuple(each if isinstance(each, str) else each.id for each in used),
            erratum=erratum,
            note=note,
            tags=_several(tags),
        )
        DECLARED.append(
            Claim(statement, check, named_controls, full or {}, seconds, module, origin)
        )
        return DECLARED[-1]

    return declare


def _declarer() -> tuple[str, str]:
    """The module being loaded, and its line. The caller may be a helper such as proof_claim."""
    for frame, line in traceback.walk_stack(inspect.currentframe()):
        if frame.f_code.co_name == "<module>":
            file = Path(frame.f_code.co_filename).name
            return frame.f_globals.get("__name__", ""), f"{file}, line {line}"
    return "", ""


def _require_fit(check: Callable[..., Finding], overrides: Overrides, complaint: str) -> None:
    signature = inspect.signature(check)
    try:
        signature.bind(**overrides)
    except TypeError as error:
        takes = ", ".join(signature.parameters) or "no argument"
        raise InputError(f"{complaint}: {error} (it takes {takes})") from None


def _several(items: Iterable[Any] | Claim) -> tuple[Any, ...]:
    return (items,) if isinstance(items, str | Claim) else tuple(items)


def _named(controls: Mapping[str, Overrides] | Sequence[Overrides]) -> dict[str, Overrides]:
    """Name a list of controls after their arguments. Two that read alike must both still run."""
    every = controls.values() if isinstance(controls, Mapping) else controls
    if not all(isinstance(overrides, Mapping) for overrides in every):
        raise InputError('a control is a dict of arguments: write controls=[{"sign": -1}]')
    if isinstance(controls, Mapping):
        return dict(controls)
    named: dict[str, Overrides] = {}
    for number, overrides in enumerate(controls, 1):
        name = ", ".join(f"{k} = {getattr(v, '__name__', v)}" for k, v in overrides.items())
        named[f"{name} ({number})" if name in named else name] = overrides
    return named
