"""Words as a question and a passage are compared by: stems, and those of like meaning."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ayextractor.core.tokens import UNSPACED
from ayextractor.nlp import words as search_terms
from ayextractor.nlp.lexicon import words

LONGEST_LINE = 300
SMALL_WORDS = words(
    """a about after all also am an and any are as at be been before being between both but by can
    could did do does doing during each either for from get got had has have having he her here hers
    him his how i if in into is it its many may me might more most much must my no nor not of off on
    one or other our out over s shall she should so some such t than that the their them then there
    these they this those to too under up us very was we were what when where whether which while
    who whom whose why will with within would you your
    au aux avec c ce ces cet cette combien comment d dans de des du elle elles en est et etait etre
    il ils l la le les leur lui ne ont ou par pas pour pourquoi qu quand que quel quelle quelles
    quels qui quoi sa se ses sont sur un une y
    的 了 是 在 什 么 麼 谁 誰 哪 吗 嗎 呢"""
)
_IRREGULAR = {
    form: forms[0]
    for forms in map(
        str.split,
        """begin began begun; born birth birthday; bring brought; build built; bury burial;
        buy bought;
        child children; choose chose chosen; come came; die died dies dying death dead;
        draw drew drawn; drive drove driven; eat ate eaten; fall fell fallen; fight fought;
        give gave given; go went gone goes; grow grew grown; hold held; keep kept;
        know knew known; lead led; lose lost loss; make made; marry marriage; meet met; pay paid;
        rise rose risen; run ran; say said; see saw seen; sell sold; send sent; sing sang sung;
        speak spoke spoken; spend spent; take took taken; teach taught; tell told;
        think thought; use used uses using; win won; write wrote written; license licence;
        mother mothers; former formerly""".split(";"),
    )
    for form in forms
}
_ENDING = re.compile(r"(?<=\w{4})(?:ability|able|ations?|ated?|ating|ance|ments?)$")
_DEMONYM = re.compile(r"[a-z]{2,}(?:an|ish|ese)|french|dutch|greek|swiss")
_WORD = re.compile(rf"[{UNSPACED}]|\d+(?:[.,]\d+)+|[^\W_{UNSPACED}]+")

# A passage that has one word of a line may well speak of another.
_ALIKE = """
    spouse wife husband marry wed widow consort
    father mother parent son daughter child
    sibling brother sister
    born native birthplace
    die kill murder assassinate execute
    bury grave tomb cemetery interred
    study graduate educate attend school college university alumnus degree
    work employ job career professor staff
    found establish create form start begin launch open
    release publish premiere debut issue launch
    build construct make manufacture produce
    write author pen
    compose music score songwriter
    perform sing record song
    present host
    lead head chair direct manage run chief president
    own acquire buy purchase belong
    supply provide deliver
    award prize win medal
    nationality country citizen nation
    locate situate based headquarter
    cost price pricing cheap expensive fee pay dollar
    performance fast speed latency throughput benchmark quick
    scale billion million shard distributed horizontal
    limitation limit drawback unsupported caveat restriction
    license licensed
    install setup
    big large size
    aim purpose goal objective
    result find conclude conclusion show
    require must shall need
    carry hold capacity
"""


def plain_words(text: str) -> list[str]:
    """In lower case, without accents."""
    found = _WORD.findall(unicodedata.normalize("NFC", text))
    return [
        word.lower() if word[0].isdigit() else search_terms.fold(word) or word for word in found
    ]


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Broader than that of search: "built" goes with "build", and "limitation" with "limit"."""
    if word[0].isdigit():
        return word.replace(",", "")
    return search_terms.stem(_IRREGULAR.get(word) or _ENDING.sub("", word))


def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning."""
    return frozenset(stem(word) for word in plain_words(text) if word not in SMALL_WORDS)


def keywords(text: str) -> str:
    """A question as it would be typed into a search box."""
    kept = (word.strip("?,;:") for word in text.split())
    return " ".join(word for word in kept if not SMALL_WORDS.issuperset(plain_words(word)))


def _alike() -> dict[str, list[str]]:
    table: dict[str, list[str]] = defaultdict(list)
    for line in _ALIKE.splitlines():
        for word in line.split():
            table[stem(word)] += line.split()
    return dict(table)


_WORDS_LIKE = _alike()


@lru_cache(maxsize=4096)
def alike(term: str) -> frozenset[str]:
    """The term itself, and those of like meaning."""
    return frozenset([term, *map(stem, _WORDS_LIKE.get(term, ()))])


def other_words(text: str, most: int = 3) -> str:
    """Words to search by when those of the text have found nothing."""
    own = terms(text)
    found = (
        [word for word in _WORDS_LIKE.get(term, ()) if stem(word) not in own][:most]
        for term in sorted(own)
    )
    return " ".join(dict.fromkeys(word for group in found for word in group))


def tidy(texts: Iterable[str]) -> list[str]:
    """Each once, on one line and of a sensible length. Those with no word are left out."""
    lines = (" ".join(text.split())[:LONGEST_LINE] for text in texts)
    return list(dict.fromkeys(line for line in lines if plain_words(line)))


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *first, last = [*items] or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def is_demonym(word: str) -> bool:
    """Whether it has the form of a word for a people, as Danish and French have."""
    return _DEMONYM.fullmatch(word.lower()) is not None


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
