"""LaTeX as MathML for a page, and as one line of text for a terminal.

What cannot be converted faithfully is shown as its LaTeX source.
"""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from verify.reports.reading import printable

# Layout only: the converter also passes on links and styles.
_ATTRIBUTES = {
    *("accent", "columnalign", "displaystyle", "fence", "form", "largeop", "linethickness"),
    *("lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "rspace"),
    *("stretchy", "width"),
}
_RELATIONS = set("=≠<>≤≥≈→⇒⟹⇔⟺∧∨∈")
_SIGNS = set("+−±")
_SEPARATORS = _RELATIONS | _SIGNS | set(",()[]|⌊⌋")
_SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "msubsup": "_^", "munderover": "_^"}
_ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303"}


def as_mathml(latex: str) -> str:
    """A `<math>` element for each term, since no browser breaks a line inside one."""
    if (row := _parse(latex)) is None:
        return f"<code>{html.escape(printable(latex))}</code>"
    pieces = []
    for terms in _split(row):
        math = Element("math", displaystyle="true")
        math.extend(terms)
        pieces.append(tostring(math, encoding="unicode", short_empty_elements=False))
    return "<wbr>".join(pieces)


def as_text(latex: str) -> str:
    r"""
    >>> as_text(r"\frac{a + b}{2} \geq \sqrt{a b} - x_{n}^{2 k}")
    '(a + b)/2 ≥ √(ab) − x_n^(2 k)'
    """
    try:
        return latex if (row := _parse(latex)) is None else " ".join(_text(row).split())
    except NotImplementedError:
        return latex


def _parse(latex: str) -> Element | None:
    try:
        (row,) = convert_to_element(latex)
    except Exception:  # the converter's errors share no base class
        return None
    for element in row.iter():
        element.text = printable(html.unescape(element.text or ""))
        element.attrib = {k: v for k, v in element.attrib.items() if k in _ATTRIBUTES}
        if element.tag == "mo" and element.text.isalpha():  # max or erf, which take no space after
            element.set("rspace", "0")
    for element in row.iter():
        for before, sign in pairwise(element):
            if sign.text in _SIGNS and before.text in _RELATIONS | set("([,;"):
                sign.set("form", "prefix")
    return row


def _split(row: Element) -> Iterator[list[Element]]:
    """Cut after each relation, sign or space that has a term before it."""
    terms: list[Element] = []
    for element in row:
        terms.append(element)
        is_operator = element.tag == "mo" and element.text in _RELATIONS | _SIGNS
        if is_operator and len(terms) > 1 and element.get("form") != "prefix":
            # A browser would set the last operator of an element as a postfix, with no space.
            width = "0.22em" if element.text in _SIGNS else "0.28em"
            element.attrib |= {"form": "infix", "lspace": width, "rspace": width}
        elif element.tag != "mspace":
            continue
        yield terms
        terms = []
    if terms:
        yield terms


def _text(element: Element) -> str:
    parts = [_text(child) for child in element]
    text = element.text or ""
    match element.tag:
        case "mo" if text in _RELATIONS | _SIGNS:
            return f" {text} "
        case "mo" if text == ",":
            return ", "
        case "mi" | "mn" | "mo" | "mtext":
            return text
        case "mspace":
            return " "
        case "mrow" if parts[:1] == ["{"] and element[-1].tag == "mtable":  # cases
            return f"{''.join(parts)}}}"
        case "mtable" | "mtr":
            return ("; " if element.tag == "mtable" else ", ").join(parts)
        case "mrow" | "mstyle" | "mtd":
            return _joined(element, parts)
        case "mfrac":
            return (" choose " if "linethickness" in element.attrib else "/").join(
                map(_grouped, parts)
            )
        case "msqrt":
            return f"√({_joined(element, parts)})"
        case "mover" if len(parts[0]) == 1 and parts[1] in _ACCENTS:
            return parts[0] + _ACCENTS[parts[1]]
        case "msup" if set(parts[1]) <= set("′″"):
            return _grouped(parts[0]) + parts[1]
        case "msub" if parts[0].endswith("|") and parts[0].count("|") % 2:  # evaluated at a point
            return f"[{parts[0][:-1].strip()} at {parts[1].strip()}]"
        case tag if tag in _SCRIPTS:
            scripts = zip(_SCRIPTS[tag], parts[1:], strict=False)
            base = parts[0] if element[0].tag in ("mi", "mo") else _grouped(parts[0])
            return base + "".join(mark + _grouped(part) for mark, part in scripts)
    raise NotImplementedError(element.tag)


def _joined(row: Element, parts: list[str]) -> str:
    """Brackets and spaces keep 1/2 x from reading as 1/(2x), and x^2 y as x^(2y)."""
    line = ""
    for index, (element, part) in enumerate(zip(row, parts, strict=True)):
        neighbours = [*row[max(index - 1, 0) : index], *row[index + 1 : index + 2]]
        if _is_fraction(element) and any(other.text not in _SEPARATORS for other in neighbours):
            part = f"({part})"
        if element.text in _SIGNS and (not line or line.endswith(("(", " "))):
            part = part.strip()
        letters = index and all(
            e.tag == "mi" and len(e.text or "") == 1 for e in row[index - 1 : index + 1]
        )
        apart = not letters and re.search(r"[\w)′]$", line) and re.match(r"[\w√∑∫]", part)
        line += f" {part}" if apart else part
    return line


def _is_fraction(element: Element) -> bool:
    alone = element.tag in ("mrow", "mstyle") and len(element) == 1
    return _is_fraction(element[0]) if alone else element.tag == "mfrac"


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[0-9]+|.[′\u0300-\u036f]?|\([^()]*\)", text) else f"({text})"
