"""Small PDFs whose right reading is known."""

import io
import itertools
import random

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate

from ayextractor.readers.pdf.reader import read_pdf
from ayextractor.readers.reading import ReadOptions

WIDTH, HEIGHT = A4
BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=10, leading=13, spaceAfter=8)

WHO = ["Mara Lindqvist", "The orchard keeper", "Piet Okonkwo", "A visiting botanist"]
DID = ["pruned", "counted", "grafted", "watered", "labelled", "photographed"]
WHAT = ["the pear trees", "nine young quinces", "an old walnut", "the plum rows"]
WHERE = ["beside the north wall", "near Fenwick Mill", "above the pond", "in the lower field"]
WHEN = ["before the frost", "in late April", "after the storm", "at noon"]
SENTENCES = [" ".join(words) + "." for words in itertools.product(WHO, DID, WHAT, WHERE, WHEN)]


def prose(sentences, seed=0):
    return " ".join(random.Random(seed).sample(SENTENCES, sentences))


def wrapped(text, width, font="Helvetica", size=10):
    return simpleSplit(text, font, size, width)


class Sheet(Canvas):
    """A canvas on which y is measured from the top of the page."""

    def __init__(self, **options):
        self.file = io.BytesIO()
        super().__init__(self.file, pagesize=A4, invariant=True, **options)

    def put(self, x, y, text, font="Helvetica", size=10):
        self.setFont(font, size)
        self.drawString(x, HEIGHT - y, text)
        return x + self.stringWidth(text)

    def put_lines(self, x, y, lines, font="Helvetica", size=10, leading=13):
        for index, line in enumerate(lines):
            self.put(x, y + index * leading, line, font, size)
        return y + len(lines) * leading

    def put_picture(self, picture, x, y, width, height):
        self.drawImage(ImageReader(picture), x, HEIGHT - y - height, width, height)

    def content(self):
        self.save()
        return self.file.getvalue()

    def read(self, **options):
        return read(self.content(), **options)


def read(content, **options):
    return read_pdf(content, ReadOptions(**options))


def read_story(*flowables):
    file = io.BytesIO()
    SimpleDocTemplate(file, pagesize=A4, invariant=True).build(list(flowables))
    return read(file.getvalue())


def texts(reading, kind=None):
    return [element.text for element in reading.elements if kind in (None, element.kind)]


def text_of(reading):
    return " ".join(filter(None, texts(reading)))


def kinds(reading):
    return [element.kind for element in reading.elements]


def lettering(lines, size=(1100, 500), font=None):
    """A picture of some lines of text."""
    picture = Image.new("L", size, "white")
    font = font or ImageFont.load_default(36)
    ImageDraw.Draw(picture).multiline_text((60, 80), "\n".join(lines), font=font, spacing=14)
    return picture


def saved(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()
