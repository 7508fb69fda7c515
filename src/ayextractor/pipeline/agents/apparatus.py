"""The image analyzer and the reference extractor."""

from dataclasses import dataclass

from ayextractor.core.models import ImageAnalysis, Reference
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig, module
from ayextractor.pipeline.steps.reading import Document
from ayextractor.readers.figures import describe_images
from ayextractor.readers.reading import Reading
from ayextractor.readers.references import find_references


@dataclass(frozen=True)
class Pictures:
    scans: Reading


@module("images.local", "1.0.0", "Describing images")
def analyze_images(data: Pictures, config: NoConfig, ctx: Context) -> list[ImageAnalysis]:
    return describe_images(data.scans)


@module("references.local", "1.0.0", "Finding references")
def extract_references(data: Document, config: NoConfig, ctx: Context) -> list[Reference]:
    return find_references(data.document)
