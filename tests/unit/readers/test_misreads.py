"""Text whose meaning lies in how it is shown: struck out, hidden, raised, stacked or ticked."""

import base64
import binascii
import random
from fractions import Fraction

import pytest

from tests.documents import document, docx, texts, word_part
from tests.unit.readers.test_docx import paragraph, run

MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
SHEET = (
    "<style><!-- .old, #gone{text-decoration:line-through} .off{display:none} .up{vertical-align:"
    "super} .tab{display:none} .tab.open{display:block} @media print{.screen{display:none}} "
    ".dark{background:#123} --></style>"
)
STYLES = word_part(
    "styles",
    '<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
    '<w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style>',
)


def page(body):
    return texts(document(f"<html><head>{SHEET}</head><body><p>{body}", "a.html"))


def word(*runs, properties=""):
    content = docx(paragraph(*runs, properties=properties), {"word/styles.xml": STYLES})
    return texts(document(content, "a.docx"))


@pytest.mark.parametrize(
    "unseen",
    [
        *(f"<{tag}>90</{tag}>" for tag in ("del", "s", "strike")),
        *(f"<span class='{name}'>90</span>" for name in ("a old", "off", "line-through")),
        '<b id="gone">90</b>',
        '<font color="#FFFFFF">90</font>',
        *(
            f'<span style="{style}">90</span>'
            for style in (
                *("TEXT-DECORATION: underline line-through", "font-size:0px", "opacity: 0"),
                *("color:white", "color:transparent", "position:absolute;left:-9999px"),
            )
        ),
    ],
)
def test_what_a_page_strikes_out_or_hides_is_left_out(unseen):
    assert page(f"The fare is {unseen} 75 euros.") == ["The fare is 75 euros."]


@pytest.mark.parametrize(
    "seen",
    [
        *(f"<span class='{name}'>75</span>" for name in ("tab", "screen", "hover:line-through")),
        '<span class="dark"><span style="color:#fff">75</span></span>',
        '<span style="font-size:0"><b style="font-size:9pt">75</b></span>',
        "<ins>75</ins>",
    ],
)
def test_what_a_reader_can_see_or_open_is_kept(seen):
    assert page(f"The fare is {seen} euros.") == ["The fare is 75 euros."]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("The fare is ~~**90** or 80~~ 75 euros.", "The fare is 75 euros."),
        ("The fare is <del>90</del> 75 euros.", "The fare is 75 euros."),
        ("The <s> token takes ~5 to ~7 ms.", "The token takes ~5 to ~7 ms."),
        ("- [ ] Ada signed.", "☐ Ada signed."),
        ("1. [X] Ada signed.", "1. ☒ Ada signed."),
        ("Insured: [ ] yes [x] no", "Insured: ☐ yes ☒ no"),
        ("The floor of [x] is `a[ ] b`.", "The floor of [x] is a[ ] b."),
        ("In force. {: .note }{/* Check the date */}", "In force."),
    ],
)
def test_markdown_reads_as_it_is_shown(source, text):
    assert texts(document(source, "a.md")) == [text]


def test_a_task_in_plain_text_keeps_its_box():
    result = document("- [x] Ada ordered the buoys.\n- [ ] Tom signed the lease.")
    assert texts(result) == ["☒ Ada ordered the buoys.", "☐ Tom signed the lease."]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("2<sup>3</sup>&frasl;<sub>4</sub> in", "2 3/4 in"),
        ("<sup>5</sup>/<sub>16</sub> in", "5/16 in"),
        (
            '1<span class="sfrac"><span class="num">1</span><span class="den">2</span></span>',
            "1 1/2",
        ),
        ("2<sup>n+1</sup>, 10<sup>0.5</sup>, 10<span class=up>6</span>", "2^(n+1), 10^0.5, 10⁶"),
        ("In 1998<sup><a href=#a>1</a>,<a href=#b>2</a></sup>.", "In 1998 [1,2]."),
        ("The 4<sup>th</sup>, CO<sub>2</sub>, 101<sub>2</sub>", "The 4th, CO2, 101₂"),
        ("3<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> in", "3 1/2 in"),
        ("<math><mn>3</mn> <mfrac><mn>1</mn> <mn>2</mn></mfrac></math> in", "3 1/2 in"),
        (
            "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><mn>2</mn><mi>b</mi>"
            "</msqrt></mfrac><mo>=</mo><msup><mn>10</mn><mn>3</mn></msup></math>",
            "(a+1)/(√(2b))=10³",
        ),
        (
            '<span style="display:none"><math><semantics><mroot><mn>8</mn><mn>3</mn></mroot>'
            "<annotation>x</annotation></semantics></math></span><span class=katex-html>38</span>",
            "³√8",
        ),
        ("<input type=checkbox>Yes<input type=CHECKBOX checked>No", "☐ Yes ☒ No"),
    ],
)
def test_notation_on_a_page_keeps_its_value(body, text):
    assert page(body) == [text]


