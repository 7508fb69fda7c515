from datetime import date

import pytest

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.dates import date_of
from ayextractor.readers.folders import documents_in_file
from ayextractor.readers.mail.claims import mail_claims
from ayextractor.readers.mail.messages import parse_mail, part_content
from ayextractor.readers.parsing import parse
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import load_source
from tests.documents import document, texts
from tests.office_files import compound_file, eml, mbox, msg_storage

OPTIONS = ReadOptions()
FIRST = "The slates cost 74 euros a pallet.\n\nThey come from Oxlow in May."
REPLIES = {
    "marks": {
        "text": "Agreed.\n\nOn 4 March 2024, Ana Roos wrote:\n"
        "> The slates cost 74\n> euros a pallet.\n>\n> They come from Oxlow in May.\n"
    },
    "outlook": {
        "text": "Agreed.\n\n-----Original Message-----\nFrom: Ana Roos\nSent: 4 March 2024\n"
        f"Subject: Slates\n\n{FIRST}"
    },
    "html": {
        "text": "See the page.",
        "html": '<p>Agreed.</p><div>On 4 March 2024, Ana Roos wrote:</div><blockquote type="cite">'
        "<p>The slates cost <b>74</b> euros a pallet.</p>They come from Oxlow in May.</blockquote>",
    },
}


def body(path, **how):
    elements = parse(load_source(path, OPTIONS, **how), "eml", OPTIONS).elements
    return [element.text for element in elements[4:]]


def test_the_headers_are_text_metadata_and_claims():
    content = eml("Café Lumière opens in May.", "Öffnung")
    result = document(content, "saved.txt")
    assert texts(result) == [
        "Öffnung",
        "From: Ana Roos <ana@example.org>",
        "Date: 4 March 2024, 09:00 +0100",
        "To: Holt, Zoë <zoe@example.org>; crew@example.org",
        "Café Lumière opens in May.",
    ]
    assert (result.title, result.mail.sender) == ("Öffnung", "Ana Roos <ana@example.org>")
    assert date_of(content, result.enriched_text) == date(2024, 3, 4)
    claims = mail_claims(result)
    assert [claim.sentence for claim in claims] == [
        "Ana Roos sent Öffnung on 4 March 2024",
        "Ana Roos wrote to Holt, Zoë about “Öffnung” on 4 March 2024",
        "Ana Roos wrote to crew@example.org about “Öffnung” on 4 March 2024",
    ]
    for end in (claims[1].subject_entity, claims[1].object_entity):
        assert result.enriched_text[end.start : end.end] == end.name


@pytest.mark.parametrize("ending", [b"\r\n", b"\r", b"  \n"])
def test_line_ends_and_padding_change_nothing(ending):
    content = (
        b"From: a@example.org\nContent-Type: text/plain; charset=utf-8\n"
        b"Content-Transfer-Encoding: quoted-printable\n\nThe caf=C3=A9 op=\nens.\n"
    )
    assert texts(document(content.replace(b"\n", ending), "a.eml"))[-1] == "The café opens."


def test_a_comparison_at_the_start_of_a_line_is_no_quote():
    assert texts(document(eml("Discounts:\n\n>5 units: 10%"), "a.eml"))[-1] == ">5 units: 10%"


def test_a_typed_memo_is_no_message():
    assert document("From: Ana\nTo: Zoë\nSubject: Slates\n\nThey came.", "memo.txt").mail is None


def test_flowed_lines_and_a_legacy_charset_are_decoded():
    head = b"From: a@example.org\nContent-Type: text/plain; charset=koi8-r; format=flowed\n\n"
    assert texts(document(head + "Да, \nВолга.".encode("koi8-r"), "a.eml"))[-1] == "Да, Волга."


@pytest.mark.parametrize("style", REPLIES)
def test_a_quote_is_kept_unless_its_original_is_read_with_it(tmp_path, style):
    (reply := tmp_path / "reply.eml").write_bytes(
        eml(subject="RE: Slates", day=5, **REPLIES[style])
    )
    (tmp_path / "first.eml").write_bytes(eml(FIRST))
    alone = body(reply)
    assert alone[:2] == ["Agreed.", "Quoted from an earlier message"] and "Ana Roos" in alone[2]
    assert alone[3:] == FIRST.split("\n\n")
    assert body(reply, with_folder=True) == ["Agreed."]


