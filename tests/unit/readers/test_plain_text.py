import codecs
import textwrap
import unicodedata

import pytest

from tests.documents import document, outline, texts

PROSE = (
    "The harbour master walked along the quay with Odile Varnack and Tobin Quarrel before the "
    "morning tide. They met Mr. Brimm of the Skerrow Harbour Trust, who had counted 12. Then they "
    "went home by the sea wall and spoke of nothing else."
)
SENTENCES = {
    "fr": "Hélène a payé 12 € à l’école – un prix “très élevé” pour le cœur du marché.",
    "de": "Der Fährmann grüßt die Gäste, während das Schiff über den Fluss fährt.",
    "es": "¿Cuándo llegará el señor Muñoz al puerto? Mañana, después de la reunión.",
    "pt": "A embarcação não saiu do cais porque a tripulação está à espera da maré.",
    "en": "The café charges £3 for a naïve “special” — it’s worth it.",
    "pl": "Łódź rybacka wypłynęła z portu o świcie, a załoga śpiewała piosenkę o morzu.",
    "cs": "Přístav se zavírá v pátek večer a všechny lodě musí odplout před bouří.",
    "tr": "Balıkçılar sabah erkenden denize açıldı ve akşam üzeri limana döndü.",
    "ru": "Паром отправляется из гавани каждое утро в шесть часов, если море спокойно.",
    "el": "Το πλοίο φεύγει από το λιμάνι κάθε πρωί στις έξι, αν η θάλασσα είναι ήρεμη.",
    "he": "המעבורת יוצאת מהנמל בכל בוקר בשעה שש אם הים שקט.",
    "ar": "تغادر العبارة الميناء كل صباح في الساعة السادسة إذا كان البحر هادئا.",
    "ja": "港では、毎朝六時に連絡船が出発します。",
    "zh": "渡船每天早上六点从港口出发，灯塔管理员记录潮水的高度。",
    "zh-Hant": "渡船每天早上六點從港口出發，燈塔管理員記錄潮水的高度。",
    "ko": "여객선은 매일 아침 여섯 시에 항구에서 출발합니다.",
}
LEGACY = {
    **dict.fromkeys(("de", "es", "pt", "en"), ("cp1252",)),
    "fr": ("cp1252", "mac_roman"),
    "pl": ("cp1250", "iso8859_2"),
    "cs": ("cp1250", "iso8859_2"),
    "tr": ("cp1254",),
    "ru": ("cp1251", "koi8_r", "cp866"),
    "el": ("cp1253",),
    "he": ("cp1255",),
    "ar": ("cp1256",),
    "ja": ("shift_jis", "euc_jp", "iso2022_jp"),
    "zh": ("gbk",),
    "zh-Hant": ("big5",),
    "ko": ("euc_kr",),
}
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be")


@pytest.mark.parametrize(
    ("language", "encoding"), [(name, code) for name, codes in LEGACY.items() for code in codes]
)
def test_one_sentence_in_a_legacy_encoding_is_read(language, encoding):
    result = document(SENTENCES[language].encode(encoding))
    assert (result.enriched_text, result.language) == (SENTENCES[language], language[:2])