def test_nested_fractions_and_sums_keep_their_value():
    draw = random.Random(4)

    def formula(depth):
        if not depth or draw.random() < 0.2:
            return f"<mn>{(number := draw.randint(1, 30))}</mn>", Fraction(number)
        (left, a), (right, b) = formula(depth - 1), formula(depth - 1)
        if draw.random() < 0.6:
            return f"<mfrac>{left}{right}</mfrac>", a / b
        return f"<mrow>{left}<mo>+</mo>{right}</mrow>", a + b

    for markup, value in (formula(4) for _ in range(40)):
        (text,) = page(f"<math>{markup}</math>")
        assert eval(text) == pytest.approx(float(value))


@pytest.mark.parametrize(
    "look",
    [
        *("<w:strike/>", '<w:dstrike w:val="true"/>', '<w:rStyle w:val="Older"/>'),
        *('<w:color w:val="FFFFFF"/>', '<w:sz w:val="2"/>'),
    ],
)
def test_what_word_strikes_out_or_hides_is_left_out(look):
    assert word("The fare is ", run("90", look), " 75 euros.") == ["The fare is 75 euros."]


@pytest.mark.parametrize(
    ("look", "properties"),
    [
        ('<w:strike w:val="0"/>', '<w:pStyle w:val="Old"/>'),
        ('<w:color w:val="FFFFFF"/><w:shd w:val="clear" w:fill="003366"/>', ""),
        ('<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="003366"/>'),
    ],
)
def test_what_word_shows_is_kept(look, properties):
    assert word(run("It sails.", look), properties=properties) == ["It sails."]


def test_word_s_equations_and_raised_runs_keep_their_value():
    def part(name, text):
        return f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>"

    def equation(inner):
        return f"<m:oMath {MATH}>{inner}</m:oMath>"

    half = equation(f"<m:f><m:fPr/>{part('num', 1)}{part('den', 2)}</m:f>")
    root = equation(f"<m:rad><m:deg/>{part('e', 'a+b')}</m:rad>")
    total = equation(
        f'<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr>{part("sub", "k=1")}{part("sup", "n")}'
        f"<m:e><m:sSup>{part('e', 'k')}{part('sup', 2)}</m:sSup></m:e></m:nary>"
    )
    up, down = (f'<w:vertAlign w:val="{place}script"/>' for place in ("super", "sub"))
    typed = (run("3", up), "/", run("8", down), " or 10", run("6", '<w:position w:val="7"/>'))

    assert word("Add 2", half, ", ", root, ", ", total, " or 1", *typed, ".") == [
        "Add 2 1/2, √(a+b), ∑_(k=1)^n k² or 1 3/8 or 10⁶."
    ]


def form_box(state):
    data = f"<w:ffData><w:checkBox>{state}</w:checkBox></w:ffData>"
    begin = f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
    return begin + '<w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.mark.parametrize(
    ("empty", "ticked"),
    [
        (form_box('<w:default w:val="0"/>'), form_box('<w:default w:val="0"/><w:checked/>')),
        (
            form_box('<w:default w:val="1"/><w:checked w:val="0"/>'),
            form_box('<w:default w:val="1"/>'),
        ),
        [f'<w:r><w:sym w:font="Wingdings" w:char="{code}"/></w:r>' for code in ("F0A8", "F0FE")],
        [run(char, '<w:rFonts w:ascii="Wingdings 2"/>') for char in "£R"],
    ],
)
def test_word_s_boxes_are_ticked_or_empty(empty, ticked):
    assert word("Insured: ", empty, " Yes ", ticked, " No") == ["Insured: ☐ Yes ☒ No"]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes, binascii.hexlify])
def test_encoded_data_is_kept_but_is_no_prose(encode, name):
    data = encode(random.Random(1).randbytes(3000)).decode().strip()

    result = document(f"Ada attached the survey:\n{data}", name)

    assert texts(result, is_content=True) == ["Ada attached the survey:"]
    assert "".join(texts(result, kind="code")[0].split()) == "".join(data.split())


def test_stars_between_digits_are_no_emphasis():
    assert texts(document("It is 2*3*4 m, or *24*.", "a.md")) == ["It is 2*3*4 m, or 24."]


@pytest.mark.parametrize(
    ("tag", "style", "expected"),
    [
        ("span", "font-size:6.5pt;position:relative;top:-3.5pt", ["Total 1,250²"]),
        ("span", "font-size:70%;vertical-align:top", ["Total 1,250²"]),
        ("font", "vertical-align:super", ["Total 1,250²"]),
        ("span", "display:block", ["Total 1,250 2"]),
    ],
)
def test_a_digit_that_a_style_sets_apart_does_not_join_a_number(tag, style, expected):
    assert page(f'Total 1,250<{tag} style="{style}">2</{tag}>') == expected
