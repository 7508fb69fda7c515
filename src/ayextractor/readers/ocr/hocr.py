"""What Tesseract saw on a page, and how that is read from its hOCR report."""

from statistics import median

from lxml import etree

from ayextractor.core.models.base import Frozen
from ayextractor.readers.ocr.ruling_lines import Rule

LINE_CLASSES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")
SURE = 75
"""The confidence, out of 100, from which a word is nearly always right."""


class OcrWord(Frozen):
    text: str
    left: int
    right: int
    confidence: int


class OcrLine(Frozen):
    words: list[OcrWord]
    baseline: int
    size: float
    """From the top of the ascenders to the bottom of the descenders."""


class OcrPage(Frozen):
    """The words of one page. Positions are pixels of the page once it is upright and level."""

    width: int
    height: int
    language: str
    """Tesseract's name for the language that the page was read in."""
    lines: list[OcrLine] = []
    rules: list[Rule] = []
    warnings: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join(" ".join(word.text for word in line.words) for line in self.lines)

    @property
    def sure_letters(self) -> int:
        words = (word for line in self.lines for word in line.words if word.confidence >= SURE)
        return sum(char.isalnum() for word in words for char in word.text)

    @property
    def legibility(self) -> float:
        """The share of letters and digits that were read with confidence."""
        return self.sure_letters / max(1, sum(char.isalnum() for char in self.text))


def parse_hocr(report: bytes, size: tuple[int, int], language: str, rules: list[Rule]) -> OcrPage:
    """The level lines of a report. Sideways lines are margin stamps, or call for a turn."""
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    nodes = list(etree.fromstring(report, parser).iter("{*}span"))
    lines = [node for node in nodes if node.get("class") in LINE_CLASSES and _is_level(node)]
    slope = median(_baseline(line)[0] for line in lines) if lines else 0.0
    return OcrPage(
        width=size[0],
        height=size[1],
        language=language,
        lines=[line for node in lines if (line := _line(node, slope)).words],
        rules=[_levelled(rule, slope) for rule in rules],
    )


def _is_level(line: etree._Element) -> bool:
    left, top, right, bottom = _numbers(line, "bbox")
    is_tall = bottom - top > right - left and len("".join(line.itertext()).strip()) > 2
    return not is_tall and "textangle" not in _properties(line)


def _line(node: etree._Element, page_slope: float) -> OcrLine:
    left, top, right, bottom = _numbers(node, "bbox")
    slope, offset = _baseline(node)
    baseline = bottom + offset + slope * (right - left) / 2
    shift = page_slope * baseline
    words = [
        OcrWord(
            text=text,
            left=round(_numbers(word, "bbox")[0] + shift),
            right=round(_numbers(word, "bbox")[2] + shift),
            confidence=round(_numbers(word, "x_wconf")[0]),
        )
        for word in node
        if (text := "".join(word.itertext()).strip())
    ]
    return OcrLine(
        words=words,
        baseline=round(baseline - page_slope * (left + right) / 2),
        size=round((_numbers(node, "x_size") or [bottom - top])[0], 1),
    )


def _levelled(rule: Rule, slope: float) -> Rule:
    left, top, right, bottom = rule
    across, down = slope * (top + bottom) / 2, -slope * (left + right) / 2
    return round(left + across), round(top + down), round(right + across), round(bottom + down)


def _baseline(node: etree._Element) -> list[float]:
    """The slope of a line, and how far below its box the baseline starts."""
    return _numbers(node, "baseline") or [0.0, 0.0]


def _numbers(node: etree._Element, name: str) -> list[float]:
    return [float(value) for value in _properties(node).get(name, "").split()]


def _properties(node: etree._Element) -> dict[str, str]:
    pairs = (part.strip().partition(" ") for part in node.get("title", "").split(";"))
    return {name: value for name, _, value in pairs}
