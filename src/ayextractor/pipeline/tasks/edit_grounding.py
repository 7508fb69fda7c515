"""A model's edit counts only if its name is in the words that the model was shown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ayextractor.core.models import Edit
from ayextractor.nlp.grounding import GroundingText, Span
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.negation import NEGATORS
from ayextractor.nlp.words import exact_words_in, numbers_in
from ayextractor.pipeline.prompting.asking import numbers_from
from ayextractor.pipeline.prompting.chunk_reader import ChunkReply
from ayextractor.pipeline.prompting.lines import PromptLine

MOST_REFERENCE_WORDS, MOST_NAME_WORDS = 8, 16
LOOKUPS_PER_CHUNK = 2
_POSSESSIVE = re.compile(r"(?:my|your|his|her|its|our|their|s[ao]n?|ses|leurs?|.+['’]s) ", re.I)


@dataclass(frozen=True)
class Anaphor:
    """Words that refer to something named elsewhere."""

    line: PromptLine
    span: Span
    """In the document."""
    query: str = ""

    @property
    def words(self) -> str:
        return self.line.words_at(self.span)

    def edit(self, replacement: str, sources: Mapping[str, GroundingText]) -> Edit | None:
        (start, end), original = self.span, self.words
        name = re.sub(r"['’]s\b.*", "", replacement) if _POSSESSIVE.match(original) else replacement
        name = name.removesuffix("'s").removesuffix("’s").removesuffix(f" ({original})")
        members = re.split(r",? and |, ", name)  # "they" may be two that are named apart
        holders = (kind for kind, text in sources.items() if all(m in text for m in members))
        source = next(holders, None)
        if source is None or len(exact_words_in(name)) > MOST_NAME_WORDS:
            return None
        kind = "definite_article" if " " in original else "pronoun"
        noun = original.rpartition(" ")[2]
        if len(original) > 1 and original.isupper() and " " not in original:
            kind, replacement = "acronym", f"{name} ({original})"
        elif self._alters_the_sense(replacement):
            return None
        elif _POSSESSIVE.match(original) and noun not in GroundingText(replacement):
            # "His daughter" states a tie of its own, so the name goes beside it.
            start, original, replacement = end - len(noun), noun, f"{noun} {replacement}"
        elif original.lower() in ("his", "its", "their", "our", "my") and replacement == name:
            replacement += LEXICONS["en"].possessive
        fields = {"original": original, "replacement": replacement, "kind": kind, "source": source}
        return Edit.model_validate({"start": start, "end": end, **fields})

    def _alters_the_sense(self, replacement: str) -> bool:
        """An edit may add a name. It may not take away a name or number, nor touch a negation."""
        original, line = self.words, self.line
        negators = NEGATORS.get(line.block.language)
        if negators and negators.first_in(original) != negators.first_in(replacement):
            return True
        lead = line.original[: self.span.start - line.start].rstrip()
        swaps_name = lead[-1:].isalpha() and original.istitle() and len(original) > len("Him")
        if swaps_name and " " not in original and original not in GroundingText(replacement):
            return True
        return not numbers_in(original) <= numbers_in(replacement)


@dataclass
class ChunkEdits:
    """What has been settled in one chunk, and what has not."""

    edits: list[Edit] = field(default_factory=list)
    unclear: list[Anaphor] = field(default_factory=list)
    rejected: int = 0

    @property
    def confidence(self) -> float:
        met = len(self.edits) + len(self.unclear) + self.rejected
        return round(len(self.edits) / met, 3) if met else 1.0

    def settle(self, reading: ChunkReply) -> None:
        """A name that only the model's running summary holds has to be looked up."""
        lines, shown = reading.lines, reading.shown
        sources = {
            "same_chunk": GroundingText(f"{shown['other_lines']} {shown['sentences']}"),
            "preceding_chunk": GroundingText(f"{shown['before']} {shown['glossary']}"),
            "document_title": GroundingText(f"{shown['document']} ; {shown['section']}"),
        }
        for number, words, name in reading.items("edits", 3):
            if words.casefold() == name.casefold():
                continue
            anaphor = self._place(lines, number, words, query=name)
            if anaphor and (edit := anaphor.edit(name, sources)):
                self.edits.append(edit)
            elif anaphor and name in GroundingText(shown["summary_so_far"]):
                self.unclear.append(anaphor)
            else:
                self.rejected += 1
        for number, words, query in reading.items("chunk_lookup", 3)[:LOOKUPS_PER_CHUNK]:
            self.unclear += filter(None, [self._place(lines, number, words, query)])
        self._spell_out(reading, sources)

    def is_free(self, span: Span) -> bool:
        taken = [Span(e.start, e.end) for e in self.edits] + [each.span for each in self.unclear]
        return all(span.end <= other.start or other.end <= span.start for other in taken)

    def _spell_out(self, reading: ChunkReply, sources: Mapping[str, GroundingText]) -> None:
        """Expand the first use of each acronym that the document defines in another chunk."""
        text = reading.shown["sentences"]
        for short, long in reading.glossary.items():
            uses = (n for n, line in enumerate(reading.lines, 1) if short in line.original)
            if short in text and long not in text:
                anaphor = self._place(reading.lines, str(next(uses, 0)), short)
                if anaphor and anaphor.words == short and short.isupper():
                    self.edits += filter(None, [anaphor.edit(long, sources)])

    def _place(
        self, lines: Sequence[PromptLine], number: str, words: str, query: str = ""
    ) -> Anaphor | None:
        """The first occurrence of some words in a line that no edit has taken yet."""
        at = [*numbers_from(number), 0][0] - 1
        if not 0 <= at < len(lines) or len(exact_words_in(words)) > MOST_REFERENCE_WORDS:
            return None
        line = lines[at]
        places = line.source.places(words) if line.block.is_prose else ()
        spans = (Span(line.start + start, line.start + end) for start, end in places)
        return next((Anaphor(line, span, query) for span in spans if self.is_free(span)), None)
