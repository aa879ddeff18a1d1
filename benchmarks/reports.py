"""What the runner and the writers add to the time of the checks.

python benchmarks/reports.py [AUDIT.json], by default the audit that `banditproof verify` wrote.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import best_of, report

from verify.api import audit, read_audit, render

EMPTY_CLAIMS = """
from verify.api import claim, unchecked
for number in range({count}):
    claim(f"claim-{{number}}")(lambda: unchecked("empty"))
"""


def main() -> None:
    stored = read_audit(sys.argv[1] if len(sys.argv) > 1 else "reports/runs/audit/audit.json")
    plots = sum(len(result.plots) for result in stored.claims)
    print(f"{len(stored.claims)} claims, {plots} plots")
    rows = []
    for format in ("json", "markdown", "junit", "html"):
        # Once only: a run pays for its imports, and a second page would find its plots drawn.
        timing = best_of(1, partial(render, stored, format))
        rows.append((f"{format}, {len(timing.result) / 1e6:.2f} MB", timing.wall, timing.cpu))
    with tempfile.TemporaryDirectory() as folder:
        for count in (1, 200, 2000):
            file = Path(folder, "empty.py")
            file.write_text(EMPTY_CLAIMS.format(count=count))
            timing = best_of(3, partial(audit, [str(file)]))
            rows.append((f"runner, {count} empty claims", timing.wall, timing.cpu))
    report(["job", "wall s", "CPU s of this process"], rows)


if __name__ == "__main__":
    main()
