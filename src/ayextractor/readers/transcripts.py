"""VTT and SRT captions as whole sentences, by speaker, under headings that give their time."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from webvtt import Caption, WebVTT
from webvtt.errors import MalformedCaptionError, MalformedFileError

from ayextractor.core.encoding import decode_text
from ayextractor.core.errors import UnreadableDocument
from ayextractor.nlp.words import STOP_WORDS
from ayextractor.readers.plain_text.reader import plain_lines
from ayextractor.readers.reading import Element, RawDocument, ReadOptions
from ayextractor.readers.token_limit import refuse_dense_markup

SECTION_SECONDS = 30
"""A section ends with the first sentence that runs past this."""
LONGEST_TURN_SECONDS = 60
"""Captions without punctuation are cut here."""
PAUSE_SECONDS = 3

_VOICE = re.compile(r"<v(?:\.[^\s>]{0,100})?\s+([^<>]{1,200})>")
_TAG = re.compile(r"</?[a-z][^<>]{0,200}>|<[\d:.]{5,15}>|\{\\[^{}]{0,200}\}", re.IGNORECASE)
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–](?!\d))\s*")
_NAME = re.compile(r"\[?([^\W\d_][\w.'’,()/ -]{0,50})(?:\]:?|:) +(?=\S)")
_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bMrs)(?<!\.\.)[.!?。！？][\"'”’)\]]*$")


@dataclass(slots=True)
class _Turn:
    start: int
    end: int
    speaker: str | None
    """Empty for a new speaker with no name, and None where the captions tell of no change."""
    text: str


def read_transcript(content: bytes, format_name: str, options: ReadOptions) -> RawDocument:
    text = plain_lines(decode_text(content)).replace("\xa0", " ").strip()
    refuse_dense_markup(len(text) // 10, options)
    lines = [line.strip() or line for line in text.split("\n")]  # A line of spaces ends no cue.
    try:
        cues = WebVTT.from_buffer(lines, format_name).captions
    except (MalformedFileError, MalformedCaptionError) as error:
        cause = f"the {format_name.upper()} file is damaged ({error})"
        raise UnreadableDocument(cause, fix="export it again") from error
    sections: list[list[_Turn]] = []
    for turn in _turns(sorted(cues, key=lambda cue: cue.start_in_seconds)):
        if not sections or turn.start - sections[-1][0].start >= SECTION_SECONDS:
            sections.append([])
        sections[-1].append(turn)
    lost = text.count("-->") - len(cues) - sum(cue.raw_text.count("-->") for cue in cues)
    return RawDocument(
        format=format_name,
        elements=[element for section in sections for element in _section(section)],
        warnings=[f"{lost} of its captions are malformed and were not read"] if lost > 0 else [],
    )


def _section(turns: list[_Turn]) -> Iterator[Element]:
    end = max(turn.end for turn in turns)
    yield Element(kind="heading", level=1, text=f"{_clock(turns[0].start)}–{_clock(end)}")
    for turn in turns:
        text = f"{turn.speaker}: {turn.text}" if turn.speaker else turn.text
        yield Element(kind="paragraph", text=text, zone="body")


def _turns(cues: list[Caption]) -> list[_Turn]:
    """A sentence goes on over its captions, and past another speaker's interjection."""
    turns: list[_Turn] = []
    for line in _lines(cues):
        if line.speaker is None:
            reach, line.speaker = 1, turns[-1].speaker if turns else ""
        else:
            reach = 2 if line.speaker else 0
        own = next((t for t in turns[: -reach - 1 : -1] if t.speaker == line.speaker), None)
        if own and _continues(own, line, is_interrupted=own is not turns[-1]):
            own.text, own.end = f"{own.text} {line.text}", max(own.end, line.end)
        else:
            turns.append(line)
    return turns


def _continues(turn: _Turn, line: _Turn, is_interrupted: bool) -> bool:
    length, has_paused = line.start - turn.start, line.start - turn.end > PAUSE_SECONDS
    if _SENTENCE_END.search(turn.text[-20:]):
        return not is_interrupted and not has_paused and length < SECTION_SECONDS
    if line.start < turn.end - 1 and line.end == turn.end:  # The next line of the same caption.
        return True
    word = re.split(r"\W", line.text)[0]
    starts_anew = word.istitle() and word != "I" and word.lower() in STOP_WORDS
    is_apart = (is_interrupted or has_paused) and not word.islower()
    return length < LONGEST_TURN_SECONDS and not starts_anew and not is_apart


def _lines(cues: list[Caption]) -> Iterator[_Turn]:
    shown: list[str] = []
    is_rolling = _is_rolling(cues)
    for cue in cues:
        before, shown = shown, []
        for raw in re.split(r"\n|(?=<v[ .])", cue.raw_text):
            text = " ".join(html.unescape(_TAG.sub("", raw)).split())
            shown.append(text)
            speaker, text = _spoken(text, _VOICE.match(raw.strip()))
            if text and not (is_rolling and shown[-1] in before):
                yield _Turn(cue.start_in_seconds, cue.end_in_seconds, speaker, text)


def _is_rolling(cues: list[Caption]) -> bool:
    """Live and automatic captions show each line again, above the next."""
    lines = [cue.text.strip().split("\n") for cue in cues]
    repeats = sum(a[-1].strip() == b[0].strip() for a, b in pairwise(lines))
    return repeats > len(cues) / 3 and any(len(each) > 1 for each in lines)


def _spoken(text: str, voice: re.Match[str] | None) -> tuple[str | None, str]:
    if voice:
        return html.unescape(voice[1]).strip(), text
    change = _NEW_SPEAKER.match(text)
    text = text[change.end() :] if change else text
    if (name := _NAME.match(text)) and _is_name(name[1].split()) and ":" in name[0]:
        return name[1], text[name.end() :]
    return "" if change else None, text


def _is_name(words: list[str]) -> bool:
    return len(words) <= 5 and words[0][0].isupper() and not words[-1][0].islower()


def _clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
