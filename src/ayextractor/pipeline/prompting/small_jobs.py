"""Small jobs: many to a call, and cached one by one, so that a changed one costs only itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, create_model

from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.models.llm.gateway import Gateway, Request
from ayextractor.pipeline.prompting.asking import Number, in_parts
from ayextractor.pipeline.prompting.templates import Prompt, numbered

BATCH_TOKENS = 3000
BATCH_JOBS = 60
"""Models start to skip items in longer lists."""
MISSING_NAMED = 10
AGAIN = "\nAn earlier reply left these items out. Answer each of them."


class JobAnswer(BaseModel):
    id: Number = 0

    @property
    def is_blank(self) -> bool:
        return False


Answer = TypeVar("Answer", bound=JobAnswer)


@dataclass(frozen=True)
class SmallJobs(Generic[Answer]):
    prompt: Prompt
    answer: type[Answer]
    answer_tokens: int
    """The usual size of one answer."""

    @cached_property
    def reply(self) -> type[BaseModel]:
        items: Any = list.__class_getitem__(self.answer)
        return create_model(f"{self.answer.__name__}List", items=(items, ...))

    def request(self, language: str, jobs: Sequence[str]) -> Request:
        return self.prompt.request(language, f"{len(jobs)} items", items=numbered(jobs))

    def batches(self, jobs: Sequence[str], output_tokens: int) -> Iterator[Sequence[str]]:
        """Batches of like size, whose answers fill about half of the output limit at most."""
        most = min(BATCH_JOBS, max(output_tokens // (2 * self.answer_tokens), 1))
        count = max(ceil(len(jobs) / most), ceil(sum(map(estimate_tokens, jobs)) / BATCH_TOKENS))
        size = ceil(len(jobs) / count) if jobs else 1
        return (jobs[at : at + size] for at in range(0, len(jobs), size))

    async def run(
        self, ctx: Context, output_tokens: int, language: str, jobs: Mapping[str, str]
    ) -> dict[str, Answer]:
        """Answer jobs, which map their text to a name. Those left unanswered are reported."""
        if not jobs:
            return {}
        gateway, agent = ctx.service(Gateway), self.prompt.agent
        scope = f"{self.prompt.hash} {language} "
        known = await gateway.remembered(ctx, agent, [scope + job for job in jobs], self.answer)
        answers = {job: answer for job, answer in zip(jobs, known, strict=True) if answer}
        causes: dict[str, str] = {}

        async def do(batch: Sequence[str]) -> None:
            fresh, lost = await self._answers(ctx, language, batch, again=False)
            if skipped := [job for job in batch if job not in fresh and job not in lost]:
                more, also_lost = await self._answers(ctx, language, skipped, again=True)
                fresh, lost = fresh | more, lost | also_lost
            await gateway.remember(ctx, agent, {scope + job: a for job, a in fresh.items()})
            answers.update(fresh)
            causes.update(lost)

        unknown = [job for job in jobs if job not in answers]
        await ctx.map(do, list(self.batches(unknown, output_tokens)))
        missing: dict[str, list[str]] = {}
        for job in unknown:
            if job not in answers:
                cause = causes.get(job, "the model left them out twice")
                missing.setdefault(cause, []).append(jobs[job])
        for cause, names in missing.items():
            more = f" and {len(names) - MISSING_NAMED} more" if names[MISSING_NAMED:] else ""
            ctx.missing(f"no answer for {', '.join(names[:MISSING_NAMED])}{more}: {cause}")
        return {job: answers[job] for job in jobs if job in answers}

    async def _answers(
        self, ctx: Context, language: str, batch: Sequence[str], *, again: bool
    ) -> tuple[dict[str, Answer], dict[str, str]]:
        """The answers by job, and for each job whose call was lost, the reason."""

        async def work(jobs: Sequence[str]) -> dict[str, Answer]:
            def is_final(reply: BaseModel) -> bool:
                return not again or len(_matched(jobs, reply)) == len(jobs)

            request = self.request(language, jobs)
            if again:
                request = request.model_copy(update={"user": request.user + AGAIN})
            reply = await ctx.service(Gateway).ask(ctx, request, self.reply, is_final)
            return _matched(jobs, reply)

        parts = await in_parts(batch, work)
        return (
            {job: answer for part in parts.answers for job, answer in part.items()},
            {job: cause for jobs, cause in parts.lost for job in jobs},
        )


def _matched(jobs: Sequence[str], reply: BaseModel) -> dict[str, Any]:
    """Match answers to jobs by id; by position if there is one for each and the ids are amiss."""
    answers: list[JobAnswer] = dict(reply)["items"]
    ids = [answer.id for answer in answers]
    wanted = list(range(1, len(jobs) + 1))
    if len(ids) == len(jobs) and sorted(ids) != wanted and (len(set(ids)) == 1 or ids[0] == 0):
        ids = wanted
    return {
        jobs[id - 1]: answer.model_copy(update={"id": 0})
        for id, answer in zip(reversed(ids), reversed(answers), strict=True)
        if 1 <= id <= len(jobs) and not answer.is_blank
    }
