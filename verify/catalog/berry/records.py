"""The stored certificates of runs that are too long for any audit to repeat."""

from pathlib import Path

from verify.catalog import BERRY
from verify.claims import claim
from verify.outcomes import Outcome, unchecked


def stored(kind: str) -> Path:
    """The folder of "proofs" or "sweeps". A wheel carries them beside this file."""
    here = Path(__file__).parent
    return here / kind if (here / kind).is_dir() else here.parents[2] / "reports" / kind


@claim("berry.conjecture-records", BERRY.at("Beyond the paper"), tags=["conjecture", "new"])
def conjecture_records() -> Outcome:
    """Longer runs, whose certificates are stored, take the proof and the search further."""
    from verify.certificates.proofs import load_proof
    from verify.certificates.records import Lattice, SweepFile

    longest = load_proof(max(stored("proofs").glob("berry-*.json"))).goal.horizon
    findings = [f"a proof for all real beta priors at each N ≤ {longest}"]
    for path in sorted(stored("sweeps").glob("berry-*.json")):
        sweep = SweepFile.model_validate_json(path.read_bytes())
        domain = sweep.range
        kind = f"the lattice to M = {domain.size}" if isinstance(domain, Lattice) else domain.domain
        findings.append(
            f"{sweep.violations:,} violations and {sweep.undecided:,} undecided "
            f"among {sweep.cases:,} cases ({kind})"
        )
    return unchecked(
        f"Recorded, not replayed: {'; '.join(findings)}. The check command replays any proof "
        "in reports/proofs, and part of any sweep in reports/sweeps."
    )