@pytest.mark.parametrize(
    "text", ["Total: £1,200\n\nVAT: £240", "Müller GmbH paid 500 €.", "The dose is 5 µg."]
)
def test_a_sign_or_two_in_windows_text_are_not_taken_for_a_rare_code_page(text):
    assert document(text.encode("cp1252")).enriched_text == text


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("language", ["fr", "ru", "el"])
def test_unicode_is_read_with_or_without_its_mark(language, encoding):
    assert document(SENTENCES[language].encode(encoding)).enriched_text == SENTENCES[language]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"plain " * 20_000 + "café".encode("cp1252"), "café"),
        ("Hélène à l’école, ".encode() + b"caf\xe9 noir", "Hélène à l’école, caf\ufffd noir"),
        (codecs.BOM_UTF16_BE + "Zoë 🌊".encode("utf-16-be"), "Zoë 🌊"),
        (unicodedata.normalize("NFD", "été").encode(), "été"),
        ("har\xadbour ﬁsh\x07\u200b".encode(), "harbour fish"),
        (b"\x1b[1;32mAll clear\x1b[0m", "All clear"),
        (b"One record.\0\0\0\0Another record.\0\0", "One record.\n\nAnother record."),
    ],
    ids=["late accent", "mixed", "big-endian", "decomposed", "invisible", "colours", "padded"],
)
def test_flawed_bytes_give_clean_text(content, text):
    assert document(content).enriched_text.endswith(text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("width", [30, 45, 72, 100])
def test_hard_wrapped_paragraphs_become_one_line_each(width, line_end):
    wrapped = "\n\n".join([textwrap.fill(PROSE, width)] * 2)
    assert texts(document(wrapped.replace("\n", line_end))) == [PROSE, PROSE]


def test_double_spaced_lines_are_joined():
    paragraph = textwrap.fill(f"{PROSE} {PROSE}", 50).replace("\n", "\n\n")
    assert texts(document(f"{paragraph}\n\n\n{paragraph}")) == [f"{PROSE} {PROSE}"] * 2


def test_korean_with_a_rare_character_is_not_taken_for_chinese():
    text = SENTENCES["ko"] * 3 + "港"
    assert document(text.encode("euc_kr")).enriched_text == text


def test_chinese_lines_are_joined_without_a_space():
    text = SENTENCES["zh"] * 4
    assert texts(document("\n".join(textwrap.wrap(text, 20)))) == [text]


def test_a_hyphen_at_a_line_end_stays_only_in_a_compound():
    lines = [
        "The water is deep where the harbour commis-",
        "sioners have ordered the building of a deep-",
        "water berth.",
    ]
    assert (
        "commissioners have ordered the building of a deep-water"
        in texts(document("\n".join(lines)))[0]
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["Odile keeps the light.", "Tobin repairs the ramp.", "Ysolde rings the bell."],
        ["Odile Varnack manages the ferry company", "Tobin Quarrel repairs the coal barge"],
        ["rope", "tar", "two brass lanterns"],
        ["Vessel: Grey Tern", "Master: Odile Varnack"],
        [
            "The tide comes in across the sand,",
            "The gulls go out to sea,",
            "And all the boats along the strand",
            "Are waiting there for me.",
        ],
    ],
    ids=["sentences", "unpunctuated", "bare list", "fields", "verse"],
)
def test_lines_that_stand_alone_are_not_run_together(lines):
    assert texts(document("\n".join(lines))) == lines


def test_list_items_keep_their_wrapped_lines():
    result = document("Bring these:\n- a rope that is long\n  enough for the quay\n- tar")
    assert texts(result, kind="list_item") == ["a rope that is long enough for the quay", "tar"]


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("CHAPTER 1. Loomings.", "CHAPTER 1. Loomings."),
        ("STAVE I:  THE GHOST", "STAVE I: THE GHOST"),
        ("CHAPITRE PREMIER", "CHAPITRE PREMIER"),
        ("Chapter Two\n\nThe Storm", "Chapter Two The Storm"),
        ("2.1 Mooring dues", "2.1 Mooring dues"),
        ("Mooring dues\n------------", "Mooring dues"),
        ("MOORING DUES", "MOORING DUES"),
        ("第三章 港口", "第三章 港口"),
    ],
)
def test_headings_are_found_by_how_they_are_typed(typed, title):
    result = document(f"{PROSE}\n\n{typed}\n\n{PROSE}")
    assert [name for _, name in outline(result)] == [title]


@pytest.mark.parametrize(
    "typed",
    [
        "Chapter 3 describes the quay.",
        "Dear Odile,",
        "Odile Varnack works for Skerrow Ferries",
        "The quay is closed",
        "1. Rope\n\n2. Tar\n\n3. Oil",
        "“Go home”",
    ],
)
def test_sentences_and_list_items_are_not_headings(typed):
    assert outline(document(f"{PROSE}\n\n{typed}\n\n{PROSE}")) == []


