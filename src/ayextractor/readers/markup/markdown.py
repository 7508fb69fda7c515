"""Markdown, rendered to HTML so that the tags written in it are read like the rest."""

import html
import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token

from ayextractor.core.encoding import decode_text
from ayextractor.readers.markup.footnotes import mark_notes
from ayextractor.readers.markup.markdown_rules import markdown_parser
from ayextractor.readers.markup.trees import UNSEEN_TAGS, check_depth, parse_html
from ayextractor.readers.markup.walker import LoadPicture
from ayextractor.readers.markup.web_pages import html_document
from ayextractor.readers.plain_text.reader import plain_lines
from ayextractor.readers.plain_text.unwrapping import UNSPACED_BREAK
from ayextractor.readers.reading import RawDocument, ReadOptions
from ayextractor.readers.token_limit import refuse_long_text

_YAML_KEY = r"[\w\"'-][^\n:]{0,40}:(?=\s)"
_YAML_FIELDS = (
    rf"(?=(?:#.*\n|[ \t]*\n)*+{_YAML_KEY})(?>(?:{_YAML_KEY}|[ \t#\]}}-]).*\n|\n){{1,500}}?"
)
_FRONT_MATTER = re.compile(
    rf"\s*+(?:---[ \t]*\n(?!\n[A-Z]){_YAML_FIELDS}(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\n(?:.*\n){0,500}?\+\+\+)[ \t]*(?:\n|$)"
)
"""Every line must have the shape of YAML, or else the dashes are rules around some text."""
_NO_BREAK_AFTER_HASHES = re.compile("^(#{1,6})\xa0", re.MULTILINE)
"""Typed unawares on keyboards where the hash needs the Option key."""
_TITLE_FIELD = re.compile(r"^title ?[:=] *(?![>|])(.+)", re.MULTILINE | re.IGNORECASE)
_EMBEDDED_PICTURE = re.compile(r"base64,[\w+/=]+")
_HEADING_IN_HTML = re.compile(r"^ {0,3}#{1,6} \S.*", re.MULTILINE)
_VERBATIM_HTML = re.compile(r"<(?:pre|script|style|textarea|!--)", re.IGNORECASE)
_ENGULFING_TAGS = "|".join((*UNSEEN_TAGS, "pre", "xmp", "plaintext", "del", "s", "strike", "math"))
_ENGULFING_START = re.compile(rf"<({_ENGULFING_TAGS})\b[^<>]*>", re.IGNORECASE)
_HIDING_START = re.compile(
    r"<(\w++)(?=[^<>]*?(?:hidden|display: ?none|line-through))[^<>]*>", re.IGNORECASE
)
_END_TAG = re.compile(r"</(\w+)")
_UNFINISHED_TAG = re.compile(r"<(?=[^<>]*+\Z)")
_TAG_NAME = re.compile(r"</?([A-Za-z][\w-]*)")
_DIRECTIVE = re.compile(
    r"^\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]| \{#[\w-]+\}$"
    r"|\{:[ .#][^{}]{1,200}\}|\{/\*[^{}]{0,500}\*/\}"
)
"""What dialects of Markdown do not show: alerts' marks, attributes and comments."""
_INLINE_TAGS = {
    *("a", "abbr", "b", "big", "br", "cite", "code", "del", "em", "font", "i", "img", "input"),
    *("ins", "kbd", "mark", "picture", "q", "rp", "rt", "ruby", "s", "samp", "small", "source"),
    *("span", "strike", "strong", "sub", "sup", "tt", "u", "var", "video"),
    *("math", "mfrac", "mi", "mn", "mo", "mroot", "mrow", "msqrt", "msub", "msubsup", "msup"),
}
_KNOWN_TAGS = _INLINE_TAGS.union(block_names, ["pre"]).difference(["title", "iframe"])


def read_markdown(content: bytes, pictures: LoadPicture, options: ReadOptions) -> RawDocument:
    text = plain_lines(decode_text(content))
    refuse_long_text(_EMBEDDED_PICTURE.sub("", text), options)
    text = _NO_BREAK_AFTER_HASHES.sub(r"\1 ", text)
    title = ""
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
        field = _TITLE_FIELD.search(front_matter[0])
        title = field[1].strip(" \"'") if field else ""
    _, body = parse_html(f"<body>{_rendered(text, options)}", options)
    mark_notes({"": body})
    return html_document([body], "md", title, pictures, options)


def _rendered(text: str, options: ReadOptions) -> str:
    # The parser drops what is nested past its own limit, so that limit lies beyond ours.
    parser = markdown_parser(options.max_nesting + 2)
    environment: dict[str, object] = {}
    tokens = parser.parse(text, environment)
    for token in tokens:
        check_depth(token.level, options)
        if token.type == "html_block":
            token.content = _html_block(token.content, parser)
        if token.children:
            token.children = list(_inline_tokens(token.children))
    return str(parser.renderer.render(tokens, parser.options, environment))


def _html_block(content: str, parser: MarkdownIt) -> str:
    """A heading typed right under a tag is meant as a heading, though CommonMark denies it."""
    content = _without_loose_ends(content)
    if _VERBATIM_HTML.search(content):
        return content
    return _HEADING_IN_HTML.sub(lambda line: parser.render(_DIRECTIVE.sub("", line[0])), content)


def _without_loose_ends(content: str) -> str:
    """Disarm what a block of HTML leaves open, as that would hide the rest of the file."""
    comments, end, rest = content.rpartition("-->")
    content = comments + end + _UNFINISHED_TAG.sub("&lt;", rest.replace("<!--", "&lt;!--"))
    closed = {name.lower() for name in _END_TAG.findall(content)}
    content = _ENGULFING_START.sub(lambda tag: tag[0] if tag[1].lower() in closed else "", content)
    return _HIDING_START.sub(
        lambda tag: tag[0] if tag[1].lower() in (*closed, "img") else f"<{tag[1]}>", content
    )


def _parts_digits(tokens: Sequence[Token], index: int) -> bool:
    before, after = (tokens[at % len(tokens)].content for at in (index - 1, index + 1))
    return 0 < index < len(tokens) - 1 and before[-1:].isdigit() and after[:1].isdigit()


def _inline_tokens(tokens: Sequence[Token]) -> Iterator[Token]:
    closed = {name.lower() for token in tokens for name in _END_TAG.findall(token.content)}
    for index, token in enumerate(tokens):
        if token.type == "text":
            token.content = _DIRECTIVE.sub("", token.content)
        elif token.type == "html_inline":
            name = _TAG_NAME.match(token.content)
            if name and name[1].lower() not in _KNOWN_TAGS:  # As in Vec<String>.
                token.content = html.escape(token.content)
            elif name and _ENGULFING_START.match(token.content) and name[1].lower() not in closed:
                continue
        elif token.markup in ("*", "**") and _parts_digits(tokens, index):  # As in 2*3*4.
            yield Token("text", "", 0, content=token.markup)
            continue
        elif token.type == "softbreak" and 0 < index < len(tokens) - 1:
            edges = tokens[index - 1].content[-1:] + tokens[index + 1].content[:1]
            if UNSPACED_BREAK.fullmatch(edges):
                continue
        yield token
