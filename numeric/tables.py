"""CSV files as people save them, read into rows of text that remember their lines."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Self

from numeric.errors import InputError
from numeric.rationals import rational

Cells = tuple[str, ...]

# A comma comes last, since beside either of the others it is a decimal mark.
_SEPARATORS = "\t;,"
_SAMPLE_LINES = 200
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+−]?\d+|\s*/\s*\d+|\s*%)?")
_DECIMAL = re.compile(r"[-+−]?\d*([.,])\d+([eE][-+−]?\d+|\s*%)?")
_PERHAPS_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")


@dataclass(frozen=True)
class Table:
    """Rows of stripped cells, without blank rows and without empty cells at a row's end.

    `lines[i]` is the line of the file on which `rows[i]` ends. Iteration gives (line, cells).
    """

    name: str
    separator: str
    rows: list[Cells]
    lines: list[int]

    def __iter__(self) -> Iterator[tuple[int, Cells]]:
        return zip(self.lines, self.rows, strict=True)

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, row {line}: {cause}")

    def from_row(self, index: int) -> Self:
        return replace(self, rows=self.rows[index:], lines=self.lines[index:])

    def split_header(self) -> tuple[Cells | None, Self]:
        """The header, if there is one, and the rows from the first that holds a number.

        The header is the row just above those. Rows above it are titles, and so is a lone cell
        above wider rows. A first row of data that holds no number looks like a header, so check
        the header's names.

        >>> header, body = parse_table("Trial 7\\n\\narm;reward\\nleft; 0,5\\n").split_header()
        >>> header, list(body)
        (('arm', 'reward'), [(4, ('left', '0,5'))])
        """
        for index, cells in enumerate(self.rows):
            if any(map(is_number, cells)):
                above = self.rows[index - 1] if index else None
                is_header = above is not None and (len(above) > 1 or len(cells) == 1)
                return above if is_header else None, self.from_row(index)
        raise InputError(f"{self.name} holds no numbers")

    def require_width(self, width: int) -> None:
        """Refuse the first row that does not have `width` cells."""
        for line, cells in self:
            if len(cells) != width:
                found = f"{len(cells)} cell{'s' * (len(cells) != 1)}"
                raise self.error(line, f"it has {found}, and {width} are expected")

    def number(self, text: str, line: int, name: str = "each entry") -> Fraction:
        """A cell as an exact number. In a long file, call it once for each distinct text.

        >>> table = parse_table("0,25;1/3;12%")
        >>> [str(table.number(cell, 1)) for cell in table.rows[0]]
        ['1/4', '1/3', '3/25']
        """
        doubtful = _PERHAPS_THOUSANDS.fullmatch(text)
        if doubtful and self._decimal_marks != {doubtful[1]}:
            whole = text.replace(doubtful[1], "")
            raise self.error(
                line, f"{text} may be a decimal or may mean {whole}: write {text}0 or {whole}"
            )
        plain = text.replace(",", ".") if _DECIMAL.fullmatch(text) else text
        try:
            if plain.endswith("%"):
                return rational(plain[:-1], name) / 100
            return rational(plain, name)
        except InputError as error:
            raise self.error(line, str(error)) from None

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks in numbers that have one reading, or else the separator's usual mark."""
        decimals = filter(None, map(_DECIMAL.fullmatch, set(chain.from_iterable(self.rows))))
        marks = {found[1] for found in decimals if not _PERHAPS_THOUSANDS.fullmatch(found[0])}
        return marks or {"," if self.separator == ";" else "."}


def is_number(text: str) -> bool:
    """Whether a cell looks like a number, as opposed to a name.

    >>> [is_number(text) for text in ("-0,5", "1/3", "1e-9", "arm 1", "2024-01-31", "")]
    [True, True, True, False, False, False]
    """
    return _NUMBER.fullmatch(text) is not None


def read_table(path: str | PathLike[str]) -> Table:
    """Read a UTF-8 file whose cells are separated by commas, semicolons or tabs."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as 'CSV UTF-8'") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return parse_table(text, str(path))


def parse_table(text: str, name: str = "the table") -> Table:
    """Split text into a table. `name` is how messages refer to it."""
    declared = re.match(r"sep=([\t;,])(?=[\r\n])", text)  # a first line that spreadsheets write
    separator = declared[1] if declared else _find_separator(text)
    text = text[declared.end() :] if declared else text
    # Spaces after a closing quote are all that the strict reader should forgive.
    text = re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', text)
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows, lines, line = [], [], 0
    try:
        for raw in reader:
            line = reader.line_num
            while raw and not raw[-1].strip():
                raw.pop()
            if raw:
                rows.append(tuple(map(str.strip, raw)))
                lines.append(line)
    except csv.Error as error:
        raise InputError(f"{name}, row {line + 1}: check its quotes ({error})") from None
    if not rows:
        raise InputError(f"{name} is empty")
    if not any(cells[0] for cells in rows):
        margin = min(next(i for i, cell in enumerate(cells) if cell) for cells in rows)
        rows = [cells[margin:] for cells in rows]
    return Table(name, separator, rows, lines)


def _find_separator(text: str) -> str:
    """The first candidate that splits half of the opening lines. A title may hold any of them."""
    lines = islice(filter(None, map(str.strip, io.StringIO(text, newline=None))), _SAMPLE_LINES)
    # Quoted text separates nothing, and nor does a tab that pads another separator.
    sample = [re.sub(r'"[^"]*"|(?<=[,;])\t+', "x", line) for line in lines]
    sample = sample[1:] or sample
    for separator in _SEPARATORS:
        if 2 * sum(separator in line for line in sample) >= len(sample):
            return separator
    return ","
