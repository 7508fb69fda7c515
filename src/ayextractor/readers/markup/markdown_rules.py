"""A Markdown parser that keeps the text which CommonMark and its extensions let vanish."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from mdit_py_plugins.footnote import footnote_plugin

_RAW_BLOCKS = {
    "<!--": "-->",
    r"<\?": r"\?>",
    r"<!\[CDATA\[": r"\]\]>",
    **{rf"<{tag}\b": f"</{tag}>" for tag in ("pre", "script", "style", "textarea")},
}
"""The HTML blocks that run on past blank lines, with what ends each."""
_RAW_MARKS = [
    re.compile(f"(?P<start>{start})|{end}", re.IGNORECASE) for start, end in _RAW_BLOCKS.items()
]


def markdown_parser(max_nesting: int) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": max_nesting})
    parser.enable(["table", "strikethrough"]).use(footnote_plugin, inline=False)
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("html_block", _closed_html_block, {"alt": interrupts})
    parser.core.ruler.after("block", "surplus_cells", _keep_surplus_cells)
    parser.core.ruler.before("footnote_tail", "uncalled_notes", _keep_uncalled_notes)
    return parser


def _closed_html_block(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A comment or script that is not closed before the next one opens is only text."""
    start = state.bMarks[line] + state.tShift[line]
    if not state.src.startswith("<", start):
        return False
    for marks in _RAW_MARKS:
        if opening := marks.match(state.src, start):
            following = marks.search(state.src, opening.end())
            if opening["start"] and (following is None or following["start"]):
                return False
    return html_block(state, line, end_line, silent)


def _keep_surplus_cells(state: StateCore) -> None:
    """The cells for which the header has no column go into the last one."""
    lines = state.src.split("\n")
    cells = []
    for previous, token in pairwise(state.tokens):
        if token.type == "inline" and previous.type == "td_open":
            cells.append(token)
        elif token.type == "tr_close" and cells and cells[0].map:
            written = escapedSplit(lines[cells[0].map[0]].lstrip("> \t").removeprefix("|"))
            surplus = [cell.strip() for cell in written[len(cells) :] if cell.strip()]
            cells[-1].content = " | ".join([cells[-1].content, *surplus])
            cells = []


def _keep_uncalled_notes(state: StateCore) -> None:
    """A note that nothing calls stays where it is, as ordinary text."""
    numbers = state.env.get("footnotes", {}).get("refs", {})
    kept = []
    is_uncalled = False
    for token in state.tokens:
        if token.type == "footnote_reference_open":
            is_uncalled = numbers[f":{token.meta['label']}"] < 0
        if not (is_uncalled and token.type.startswith("footnote_reference_")):
            kept.append(token)
    state.tokens = kept
