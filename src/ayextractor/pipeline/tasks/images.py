"""The image analyzer: a picture's caption, or a model's description marked as generated."""

import asyncio
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import BaseModel, model_validator

from ayextractor.config.reading import ReadingSettings
from ayextractor.config.settings import setting
from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.models import ImageAnalysis
from ayextractor.core.models.documents import ImageType
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.models.llm.client import ImageInput
from ayextractor.models.llm.gateway import CallFailed, Request
from ayextractor.pipeline.model_effects import Machine
from ayextractor.pipeline.prompting.asking import ModelConfig, ask, or_else
from ayextractor.pipeline.prompting.templates import Prompt, one_line
from ayextractor.pipeline.tasks.reading import ReadFile, read_options, read_scans
from ayextractor.readers import readers
from ayextractor.readers.figures import describe_images
from ayextractor.readers.language import detect_language, language_code
from ayextractor.readers.reading import Element, RawDocument

PROMPT = Prompt("image_analyzer", "image_analyzer")
LONGEST_SIDE = 1568
"""Providers scale a larger picture down to about this, or charge more for it."""
LARGEST_PNG_BYTES = 1_000_000
JPEG_QUALITY = 85
NEARBY_ELEMENTS, NEARBY_CHARACTERS = 3, 600
PICTURES_AT_ONCE = 32


@dataclass(frozen=True)
class Pictures:
    scans: RawDocument


@register("images.local", step="images", version="1.0.0", label="Describing images")
def analyze_images(data: Pictures, config: NoConfig, ctx: Context) -> list[ImageAnalysis]:
    return describe_images(data.scans)


class Description(BaseModel):
    type: Annotated[ImageType, or_else("photo", ImageType)] = "photo"
    description: str = ""
    entities: list[str] = []
    table_markdown: str = ""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.type != "decorative" and not (self.description + self.table_markdown).strip():
            raise ValueError("the description is blank")
        return self


@register("read.ocr_and_pictures", step="scans", version="1.0.0", label="Recognizing scanned pages")
async def keep_pictures(data: ReadFile, config: ReadingSettings, ctx: Context) -> RawDocument:
    """Read scans by OCR, and also keep a picture file as a picture for the model."""
    from ayextractor.readers.images import as_png

    if data.reading.format != "image":
        scanned: RawDocument = await read_scans.run(vars(data), config, ctx)
        return scanned
    try:
        scanned = await read_scans.run(vars(data), config, ctx)
    except UnreadableDocument as error:
        ctx.missing(str(error))
        scanned = data.reading.model_copy(update={"elements": []})
    options = read_options(config, ctx.service(Machine))

    def picture_of(page: int) -> Element:
        png = as_png(readers.scan_picture(data.source, page, options), options)
        return Element(kind="image", page=page, image=png)

    pictures = [
        await asyncio.to_thread(picture_of, e.page) for e in data.reading.elements if e.page
    ]
    elements = sorted([*scanned.elements, *pictures], key=lambda element: element.page or 0)
    return scanned.model_copy(update={"elements": elements})


class PictureConfig(ModelConfig):
    document_language: str | None = setting("document_language")


@dataclass(frozen=True)
class ImageRequest:
    local: ImageAnalysis
    png: bytes
    request: Request
    """Without the picture, which is prepared only when it is about to be sent."""


@register("images.model", step="images", version="1.0.0", label="Describing images")
async def with_model(data: Pictures, config: PictureConfig, ctx: Context) -> list[ImageAnalysis]:
    async def describe(question: ImageRequest) -> ImageAnalysis:
        picture = await asyncio.to_thread(_fit_to_send, question.png)
        request = question.request.model_copy(update={"images": (picture,)})
        try:
            return _analysis(question.local, await ask(ctx, request, Description))
        except CallFailed as error:
            ctx.missing(f"{question.local.id} was not described: {error}")
            return question.local

    asked = list(questions(data.scans, config.document_language))
    described = {
        image.id: image for image in await ctx.map(describe, asked, limit=PICTURES_AT_ONCE)
    }
    return [described.get(image.id, image) for image in describe_images(data.scans)]


def questions(reading: RawDocument, hint: str | None) -> Iterator[ImageRequest]:
    """One for each picture that has pixels and is no mere ornament."""
    elements = reading.elements
    places = [at for at, element in enumerate(elements) if element.kind == "image"]
    if not places:
        return
    prose = "\n".join(element.text for element in elements if element.kind == "paragraph")
    language = language_code(hint) if hint else detect_language(prose)
    for at, local in zip(places, describe_images(reading), strict=True):
        if (png := elements[at].image) and local.type != "decorative":
            before = " ".join(e.text for e in elements[max(at - NEARBY_ELEMENTS, 0) : at])
            request = PROMPT.request(
                language,
                local.id,
                caption=one_line(local.caption or local.description) or "(none)",
                nearby_text=one_line(before)[-NEARBY_CHARACTERS:],
            )
            yield ImageRequest(local, png, request)


def _fit_to_send(png: bytes) -> ImageInput:
    from PIL import Image

    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    lossless = io.BytesIO()
    picture.save(lossless, "PNG")
    if lossless.tell() <= LARGEST_PNG_BYTES:
        return ImageInput(data=lossless.getvalue(), media_type="image/png")
    lossy = io.BytesIO()
    picture.save(lossy, "JPEG", quality=JPEG_QUALITY)
    return ImageInput(data=lossy.getvalue(), media_type="image/jpeg")


def _analysis(local: ImageAnalysis, reply: Description) -> ImageAnalysis:
    table = _markdown_table(reply.table_markdown or reply.description)
    is_table = bool(table) and reply.type == "table_image"
    description = table if is_table else one_line(reply.description or reply.table_markdown)
    entities = [name for name in dict.fromkeys(map(one_line, reply.entities)) if name]
    return local.model_copy(
        update={
            "type": reply.type,
            "description": description,
            "entities": entities,
            "generated": True,
        }
    )


def _markdown_table(text: str) -> str:
    """The rows of a text, in the one layout that the rest of the pipeline reads."""
    lines = (one_line(line) for line in text.splitlines() if "|" in line and line.strip("|-: "))
    rows = [f"| {line.removeprefix('|').removesuffix('|').strip()} |" for line in lines]
    if len(rows) < 2:
        return ""
    rule = "| --- " * (rows[0].count("|") - 1) + "|"
    return "\n".join([rows[0], rule, *rows[1:]])
