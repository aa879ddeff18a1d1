"""Render an audit in any format, and write it to files."""

import json
import os
from pathlib import Path

from numeric.errors import InputError
from numeric.files import replacing
from verify.reports.html import audit_html
from verify.reports.junit import audit_junit
from verify.reports.markdown import audit_markdown
from verify.results import Audit

# JSON is written first, as the others can be made from it.
SUFFIXES = {"json": ".json", "markdown": ".md", "html": ".html", "junit": ".xml"}


def render(audit: Audit, format: str, *, strict: bool = False) -> str:
    """The audit as "json", "markdown", "html" or "junit". `strict` counts errata as failures."""
    if format_named(format) == "json":
        # Half a surrogate pair, as in a badly encoded file name, must not cost a whole run.
        text = json.dumps(audit.model_dump(), indent=2, ensure_ascii=False)
        return text.encode(errors="replace").decode() + "\n"
    writers = {"markdown": audit_markdown, "html": audit_html, "junit": audit_junit}
    return writers[format_named(format)](audit, strict=strict)


def format_named(name: str) -> str:
    """A format, by its name or its suffix.

    >>> format_named("HTML"), format_named(".md"), format_named("xml")
    ('html', 'markdown', 'junit')
    """
    for format, suffix in SUFFIXES.items():
        if name.lower() in (format, suffix, suffix[1:]):
            return format
    raise InputError(f"the format must be json, markdown, html or junit, not {name!r}")


def write_reports(audit: Audit, folder: Path | str, *, strict: bool = False) -> None:
    """Write audit.json, audit.md, audit.html and audit.xml."""
    for suffix in SUFFIXES.values():
        write_report(audit, Path(folder, f"audit{suffix}"), strict=strict)


def paths_for(out: Path, format: str | None) -> list[Path]:
    """`out` is one report if it has a suffix, and otherwise the folder for them."""
    suffixes = [SUFFIXES[format_named(format)]] if format else list(SUFFIXES.values())
    if out.is_dir() or not out.suffix[1:].isalpha():
        return [out / f"audit{suffix}" for suffix in suffixes]
    if out.suffix.lower() not in suffixes:
        raise InputError(f"the name of the report must end in {' or '.join(suffixes)}, not {out}")
    return [out]


def require_folder(folder: Path) -> None:
    """Refuse before a long run what would fail after it."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"the reports cannot go to {folder}: {nearest} is a file")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"the reports cannot go to {folder}, which is read-only: choose an --out")


def write_report(audit: Audit, path: Path, *, strict: bool = False) -> None:
    """Write the format that the suffix names. An old file gives way only to a complete one."""
    text = render(audit, path.suffix, strict=strict)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
