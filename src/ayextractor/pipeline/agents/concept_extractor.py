"""The concept extractor: claims from the parse of the prose, and from the rows of tables."""

from dataclasses import dataclass

from ayextractor.core.models import Claim
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig, module
from ayextractor.nlp.claims import extract_claims
from ayextractor.pipeline.outputs import Decontextualization
from ayextractor.pipeline.steps.text import Named, report_unparsed
from ayextractor.readers.table_claims import table_claims


@dataclass(frozen=True)
class Resolved(Named):
    edits: Decontextualization


@module("extract.local", "1.0.0", "Extracting claims")
def extract(data: Resolved, config: NoConfig, ctx: Context) -> list[Claim]:
    report_unparsed(data, ctx)
    stated = extract_claims(data.document, data.sentences(), data.names.mentions, data.edits.edits)
    return sorted([*stated, *table_claims(data.document)], key=lambda claim: claim.evidence.start)
