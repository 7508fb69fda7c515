"""Equations, fractions and raised text as one line that keeps their value: 3/4, 10³, √(a+b)."""

import re

from lxml.etree import _Element as Node

SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
LEVEL_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉", "0123456789+−0123456789")
EXPONENT = re.compile(r"[-−–+]?[0-9]{1,3}[+−-]?|[+−-]")
ATTACHED = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|nde?|[®™©°ºª′’']|TM")
"""Raised text that is part of its word, as the end of an ordinal is."""
MAX_DEPTH = 60
MIN_RAISE = 5
"""In half-points. Text that a word processor shifts by less is level."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CITATIONS = re.compile(r"\d{1,3}(?: ?[,–-] ?\d{1,3})+")
_BASE = re.compile(r"(?:[\d)]|(?<![^\W\d])[^\W\d])$")
_FRACTION = re.compile(r"([⁰¹²³⁴⁵⁶⁷⁸⁹]{1,4})(?:/(?=[₀-₉])|[⁄∕])([₀-₉\d]{1,4})|(?<=\d)⁄(?=\d)")
_ATOM = re.compile(r"(?:\d+(?:[.,]\d+)?|\w|∞|\([^()]*\))[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻!]*")
_EDGE = "\0"
"""Where a structure begins or ends, which needs a space only between two operands."""
_EDGES = re.compile(r"((?<=[\w)!])\0+(?=[\w(√∑∏∫]))|\0+")
_UNSEEN = frozenset(("annotation", "annotation-xml", "mphantom", "phant", "del", "moveFrom"))
_SCRIPTS = {
    **dict.fromkeys(("msup", "sSup", "mover", "limUpp"), "^"),
    **dict.fromkeys(("msub", "sSub", "munder", "limLow"), "_"),
    **dict.fromkeys(("msubsup", "sSubSup", "munderover"), "_^"),
}
_SEPARATORS = {"mtable": "; ", "m": "; ", "eqArr": "; ", "mtr": ", ", "mr": ", ", "func": _EDGE}


def raised(before: str, text: str) -> str:
    """A superscript as it reads after some text, so that 10³ is not 103."""
    mark = text.strip()
    if EXPONENT.fullmatch(mark):
        return text.translate(SUPERSCRIPTS)
    if re.fullmatch(r"\d+[/⁄]\d+", mark) and before[-1:].isdigit():
        return f" {text}"
    if _CITATIONS.fullmatch(mark):
        return text.replace(mark, f" [{mark}]")
    is_word = ATTACHED.fullmatch(mark) or mark in ("o", "") or not any(map(str.isalnum, mark))
    if is_word or mark[0] == "[" or not _BASE.search(before[-2:]):
        return text
    return text.replace(mark, power(mark))


def power(exponent: str) -> str:
    return f"^{_grouped(exponent)}"


def lowered(before: str, text: str) -> str:
    """A subscript. After a letter it stays level, as people search for CO2."""
    return text.translate(_SUBSCRIPTS) if re.match(r"[\d/⁄∕]", before[-1:]) else text


def with_plain_fractions(text: str) -> str:
    """Raised and lowered digits around a slash as 1/4, apart from a whole number before them."""

    def plain(fraction: re.Match[str]) -> str:
        space = (
            " " if fraction[1] and text[fraction.start() - 1 : fraction.start()].isdigit() else ""
        )
        return f"{space}{fraction[1] or ''}/{fraction[2] or ''}".translate(LEVEL_DIGITS)

    return text if text.isascii() else _FRACTION.sub(plain, text)


def fraction_text(numerator: str, denominator: str) -> str:
    return f"{numerator if numerator.isalnum() else _grouped(numerator)}/{_grouped(denominator)}"


def equation_text(before: str, equation: Node) -> str:
    """An equation in MathML or in Word's OMML, as it reads after some text."""
    return (" " if before[-1:].isalnum() else "") + _closed(_linear(equation, 0))


def _linear(node: Node, depth: int) -> str:
    name = _name(node)
    is_struck = node.find("{*}rPr/{*}strike") is not None or "strike" in node.get("notation", "")
    if name in _UNSEEN or is_struck:
        return ""
    if depth > MAX_DEPTH or name in ("t", "mtext"):
        return "".join(node.itertext())
    operands = [child for child in node if _name(child) and not _name(child).endswith("Pr")]
    parts = [_linear(child, depth + 1) for child in operands]
    if structure := _structure(node, name, list(map(_closed, parts))):
        return structure
    text = re.sub("[\u2061-\u2064]", _EDGE, (node.text or "").strip())
    text = f"{_EDGE}{text}{_EDGE}" if name == "mi" and len(text) > 1 else text
    return text + _SEPARATORS.get(name, "").join(parts)


def _structure(node: Node, name: str, parts: list[str]) -> str | None:
    """Both markups give the parts of a structure in the same order, but for a root's degree."""
    match name, parts:
        case "mfrac" | "f", [over, under]:
            has_bar = node.get("linethickness", "1")[:2] not in ("0", "0p")
            has_bar = has_bar and _option(node, "type", "") != "noBar"
            text = fraction_text(over, under) if has_bar else f"{over} over {under}"
        case ("mroot", [base, degree]) | ("rad", [degree, base]):
            text = f"{degree.translate(SUPERSCRIPTS)}√{_grouped(base)}"
        case "msqrt", _:
            text = f"√{_grouped(''.join(parts))}"
        case "nary", [under, over, body]:
            text = f"{_option(node, 'chr', '∫')}{_scripts('_^', [under, over])} {body}"
        case "sPre", [under, over, base]:
            text = f"{_scripts('_^', [under, over])} {base}"
        case "d" | "mfenced", _:
            inside = _option(node, "sepChr", "|" if name == "d" else ",").join(parts)
            opening = _option(node, "begChr", node.get("open", "("))
            return opening + inside + _option(node, "endChr", node.get("close", ")"))
        case _, [base, *scripts] if len(_SCRIPTS.get(name, "")) == len(scripts) > 0:
            is_compound = re.search(r"[-−+/ ]", base) and name.lower().endswith("sup")
            return (_grouped(base) if is_compound else base) + _scripts(_SCRIPTS[name], scripts)
        case _:
            return None
    return f"{_EDGE}{text}{_EDGE}"


def _scripts(signs: str, scripts: list[str]) -> str:
    return "".join(
        script.translate(SUPERSCRIPTS)
        if signs == "^" and (EXPONENT.fullmatch(script) or script in "′″*")
        else f"{sign}{_grouped(script)}{_EDGE}"
        for sign, script in zip(signs, scripts, strict=True)
        if script
    )


def _option(node: Node, name: str, default: str) -> str:
    """One of the properties of a structure in OMML."""
    option = node.find(f"{{*}}{_name(node)}Pr/{{*}}{name}")
    return default if option is None else str(next(iter(option.values()), default))


def _name(node: Node) -> str:
    return re.sub(r".*[}:]", "", node.tag) if isinstance(node.tag, str) else ""


def _grouped(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"


def _closed(text: str) -> str:
    return _EDGES.sub(lambda edge: " " if edge[1] else "", text).strip()
