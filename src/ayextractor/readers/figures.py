"""What a document itself says about its pictures: their captions and alternative texts."""

import re
import struct

from ayextractor.core.models.documents import ImageAnalysis, ImageType
from ayextractor.readers.cleaning import clean_line
from ayextractor.readers.reading import Element, RawDocument

MIN_SIDE_PIXELS = 48
MAX_ASPECT_RATIO = 10

_TYPE_WORDS: dict[ImageType, str] = {
    "decorative": "logo|icon|icône|badge|banner|bannière|ornament|ornement|spacer|cover|couverture",
    "screenshot": "screen ?shot|screen capture|capture d.écran",
    "diagram": "diagram|diagramme|flow ?chart|flow|architecture|schema|schéma|schematic|workflow"
    "|pipeline|overview|map|carte|organigramme",
    "chart": "chart|plot|graph|graphique|histogram|histogramme|curve|courbe|distribution|trend",
    "table_image": "table|tableau",
    "photo": "photo|photograph|photographie|portrait",
}
_FILE_NAME = re.compile(
    r"\S+\.(?:png|jpe?g|gif|svg|webp|bmp|tiff?|[ew]mf)|image ?\d*", re.IGNORECASE
)
_PNG_SIZE = struct.Struct(">16xII")


def describe_images(reading: RawDocument) -> list[ImageAnalysis]:
    """One analysis for each image element, in order, in the document's own words."""
    return [_describe(picture, image_id) for image_id, picture in pictures_by_id(reading).items()]


def pictures_by_id(reading: RawDocument) -> dict[str, Element]:
    pictures = (element for element in reading.elements if element.kind == "image")
    return {f"img_{number:03}": picture for number, picture in enumerate(pictures, 1)}


def with_captions(elements: list[Element]) -> list[Element]:
    """Give each table and picture that has no caption the one that stands next to it."""
    captioned = list(elements)
    for index, caption in enumerate(elements):
        if caption.kind != "caption":
            continue
        is_table = caption.text.lstrip().lower().startswith("tab")
        kind, offsets = ("table", (1, -1)) if is_table else ("image", (-1, 1))
        places = [index + offset for offset in offsets if 0 <= index + offset < len(elements)]
        for place in places:
            if captioned[place].kind == kind and captioned[place].caption in ("", caption.text):
                captioned[place] = elements[place].model_copy(update={"caption": caption.text})
                break
    return captioned


def is_icon(size: tuple[int, int]) -> bool:
    return min(size) < MIN_SIDE_PIXELS


def _describe(picture: Element, image_id: str) -> ImageAnalysis:
    caption = clean_line(picture.caption)
    alternative = clean_line(picture.text)
    if _FILE_NAME.fullmatch(alternative):
        alternative = ""
    return ImageAnalysis(
        id=image_id,
        type=_image_type(picture.image, caption, alternative),
        description=alternative or caption,
        source_page=picture.page,
        caption=caption,
    )


def _image_type(png: bytes | None, caption: str, alternative: str) -> ImageType:
    if not caption and png and _is_ornament(png):
        return "decorative"
    for image_type, words in _TYPE_WORDS.items():
        if image_type == "decorative" and caption:
            continue
        if re.search(rf"\b(?:{words})s?\b", f"{caption} {alternative}", re.IGNORECASE):
            return image_type
    return "diagram" if re.match("fig", caption, re.IGNORECASE) else "photo"


def _is_ornament(png: bytes) -> bool:
    if len(png) < _PNG_SIZE.size:
        return False
    short, long = sorted(_PNG_SIZE.unpack_from(png))
    return bool(is_icon((short, long)) or long > MAX_ASPECT_RATIO * short)