def test_a_mailbox_holds_each_paragraph_once_whoever_quotes_it(tmp_path):
    messages = [
        eml("Good.\n\n> Agreed.\n>> They come in May.\n>>\n>> From Oxlow.", "Re: Slates", 6),
        eml("Agreed.\n\n> They come in May.\n>\n> From Oxlow.", "Re: Slates", 5),
        eml("From Oxlow."),
    ]
    (path := tmp_path / "Inbox").write_bytes(mbox(*messages))
    assert [body(member) for member in documents_in_file(path, OPTIONS)[0]] == [
        ["From Oxlow."],
        ["Agreed.", "Quoted from an earlier message", "They come in May."],
        ["Good."],
    ]


def test_the_question_above_an_answer_stays(tmp_path):
    reply = eml("> Hello.\n>\n> Is May too late?\n\nNo.", "Re: Slates", 5)
    (path := tmp_path / "a.mbox").write_bytes(mbox(eml("Hello.\n\nIs May too late?"), reply))
    said = body(documents_in_file(path, OPTIONS)[0][1])
    assert said == ["Quoted from an earlier message", "Is May too late?", "Reply", "No."]


def outlook_message():
    inner = msg_storage({0x37: "Quote", 0x1000: "Lead costs more."}, 24)
    parts = {
        "__recip_version1.0_#00000000": msg_storage({0x3001: "Zoë", 0x39FE: "z@example.org"}, 8),
        "__attach_version1.0_#00000000": msg_storage({0x3707: "a.txt", 0x3701: b"Slate is."}, 8),
        "__attach_version1.0_#00000001": msg_storage(
            {0x3001: "Quote"}, 8, **{"__substg1.0_3701000D": inner}
        ),
    }
    own = {0x37: "Slates", 0xC1A: "Roos, Ana", 0xC1F: "/O=X/CN=ANA", 0x1000: "See both."}
    return compound_file(msg_storage(own, **parts))


def test_an_outlook_message_gives_its_people_and_attachments(tmp_path):
    (path := tmp_path / "a.msg").write_bytes(outlook_message())
    paths, _ = documents_in_file(path, OPTIONS)
    mail, note, inner = (load_source(each, OPTIONS) for each in paths)
    assert texts(document(mail.content, mail.filename)) == [
        "Slates",
        "From: Roos, Ana",
        "To: Zoë <z@example.org>",
        "Attachments: a.txt; Quote.eml",
        "See both.",
    ]
    assert note.content == b"Slate is."
    assert texts(document(inner.content, inner.filename)) == ["Quote", "Lead costs more."]
    assert [part_content(part).strip() for part in parse_mail(mail.content).attachments] == [
        b"",
        b"",
    ]


MIXED = b"From: a@b.c\nContent-Type: multipart/mixed; boundary=x\n\n"


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        (b"From: a@b.c\nContent-Type: application/pkcs7-mime\n\nMIAG", None, "encrypted"),
        (eml("-----BEGIN PGP MESSAGE-----\n\nhQEM"), None, "encrypted"),
        (b"From: a@b.c\nContent-Type: multipart/mixed; boundary=x\n\nNo part.", None, "damaged"),
        (outlook_message()[:1500], None, "damaged"),
        (
            b"From: a@b.c\n" + b"Content-Type: message/rfc822\n\n" * 3000,
            DocumentTooLarge,
            "too deeply nested",
        ),
        (MIXED + b"--x\n\n" * 6000, DocumentTooLarge, "5,000 parts"),
        (MIXED + b"--x\n" + b"\n" * 1_100_000, DocumentTooLarge, "too many lines"),
        (b"From: a@b.c\n" + b"To: d@e.f\n" * 30_000, DocumentTooLarge, "too many headers"),
    ],
    ids=range(8),
)
def test_a_protected_or_damaged_message_is_refused(content, error, cause):
    with pytest.raises(error or UnreadableDocument, match=cause):
        document(content, "a.eml")
