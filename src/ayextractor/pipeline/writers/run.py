"""Writing all the files of a finished run."""

from ayextractor.core.files import write_atomically
from ayextractor.library.layout import RunFolder
from ayextractor.library.stores.output_writer import check_inside
from ayextractor.pipeline.writers.agents import agent_files
from ayextractor.pipeline.writers.chunks import chunk_files
from ayextractor.pipeline.writers.concepts import concept_files
from ayextractor.pipeline.writers.extraction import extraction_files, metadata_files
from ayextractor.pipeline.writers.files import FinishedRun
from ayextractor.pipeline.writers.synthesis import synthesis_files
from ayextractor.pipeline.writers.usage import usage_files

VIEWS = (
    metadata_files,
    extraction_files,
    chunk_files,
    concept_files,
    usage_files,
    agent_files,
    synthesis_files,
)


def write_run(folder: RunFolder, run: FinishedRun) -> None:
    """The report comes last, so a run that has one has all its files."""
    for view in VIEWS:
        for name, content in view(run):
            write_atomically(folder.path / check_inside(name), content)
