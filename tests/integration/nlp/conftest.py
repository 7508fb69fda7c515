import pytest

from ayextractor.nlp.parse import Parse, ParsedSpan
from ayextractor.nlp.parser import load_parser
from tests.unit.nlp.analysis import analyze_parse


@pytest.fixture(scope="session")
def parse(models_dir):
    def parse_paragraphs(text, language="en"):
        paragraphs = text.split("\n\n")
        spans, start = [], 0
        results = load_parser(language, models_dir).parse(paragraphs)
        for paragraph, parsed in zip(paragraphs, results, strict=True):
            spans.append(ParsedSpan(start=start, language=language, parsed=parsed))
            start += len(paragraph) + 2
        return Parse(spans=spans)

    return parse_paragraphs


@pytest.fixture(scope="session")
def analyze(parse):
    def analyze_text(text, language="en", *, resolve=True):
        return analyze_parse(text, parse(text, language), resolve=resolve)

    return analyze_text
