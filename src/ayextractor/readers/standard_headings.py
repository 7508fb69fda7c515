"""The headings that mean the same in every document, in the languages most often met."""

import re

from ayextractor.core.models.documents import Zone
from ayextractor.nlp.words import words_in
from ayextractor.readers.numerals import NUMBER_WORDS, ROMAN

MAX_TITLE_CHARACTERS = 200
_ORDINALS = (
    "(?:the )?(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|last)"
    "|(?:twenty|thirty|forty|fifty)(?:-[a-z]+)?|premi(?:er|ère)|seconde?|[a-z-]+ième"
    "|un|deux|trois|quatre|cinq|sept|huit|neuf|dix"
)
_NUMBER = rf"\d{{1,4}}(?:\.\d{{1,3}})*|{ROMAN}|{_ORDINALS}|{'|'.join(NUMBER_WORDS)}|(?-i:[A-Z])"
MAJOR_DIVISIONS = "part|partie|book|livre|volume|tome|act|acte|titre|teil|parte"
_MINOR_DIVISIONS = (
    "chapter|chapitre|canto|chant|letter|lettre|scene|scène|section|article|lesson|leçon"
    "|appendix|appendice|annex|annexe|kapitel|capítulo|capitolo|hoofdstuk|глава"
)
DIVISION = re.compile(
    rf"(?P<word>{MAJOR_DIVISIONS}|{_MINOR_DIVISIONS}) +(?P<number>{_NUMBER})(?![\w'’])"
    r"|(?:première|seconde|[a-z]+ième) partie\b|第[\d一二三四五六七八九十百千零〇]+[章回節节部卷]",
    re.IGNORECASE,
)
"""The opening of a heading such as "Chapter 3", "CANTO IV" or "Première partie"."""

CAPTION = re.compile(
    r"(?:fig(?:ure)?\.?|table(?:au)?|exhibit|illustration) ?[A-Z]?\d+(?:[.-]\d+)*+"
    r"(?: ?[.:–—-]|$| (?-i:[A-ZÀ-Ý]))",
    re.IGNORECASE,
)

_DECLARATIONS = (
    "funding|(?:competing|conflicts? of) interests?|author details|pre-publication history"
    "|authors?['’]?s? ?['’]?contributions?|data availability|grant disclosures"
    "|supplemental information"
)
_ZONE_TITLES: dict[Zone, str] = {
    "toc": "(?:table of |brief |the )?contents?|toc|list of (?:figures|tables|illustrations)"
    "|illustrations|table des (?:matières|figures|illustrations)|sommaire"
    "|inhalt(?:sverzeichnis)?|índice|目[录錄次]",
    "bibliography": "(?:selected |general )?(?:references?|bibliography)"
    "(?: cited| and notes| list)?|(?:works|literature) cited|sources|further reading"
    "|références(?: bibliographiques)?|bibliographie|literatur(?:verzeichnis)?"
    "|bibliograf[ií]a|referencias|参考文献|參考文獻",
    "index": "(?:general |subject |author |alphabetical )?index(?: of [a-z ]+| des [a-zé ]+)?|索引",
    "boilerplate": "acknowledge?ments?|remerciements|colophon|imprint|copyright (?:notice|page)"
    f"|(?:original )?(?:transcriber|publisher)['’]s notes?|{_DECLARATIONS}",
    "annex": r"(?:appendi(?:x|ces|ce)|annexe?s?|anhang|anexo|apéndice)(?:\b.*)?"
    "|supplementary materials?|附[录錄].*",
}
_ZONE_PATTERNS = {zone: re.compile(titles) for zone, titles in _ZONE_TITLES.items()}
_OTHER_TITLES = re.compile(
    "abstract|summary|introduction|preface|préface|foreword|avant-propos|prologue|epilogue|épilogue"
    "|conclusions?|background|methods|results|discussion|résumé|notes|footnotes|glossary|glossaire"
)
_NUMBERING = re.compile(rf"(?:\d+(?:\.\d+)*\.?|{ROMAN}\.) ")
_DECORATION = re.compile(r"[^\w'’ -]")


def zone_of_title(title: str) -> Zone | None:
    """The zone that a heading such as "7. References" announces."""
    words = _bare(title) if len(title) <= MAX_TITLE_CHARACTERS else ""
    return next(
        (zone for zone, pattern in _ZONE_PATTERNS.items() if pattern.fullmatch(words)), None
    )


def is_standard_title(title: str) -> bool:
    is_named = zone_of_title(title) not in (None, "annex")
    return is_named or _OTHER_TITLES.fullmatch(_bare(title)) is not None


def is_declaration(title: str) -> bool:
    """Whether a heading is one of the statements that close a research paper."""
    return re.fullmatch(_DECLARATIONS, _bare(title)) is not None


def title_key(title: str) -> str:
    """What a heading and its entry in the contents have in common."""
    return "".join(word for word, _, _ in words_in(title))


def _bare(title: str) -> str:
    numbering = _NUMBERING.match(title)
    return _DECORATION.sub("", title[numbering.end() if numbering else 0 :]).strip().lower()
