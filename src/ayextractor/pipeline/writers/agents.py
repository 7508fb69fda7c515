"""What the user's own agents gave."""

from ayextractor.library import layout
from ayextractor.models.llm.usage import calls_in, step_of
from ayextractor.pipeline.plugin_kit import AgentMetadata
from ayextractor.pipeline.writers.files import Files, FinishedRun, as_json


def agent_files(run: FinishedRun) -> Files:
    records = run.recording.steps
    for name, output in run.agents.items():
        calls = [call for call in calls_in(run.recording.events) if step_of(call) == name]
        metadata = AgentMetadata(
            agent_name=name,
            agent_version=records[name].version,
            execution_time_ms=round(records[name].seconds * 1000),
            llm_calls=len(calls),
            tokens_used=sum(call.total_tokens for call in calls),
            prompt_hash=records[name].config.get("prompt_hash"),
        )
        measured = output.model_copy(update={"metadata": metadata})
        yield f"{layout.AGENTS}/{name}.json", as_json(measured)
