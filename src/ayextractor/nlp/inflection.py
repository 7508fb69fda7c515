"""Enough English and French morphology to make a passive active and to name a relation."""

import re
from collections.abc import Container
from functools import lru_cache

COPULAS = ("be", "être")
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    beaten:beat begun:begin bitten:bite blown:blow borne:bear bought:buy bound:bind broken:break
    brought:bring built:build caught:catch chosen:choose cut:cut done:do drawn:draw driven:drive
    eaten:eat fed:feed felt:feel forbidden:forbid forgotten:forget fought:fight found:find
    given:give grown:grow heard:hear held:hold hidden:hide hit:hit hurt:hurt kept:keep known:know
    laid:lay led:lead left:leave lit:light lost:lose made:make meant:mean met:meet
    overseen:oversee overtaken:overtake paid:pay put:put read:read run:run said:say seen:see
    sent:send set:set shaken:shake shot:shoot shown:show slain:slay sold:sell sought:seek
    spoken:speak stolen:steal struck:strike sung:sing swept:sweep taken:take taught:teach
    thrown:throw told:tell torn:tear understood:understand undertaken:undertake won:win worn:wear
    shed:shed spent:spend spread:spread split:split lent:lend dealt:deal withdrawn:withdraw
    withheld:withhold overcome:overcome undergone:undergo overridden:override got:get hung:hang
    flown:fly ridden:ride cast:cast let:let shut:shut cost:cost drunk:drink sworn:swear
    upheld:uphold written:write added:add created:create controlled:control guided:guide
    completed:complete
    """.split()
)
_PARTICIPLES = {verb: participle for participle, verb in _IRREGULAR.items()}
_SHORT_VOWEL = re.compile(r"(?:^[^aeiou]*[aeiou][bdgmnprt]|(?<![iou])mit|[^f]fer|cur|pel|quip)$")
_PREPOSITIONS = {
    "upon": "on",
    "amongst": "among",
    "toward": "towards",
    "inside": "in",
    "regarding": "about",
    "concerning": "about",
    "via": "through",
    "till": "until",
}
_SILENT_E = re.compile(
    r"(?:[^aeo]at|[cvuz]|[^s]s|[dr]g|[aeiou]g|[ae]ng|[^aeilorwu]l|[^aeo][aiu][dkmbr]|[^aeo]in"
    r"|[^aeo][ou][tk]|[^aeo]od|[^aeo][iu]l|(?:st|pl|gn|sc)or|[cnv]it|\b[^aeiou]*[aeiouy][^aeiouwxy])$"
)
_DOUBLED = re.compile(r"([bdgmnprt])\1$")
_FRENCH_VARIANTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^se (?=[aeéêiou])", "s'"),
        (r"^(être \w*(?:mis|pris|quis))(?:es?)?(?= )", r"\1"),
        (r"^(être \w+[éiu])(?<!mi)(?<!pri)(?<!qui)(?<!ssi)e?s?(?= )", r"\1"),
        (r" aux?$", " à"),
        (r" (?:du|des|d')$", " de"),
    )
]


@lru_cache(maxsize=20_000)
def plain_verb(verb: str) -> str:
    """One spelling for a verb, without French agreement or contraction."""
    verb = " ".join(verb.lower().replace("’", "'").split())
    for pattern, replacement in _FRENCH_VARIANTS:
        verb = pattern.sub(replacement, verb)
    return verb


def participle_of(verb: str) -> str:
    """The past participle of an English verb."""
    if verb in _PARTICIPLES or (verb.endswith("ed") and not verb.endswith("eed")):
        return _PARTICIPLES.get(verb, verb)
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ied"
    return verb.removesuffix("e") + verb[-1] * bool(_SHORT_VOWEL.search(verb)) + "ed"


def active_of(verb: str, known_verbs: Container[str]) -> str | None:
    """The active of "be regulated by" or "être régulé par"; none for any other kind of verb."""
    match verb.split():
        case ["be", participle, *particles, "by"]:
            stem = _english_stem(participle, known_verbs)
        case ["être", participle, *particles, "par"] if participle.endswith("é"):
            stem = participle[:-1] + "er"
        case _:
            return None
    return " ".join([stem, *particles]) if stem else None


def _english_stem(participle: str, known_verbs: Container[str]) -> str | None:
    if participle in _IRREGULAR or not participle.endswith("ed"):
        return _IRREGULAR.get(participle)
    stem = participle[:-2]
    if stem.endswith("i"):
        guess = stem[:-1] + "y"
    elif _DOUBLED.search(stem):
        guess = stem[:-1]
    else:
        guess = stem + "e" if _SILENT_E.search(stem) else stem
    return next((form for form in (guess, stem + "e", stem) if form in known_verbs), guess)


def relation_name(verb: str, english: bool) -> str:
    """Name a relation as the taxonomy does: "looks_at", "based_on". French keeps its infinitive."""
    first, *rest = verb.split()
    if first in ("be", "être") and rest:
        words = (
            rest if len(rest) > 1 and rest[0] != "to" else ["is" if first == "be" else "est", *rest]
        )
    else:
        words = [_third_person(first) if english else first, *rest]
    words = [_PREPOSITIONS.get(word, word) for word in words if (first, word) != ("help", "to")]
    return "_".join(words)


def _third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if verb.endswith(("ss", "us", "sh", "ch", "x", "z", "o")):
        return verb + "es"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    # The parser leaves some verbs inflected.
    return verb if re.search(r"s$|\w{3}[^e]ed$|\w{4}ing$|\W$", verb) else verb + "s"
