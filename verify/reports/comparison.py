"""What changed between two audits, times aside."""

from typing import Literal

from pydantic import Field, JsonValue

from verify.outcomes import Record
from verify.reports.reading import verdict
from verify.results import Audit, Result


class Difference(Record):
    old: JsonValue
    new: JsonValue


class Change(Record):
    """`old` and `new` are the claim's verdicts, or None where an audit lacks the claim."""

    id: str
    old: str | None
    new: str | None
    fields: dict[str, Difference] = Field(default_factory=dict)


class Comparison(Record):
    format: Literal["banditproof-comparison"] = "banditproof-comparison"
    version: Literal[1] = 1
    run: dict[str, Difference]
    changed: tuple[Change, ...]
    added: tuple[Change, ...]
    removed: tuple[Change, ...]
    unchanged: int


def compare(old: Audit, new: Audit) -> Comparison:
    """Changes of verdict come first."""
    before, after = ({result.id: result for result in audit.claims} for audit in (old, new))
    shared = [_change(before[id], result) for id, result in after.items() if id in before]
    changed = [change for change in shared if change.fields]
    return Comparison(
        run=_differences(_settings(old), _settings(new)),
        changed=tuple(sorted(changed, key=lambda change: change.old == change.new)),
        added=tuple(
            Change(id=i, old=None, new=verdict(r)) for i, r in after.items() if i not in before
        ),
        removed=tuple(
            Change(id=i, old=verdict(r), new=None) for i, r in before.items() if i not in after
        ),
        unchanged=len(shared) - len(changed),
    )


def _change(old: Result, new: Result) -> Change:
    fields = _differences(*(r.model_dump(mode="json", exclude={"seconds"}) for r in (old, new)))
    return Change(id=new.id, old=verdict(old), new=verdict(new), fields=fields)


def _settings(audit: Audit) -> dict[str, JsonValue]:
    settings = audit.model_dump(mode="json", exclude={"seconds", "claims", "versions"})
    return settings | {f"{name} version": number for name, number in audit.versions.items()}


def _differences(old: dict[str, JsonValue], new: dict[str, JsonValue]) -> dict[str, Difference]:
    return {
        name: Difference(old=old.get(name), new=new.get(name))
        for name in old | new
        if old.get(name) != new.get(name)
    }