def test_a_book_keeps_its_contents_and_licence_outside_the_body():
    chapters = [f"CHAPTER {number}. The Quay." for number in (1, 2, 3)]
    parts = [
        "The Project Gutenberg EBook of Tides\n\nTitle: Tides",
        "*** START OF THIS PROJECT GUTENBERG EBOOK TIDES ***\n\nProduced by Odile Varnack",
        "CONTENTS",
        *chapters,
        *(f"{chapter}\n\n_Grey Tern_ sailed." for chapter in chapters),
        "*** END OF THIS PROJECT GUTENBERG EBOOK TIDES ***",
        "Section 1. Terms of Use\n\nYou agree.",
    ]
    result = document("\n\n".join(parts))
    assert result.title == "Tides"
    assert texts(result, zone="toc") == ["CONTENTS", *chapters]
    assert texts(result, zone="body", kind="paragraph") == ["Grey Tern sailed."] * 3
    assert [name for _, name in outline(result)] == ["CONTENTS", *chapters]


def test_a_bracketed_note_follows_its_call():
    result = document("The quay[1] is old.\n\nIt floods.\n\n[1] Built in 1820.")
    assert texts(result) == ["The quay is old.", "Built in 1820.", "It floods."]
    assert result.structure.footnotes[0].position == len("The quay")


def test_columns_divided_by_tabs_are_a_table():
    (table,) = document("Boat\tDues\nSaltwren\t85\n").tables
    assert table.content_markdown == "| Boat | Dues |\n| --- | --- |\n| Saltwren | 85 |"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(SENTENCES["zh-Hant"], "gbk"), ("ﾌｪﾘｰは毎朝六時に出発します。", "shift_jis")],
)
def test_the_rarer_characters_of_an_east_asian_encoding_do_not_hide_it(text, encoding):
    assert document(text.encode(encoding)).enriched_text == text


def test_the_first_of_two_opening_headings_is_the_title():
    result = document(f"HARBOUR NEWS\n\nA NEW FERRY\n\n{PROSE}\n\nTHE OLD QUAY\n\n{PROSE}")
    assert result.title == "HARBOUR NEWS"
    assert texts(result, kind="heading") == ["HARBOUR NEWS", "A NEW FERRY", "THE OLD QUAY"]


def test_an_ornament_under_the_middle_of_a_line_makes_no_heading():
    poster = "  THE GRAND CIRCUS OF SKERROW\n             ---\n       LAST PERFORMANCES"
    result = document(f"CHAPTER I\n\n{PROSE}\n\n{poster}\n\n{PROSE}\n\nCHAPTER II\n\n{PROSE}")
    assert outline(result) == [(1, "CHAPTER I"), (1, "CHAPTER II")]


def test_columns_marked_out_by_a_broken_rule_are_a_table():
    (table,) = document("Boat        Dues\n---------- -----\nGrey Tern    310\nGull").tables
    assert table.content_markdown.endswith("| Grey Tern | 310 |\n| Gull |  |")


def test_a_manual_page_loses_its_overstrikes_and_its_hyphens():
    bold = "".join(f"{letter}\b{letter}" for letter in "ferry")
    page = f"The {bold} _\bl_\be_\ba_\bv_\be_\bs the har\u2010\nbour at noon."
    assert texts(document(page)) == ["The ferry leaves the harbour at noon."]


def test_capitals_head_a_section_over_two_lines_or_over_a_disclaimer():
    terms = "HARBOUR PUBLIC LICENCE TERMS AND CONDITIONS FOR COPYING, SHARING AND CHANGING IT"
    disclaimer = f"{PROSE} {PROSE}".upper()
    result = document(f"{PROSE}\n\n{terms}\n\n{PROSE}\n\nNO WARRANTY\n\n{disclaimer}")
    assert outline(result) == [(1, terms), (1, "NO WARRANTY")]
