"""Five fingerprints of a document, from the same bytes to merely the same sections."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

import numpy as np

from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models import DocumentFingerprint, ExtractionResult
from ayextractor.core.models.base import Frozen
from ayextractor.core.tokens import UNSPACED

# Finished runs hold these fingerprints, so their words are split here and never change with
# nlp/words.py. Punctuation is dropped except where it tells 1.5 from 15, .5 from 5, -$5 from $5,
# an accountant's (5) from 5, and x < 5 from x > 5.
NUMBER = r"\(\d[\d.,]*\)|(?<!\w)[-−–]?[$£€¥]?\.?\d+(?:[.,:/]\d+)*"
WORD = re.compile(rf"{NUMBER}|[{UNSPACED}$£€¥<>≤≥=≠+±×÷%‰]|[^\W_{UNSPACED}]+")
SHINGLE_WORDS = 3
PERMUTATIONS = 128
ANCHOR_WORDS = 12


class TextFingerprints(Frozen):
    """The four fingerprints that depend on the text alone."""

    content_hash: str
    """Empty for a document without text, which is like no other."""
    structural_hash: str
    """The 64-bit SimHash of word shingles, in hexadecimal."""
    semantic_hash: str
    """The MinHash of word shingles, eight hexadecimal digits a permutation."""
    constellation: list[str]

    def of_file(self, sha256: str, format: str, at: datetime) -> DocumentFingerprint:
        """All five, with the one that depends on the bytes."""
        return DocumentFingerprint(
            exact_hash=sha256, timestamp=at, source_format=format, **dict(self)
        )


def fingerprint_text(document: ExtractionResult) -> TextFingerprints:
    words = _words(document.enriched_text)
    starts = range(max(len(words) - SHINGLE_WORDS + 1, 1))
    shingles = {" ".join(words[at : at + SHINGLE_WORDS]).encode() for at in starts}
    digests = b"".join(hashlib.blake2b(shingle, digest_size=8).digest() for shingle in shingles)
    return TextFingerprints(
        content_hash=text_hash(document.enriched_text) if document.raw_text.strip() else "",
        structural_hash=_simhash(digests),
        semantic_hash=_minhash(digests),
        constellation=sorted(set(_anchors(document))),
    )


def text_hash(text: str) -> str:
    """A hash of every character, apart from where lines and paragraphs break.

    The prefix keeps it from ever equalling a hash of the bare words, which format 1 holds.
    """
    lines = unicodedata.normalize("NFC", text).rstrip().splitlines()
    return sha256_hex("text\n" + " ".join(line.rstrip() for line in lines if line.strip()))


def _words(text: str) -> list[str]:
    """Compatibility forms stay as they are, or 10⁶ would be 106."""
    return WORD.findall(unicodedata.normalize("NFC", text).casefold())


def _simhash(digests: bytes) -> str:
    bits = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, 64)
    return np.packbits(2 * bits.sum(axis=0) > len(bits)).tobytes().hex()


def _minhash(digests: bytes) -> str:
    """Libraries store this, so it is worked out here: datasketch's values vary with its version.

    Each permutation is a * x + b modulo 2⁶⁴, with an odd a. The low half of its least value is
    kept, since the high half is mostly zeros.
    """
    hashes = np.frombuffer(digests, "<u8")
    drawn = np.frombuffer(hashlib.shake_128(b"minhash").digest(16 * PERMUTATIONS), "<u8")
    least = (int(((a | 1) * hashes + b).min()) for a, b in drawn.reshape(-1, 2))
    return "".join(f"{value % 2**32:08x}" for value in least)


def _anchors(document: ExtractionResult) -> Iterator[str]:
    """One for each section: its heading with its first and last words."""
    text = document.enriched_text
    starts = sorted({0, *(section.start_position for section in document.structure.sections)})
    for start, end in pairwise([*starts, len(text)]):
        if words := _words(text[start:end]):
            yield sha256_hex(" ".join(words[: 2 * ANCHOR_WORDS] + words[-ANCHOR_WORDS:]))[:16]
