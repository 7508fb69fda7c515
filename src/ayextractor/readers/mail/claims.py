"""A message's headers as claims: who sent what to whom, and when."""

from itertools import takewhile

from ayextractor.core.models.claims import Claim, Evidence, Mention, TemporalScope
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.readers.cleaning import clean_line

MAX_RECIPIENTS = 50
"""A longer list is a mailing, of which the first are enough to show."""
_HEADER_LINES = ("From: ", "Date: ", "To: ", "Cc: ", "Bcc: ")


def mail_claims(document: ExtractionResult) -> list[Claim]:
    mail, text = document.mail, document.enriched_text
    lines = list(takewhile(lambda b: text.startswith(_HEADER_LINES, b.start), document.blocks[1:6]))
    if mail is None or not lines:
        return []
    evidence = Evidence.of(document, 0, lines[-1].end)
    sender = _person(mail.sender, evidence, lines[0].start)
    if sender is None:
        return []
    qualifiers, time = {}, None
    if mail.date:
        day = evidence.quote.partition("\nDate: ")[2].partition(",")[0]
        qualifiers["on"] = f"on {day}"
        start = mail.date.partition("T")[0]
        time = TemporalScope(type="point", start=start, granularity="day", raw_expression=day)

    def claim(predicate: str, verb: str, other: Mention, about: dict[str, str]) -> Claim:
        return Claim.create(
            subject=sender.name,
            predicate=predicate,
            object=other.name,
            verb=verb,
            qualifiers=about | qualifiers,
            temporal_scope=time,
            confidence=1,
            evidence=evidence,
            subject_entity=sender,
            object_entity=other,
        )

    claims, about = [], {}
    if subject := clean_line(mail.subject):
        message = Mention(name=subject, entity_type="document", start=0, end=len(subject))
        claims.append(claim("sent", "send", message, {}))
        about = {"about": f"about “{subject}”"}
    for recipient in [*mail.to, *mail.cc, *mail.bcc][:MAX_RECIPIENTS]:
        if person := _person(recipient, evidence, lines[0].end):
            claims.append(claim("wrote to", "write to", person, about))
    return list({each.id: each for each in claims}.values())


def _person(written: str, headers: Evidence, after: int) -> Mention | None:
    name = clean_line(written).partition(" <")[0]
    start = headers.quote.find(name, after) if name else -1
    if start < 0:
        return None
    return Mention(name=name, entity_type="person", proper=True, start=start, end=start + len(name))
