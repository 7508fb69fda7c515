"""How much a document counts: its trust, and the group of documents that count as one source."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from fnmatch import fnmatchcase

from ayextractor.config.corpus import CorpusSettings
from ayextractor.engine.context import Context
from ayextractor.library.near_duplicates import BUCKET_CANDIDATES, buckets_of, compare
from ayextractor.research.sources import urls
from ayextractor.research.sources.access import SourceAccess
from ayextractor.research.sources.document_effects import loaded_texts
from ayextractor.research.sources.texts import SourceOrigin, SourceText

DEFAULT_TRUST = {"library": 1.0, "file": 1.0, "url": 0.9, "arxiv": 0.9, "github": 0.8, "web": 0.6}
PLUGIN_TRUST = 0.8


def trust_in(origin: SourceOrigin, rules: Mapping[str, float]) -> float:
    """The longest host or pattern that fits decides, and else the kind."""
    host = f".{urls.host_of(origin.url)}" if origin.url else ""
    places = (origin.filename, origin.path, origin.url)
    names = [name.lower().replace("\\", "/") for name in places if name]
    rules = {rule.lower().replace("\\", "/"): trust for rule, trust in rules.items()}
    fitting = [
        rule
        for rule in rules
        if host.endswith(f".{rule.removeprefix('www.').lstrip('.')}")
        or any(name == rule or fnmatchcase(name, rule) for name in names)
    ]
    if fitting:
        return rules[max(sorted(fitting), key=len)]
    return rules.get(origin.kind, DEFAULT_TRUST.get(origin.kind, PLUGIN_TRUST))


async def groups_with(
    ctx: Context, earlier: Mapping[str, str], document_ids: Sequence[str]
) -> dict[str, str]:
    """The groups of the earlier documents, which stay as they are, and of these."""
    ids = list(dict.fromkeys([*earlier, *document_ids]))
    if len(ids) == len(earlier):
        return dict(earlier)

    async def perform() -> dict[str, str]:
        texts = await loaded_texts(ctx, ids)
        return grouped(texts, earlier, ctx.service(SourceAccess).settings)

    return await ctx.typed_effect("groups", [ids, earlier], dict[str, str], perform)


def grouped(
    texts: Sequence[SourceText], earlier: Mapping[str, str], thresholds: CorpusSettings
) -> dict[str, str]:
    """A group is named after its first member: by its site, or else by its id."""
    prints = [text.fingerprints.of_file(text.sha256, text.format, datetime.min) for text in texts]
    sites = [text.origin.url and urls.site_of(text.origin.url) for text in texts]
    firsts = list(range(len(texts)))
    met: defaultdict[int | str, list[int]] = defaultdict(list)
    for at, (own, site) in enumerate(zip(prints, sites, strict=True)):
        keys: list[int | str] = [*buckets_of(own), *filter(None, [site])]
        for other in {other for key in keys for other in met[key][:BUCKET_CANDIDATES]}:
            if (site and site == sites[other]) or compare(own, prints[other], thresholds):
                low, high = sorted((firsts[at], firsts[other]))
                firsts = [low if first == high else first for first in firsts]
        for key in keys:
            met[key].append(at)
    names = [
        earlier.get(text.document_id) or site or text.document_id
        for text, site in zip(texts, sites, strict=True)
    ]
    return {text.document_id: names[firsts[at]] for at, text in enumerate(texts)} | dict(earlier)
