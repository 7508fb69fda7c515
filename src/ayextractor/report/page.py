"""report.html: one file that holds its own data, style and script, and may load nothing else."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ayextractor.core.models import Argument, Claim, Contradiction, Section, Theme
from ayextractor.core.models.documents import section_position
from ayextractor.core.models.graph import Graph
from ayextractor.graph.digests.ranking import ClaimRanker
from ayextractor.report.citations import marked_pieces, tags_of
from ayextractor.report.payload import build_payload, ranked_entities

KEY_FACTS = 12
TEMPLATES_DIR = Path(__file__).parent / "templates"
BUNDLE_DIR = Path(__file__).parent / "static"
"""What `npm run build` makes of web/. An install whose build failed has none."""
TEMPLATES = Environment(
    loader=FileSystemLoader(TEMPLATES_DIR),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_report(
    *,
    title: str,
    filename: str,
    language: str,
    summary: str,
    themes: list[Theme],
    graph: Graph,
    claims: list[Claim],
    sections: list[Section],
    warnings: list[str],
    facts: dict[str, str],
    arguments: Sequence[Argument] = (),
    contradictions: Sequence[Contradiction] = (),
    unchecked: bool = False,
) -> str:
    """Return the whole page. `facts` are short label and value pairs for its header."""
    script, style = _script_and_style()
    page = TEMPLATES.get_template("report.html.j2").render(
        title=title or filename,
        filename=filename,
        language=language,
        paragraphs=[paragraph for paragraph in summary.split("\n\n") if paragraph.strip()],
        themes=themes,
        arguments=arguments,
        key_facts=[_card(claim, sections) for claim in _key_facts(graph, claims)],
        contradictions=contradictions,
        unchecked=unchecked,
        warnings=warnings,
        facts=facts,
        policy=content_security_policy(),
        style=Markup(style),
        script=Markup(script),
        payload=_inert_json(build_payload(themes, graph, claims, sections)) if script else "",
    )
    # A file name that is not valid Unicode arrives with lone surrogates, which UTF-8 refuses.
    return page.encode(errors="replace").decode()


def _script_and_style() -> tuple[str, str]:
    """There is no script where web/ was not built."""
    sheets = [TEMPLATES_DIR / "palette.css", TEMPLATES_DIR / "page.css", BUNDLE_DIR / "report.css"]
    script, *styles = (
        file.read_text(encoding="utf-8") if file.exists() else ""
        for file in (BUNDLE_DIR / "report.js", *sheets)
    )
    return script, "".join(styles)


def _key_facts(graph: Graph, claims: Sequence[Claim]) -> list[Claim]:
    """The best sentences about the leading entities, and failing those the most readable."""
    ranker, leading = ClaimRanker(graph, claims), ranked_entities(graph)[:KEY_FACTS]
    chosen = ranker.rank_claims(list(dict.fromkeys(e.canonical_name for e in leading)), KEY_FACTS)
    if len(chosen) < KEY_FACTS:
        quotes = {claim.evidence.quote for claim in chosen}
        others = sorted(claim.id for claim in claims if claim.evidence.quote not in quotes)
        chosen += ranker.rank_ids(others, KEY_FACTS - len(chosen))
    return chosen


def _card(claim: Claim, sections: list[Section]) -> dict[str, Any]:
    position = section_position(sections, claim.evidence.start)
    return {
        "claim": claim,
        "pieces": list(marked_pieces(claim)),
        "section": "" if position is None else sections[position].title,
        "tags": tags_of(claim),
    }


def _inert_json(data: object) -> Markup:
    """JSON with no `<`, the only character that can end or disturb a script element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return Markup(text.replace("<", "\\u003c"))


def content_security_policy() -> str:
    """Allow exactly today's script and style, and no string to become markup."""
    script, style = _script_and_style()
    return "; ".join(
        [
            "default-src 'none'",
            f"script-src {_hash_source(script)}",
            f"style-src {_hash_source(style)}",
            "base-uri 'none'",
            "form-action 'none'",
            "require-trusted-types-for 'script'",
        ]
    )


def _hash_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
