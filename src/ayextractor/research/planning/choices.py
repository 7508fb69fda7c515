"""Questions that set two named things side by side: the same inquiry is made about each."""

from collections.abc import Callable

from ayextractor.nlp.lexicon import labelled, words
from ayextractor.research.planning.phrasing import AUXILIARIES, Word, Words, spoken
from ayextractor.research.planning.steps import has_name, role_steps
from ayextractor.research.state import SLOT, Inquiry, Step, Test

_DIRECTIONS: dict[str, Test] = labelled(
    {
        "earlier": "earlier earliest first sooner older oldest",
        "later": "later latest last recently recent younger youngest newer newest",
        "less": "less least fewer fewest smaller shorter lower cheaper lighter slower narrower",
        "more": "more most",
    }
)
_AGES = words("older oldest younger youngest newer newest")
_LIGHT_VERBS = words("be have do")
_OPPOSITES = {"small": "large", "short": "long", "low": "high", "light": "heavy", "slow": "fast"}


def choice_in(phrase: Words) -> tuple[Test, list[Inquiry]] | None:
    names = [at for at, word in enumerate(phrase) if word.is_name]
    if len(names) < 2:
        return None
    first, second = names[-2:]
    between = {word.lower for word in phrase[first + 1 : second]}
    rest = [word for at, word in enumerate(phrase) if at not in (first, second)]
    lowers = [word.lower for word in rest]
    if "same" in lowers and between & {"and", "as"}:
        test: Test = "same"
        question = _shared(rest, lowers.index("same"))
    elif between & {"or", "and", "than"} and (measure := _measure(rest)):
        test, question = measure
    elif second - first <= 3 and (claim := _claim(phrase, first, second)):
        test, question = claim
    else:
        return None
    role = "" if test in ("all", "which") else _role(rest)
    return test, [_inquiry(phrase[at].text, role, question) for at in (first, second)]


def _inquiry(subject: str, role: str, question: str) -> Inquiry:
    steps, called = role_steps(role, subject) if role else ([], subject)
    last = Step(subtopic=question.replace(SLOT, called), question=question)
    return Inquiry(subject=subject, steps=[*steps, last])


def _role(rest: Words) -> str:
    """Whom it is really about: the builder, in "which ship's builder" or "has the builder"."""
    for at, word in enumerate(rest):
        if at and word.pos in ("NOUN", "ADJ") and has_name(word.lemma):
            before = [each.lower for each in rest[max(at - 2, 0) : at] if each.pos != "DET"]
            is_owned = bool({"has", "have", "whose", "'s", "with"} & {*before, rest[at - 1].lower})
            is_of = _next(rest, at).lower == "of" and rest[at - 1].lower not in ("same", "which")
            if (is_owned or is_of) and rest[at - 1].lower not in {*_DIRECTIONS, "same"}:
                return word.lemma
    return ""


def _next(phrase: Words, at: int) -> Word:
    return phrase[at + 1] if at + 1 < len(phrase) else Word("", pos="X")


def _run(phrase: Words, start: int, belongs: Callable[[Word], bool]) -> str:
    end = start
    while end < len(phrase) and belongs(phrase[end]):
        end += 1
    return spoken(phrase[start:end])


def _verb(rest: Words) -> int | None:
    verbs = (at for at, w in enumerate(rest) if w.pos == "VERB" and w.lemma not in _LIGHT_VERBS)
    return max(verbs, default=None)


def _shared(rest: Words, same: int) -> str:
    noun = _run(rest, same + 1, lambda word: word.is_noun)
    verb, link = _verb(rest), rest[max(same - 2, 0)]
    if link.pos != "ADP":
        return f"What is the {noun} of {SLOT}?"
    done = f" {rest[verb].lower}" if verb is not None and rest[verb].tag == "VBN" else ""
    return f"What {noun} is {SLOT}{done} {link.lower}?"


def _measure(rest: Words) -> tuple[Test, str] | None:
    places = [
        at
        for at, word in enumerate(rest)
        if word.lower in _DIRECTIONS or (word.tag in ("JJR", "RBR") and word.lower != "better")
    ]
    if not places or (rest[0].lower in AUXILIARIES and "or" not in (w.lower for w in rest)):
        return None
    at = places[-1]
    word, verb = rest[at], _verb(rest)
    test = _DIRECTIONS.get(word.lower, "more")
    if test in ("earlier", "later"):
        return test, _when(rest, verb, is_age=word.lower in _AGES)
    noun = _run(rest, at + 1, lambda each: each.is_noun or each.pos == "ADJ")
    if word.lower in ("more", "most", "less", "least", "fewer", "fewest"):
        does = rest[verb].lemma if verb is not None else "have"
        return test, f"How many {noun} does {SLOT} {does}?"
    if noun and rest[at - 1].pos == "DET" and any(each.lemma == "have" for each in rest):
        return test, f"What is the {noun} of {SLOT}?"
    return test, f"How {_OPPOSITES.get(word.lemma, word.lemma)} is {SLOT}?"


def _when(rest: Words, verb: int | None, *, is_age: bool) -> str:
    if verb is None or is_age:
        is_someone = rest[0].lower == "who" or any(has_name(w.lemma) for w in rest if w.is_noun)
        return f"When was {SLOT} {'born' if is_someone else 'created'}?"
    word, following = rest[verb], _next(rest, verb)
    if word.lower == "born" or rest[verb - 1].lemma == "be":
        return f"When was {SLOT} {word.lower}?"
    particle = f" {following.lower}" if following.tag == "RP" or following.is_noun else ""
    return f"When did {SLOT} {word.lemma}{particle}?"


def _claim(phrase: Words, first: int, second: int) -> tuple[Test, str] | None:
    """Something that is said of both, or of one of the two."""
    link, opening = phrase[first + 1].lower, phrase[0].lower
    after = [word for word in phrase[second + 1 :] if word.lower not in ("both", "?", ",")]
    if link == "and" and opening in AUXILIARIES and first <= 2 and after:
        singular = {"are": "Is", "were": "Was", "do": "Does", "have": "Has"}
        return "all", f"{singular.get(opening, phrase[0].text)} {SLOT} {spoken(after)}?"
    verbs = [at for at, word in enumerate(phrase[:first]) if word.pos in ("VERB", "AUX")]
    if link == "or" and opening in ("which", "who") and verbs and not after:
        return "which", f"Is it true that {SLOT} {spoken(phrase[verbs[0] : first]).rstrip(',:')}?"
    return None
