import io

from reportlab.pdfgen.canvas import Canvas

from ayextractor.core.models import PageSpan
from ayextractor.server.views.documents import OpenDocument
from ayextractor.server.views.pdf_pages import page_marks
from tests.documents import document

LINES = ("The ferry sails at dawn.", "Its fare is paid on board.", "The ferry sails at dawn.")


def test_words_are_marked_on_their_own_line_in_any_span_of_a_page():
    canvas = Canvas(file := io.BytesIO())
    for row, line in enumerate(LINES):
        canvas.drawString(72, 700 - 100 * row, line)
    canvas.save()
    text, spans, start = document(" ".join(LINES)), [], 0
    for line in LINES:
        spans.append(PageSpan(number=1, start=start, end=start + len(line)))
        start += len(line) + 1
    opened = OpenDocument("d", "d.pdf", text.model_copy(update={"pages": spans}), [], file.getvalue)

    tops = [box.top for span in spans for box in page_marks(opened, 1, span.start, span.end).boxes]

    assert len(tops) == 3
    assert tops[0] < tops[1] < tops[2]
