"""A T5 model, which writes a few words in reply to a prompt."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ayextractor.models.local.runtime import LocalModel

END = "</s>"
MOST_PROMPTS = 16


class Generated(NamedTuple):
    text: str
    log_probability: float
    """Of the whole text, with its end."""
    tokens: int


class Generator(LocalModel):
    def __init__(self, folder: Path, device: str) -> None:
        super().__init__(folder, device)
        self._translator = self._engine("Translator", is_large=True)
        self._runs: dict[str, Callable[[list[Any]], list[Any]]] = {}

    def warm_up(self) -> None:
        self.generate("Who reads?", max_tokens=1)

    def generate(self, prompt: str, *, max_tokens: int = 48, count: int = 1) -> list[Generated]:
        """The likeliest replies, the best first. The prompt is the caller's to keep short."""
        result = self._translate(
            prompt,
            beam_size=count,
            num_hypotheses=count,
            length_penalty=0,
            max_input_length=0,
            max_decoding_length=max_tokens,
            return_scores=True,
        )
        return [
            Generated(self._text(tokens), score, len(tokens) + 1)
            for tokens, score in zip(result.hypotheses, result.scores, strict=True)
        ]

    def first_word_logits(self, prompt: str, words: Sequence[str]) -> list[float]:
        """How likely a reply is to start with each of these words, as logits."""
        result = self._translate(
            prompt,
            beam_size=1,
            max_decoding_length=1,
            return_logits_vocab=True,
        )
        logits = self._on_host(result.logits[0][0]).ravel()
        return [float(logits[self._ids(word)[0]]) for word in words]

    def _translate(self, prompt: str, **options: Any) -> Any:
        """Only prompts with the same options can share a batch."""
        run = partial(self._translator.translate_batch, max_batch_size=MOST_PROMPTS, **options)
        return self._runs.setdefault(str(options), self._batched(run))(
            [[*self._tokens(prompt), END]]
        )[0]

    def _tokens(self, text: str) -> list[str]:
        return list(self._tokenizer.decode_tokens(self._ids(text)))

    def _text(self, tokens: Sequence[str]) -> str:
        ids = [id for token in tokens if (id := self._tokenizer.token_to_id(token)) is not None]
        return str(self._tokenizer.decode(ids)).strip()
