"""Checks each sentence of the dense summary against the passage that is most like it."""

import asyncio
import re

from pydantic import BaseModel

from ayextractor.api.extensions import BaseLLMClient, Message
from ayextractor.core.models import Passage
from ayextractor.pipeline.plugin_kit import AgentOutput, AgentRegistry, BaseAgent

SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
TELLING_WORD = re.compile(r"\d+(?:[.,]\d+)*|\b(?:no|not|never)\b|\w{4,}")
NEGATIONS = ("no", "not", "never")
ENOUGH_SHARED = 0.8


class FactCheckerInput(BaseModel):
    dense_summary: str
    passages: list[Passage]
    language: str


class Checked(BaseModel):
    sentence: str
    start: int
    end: int
    """The span of the closest passage in enriched_text.txt."""
    unsupported_words: list[str]


class FactCheckerOutput(BaseModel):
    verified_claims: list[Checked]
    flagged_claims: list[Checked]


class Verdict(BaseModel):
    supported: bool


class FactCheckerAgent(BaseAgent):
    name = "fact_checker"
    version = "1.0.0"
    description = "Checking the summary against the text"
    input_schema = FactCheckerInput
    output_schema = FactCheckerOutput
    dependencies = ("densifier",)
    prompt_file = "prompt.{lang}.txt"

    async def execute(self, state: FactCheckerInput, llm: BaseLLMClient) -> AgentOutput:
        passages = [(words_of(passage.text), passage) for passage in state.passages]

        async def check(sentence: str) -> tuple[Checked, bool]:
            words = words_of(sentence)
            held, passage = max(passages, key=lambda each: len(words & each[0]))
            lacking = sorted(words - held)
            checked = Checked(
                sentence=sentence, start=passage.start, end=passage.end, unsupported_words=lacking
            )
            if llm.provider_name == "local":
                is_exact = not any(word[0].isdigit() or word in NEGATIONS for word in lacking)
                return checked, is_exact and len(lacking) <= (1 - ENOUGH_SHARED) * len(words)
            asked = Message(role="user", content=f"Passage: {passage.text}\n\nSentence: {sentence}")
            reply = await llm.complete(
                [asked], self.prompt(state.language), response_format=Verdict
            )
            return checked, Verdict.model_validate_json(reply.content).supported

        sentences = filter(None, SENTENCE_END.split(state.dense_summary)) if passages else ()
        verdicts = await asyncio.gather(*map(check, sentences))
        flagged = [checked for checked, supported in verdicts if not supported]
        return AgentOutput(
            data={
                "verified_claims": [checked for checked, supported in verdicts if supported],
                "flagged_claims": flagged,
            },
            warnings=[f"no passage bears out “{checked.sentence}”" for checked in flagged],
        )

    def validate_output(self, output: AgentOutput) -> float:
        verified, flagged = (len(output.data[f"{kind}_claims"]) for kind in ("verified", "flagged"))
        return verified / (verified + flagged) if flagged else 1.0


def words_of(text: str) -> set[str]:
    return set(TELLING_WORD.findall(text.lower()))


AgentRegistry().register(FactCheckerAgent())
