"""Answers to questions, with the steps that speak for them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from commonwhy.data.atomic import MEANINGS
from commonwhy.data.questions import Query
from commonwhy.knowledge.objects import by_head, make_prompt
from commonwhy.qa.predictions import Step
from commonwhy.records import FORMAT_VERSION
from commonwhy.resuming import pieces_of
from commonwhy.serving.folder import OBJECT_MODEL, find_model
from commonwhy.training.settings import Hardware

BATCH = 64


@dataclass(frozen=True)
class Answered:
    id: int
    answer: int
    """The index of the choice."""
    steps: list[Step]
    reasons: list[str]
    """The steps, as sentences."""
    probabilities: list[float]
    """Of each choice."""
    context: str
    question: str
    choices: list[str]
    format: int = FORMAT_VERSION


class Answerer:
    def __init__(
        self,
        model: str | Path | None = None,
        results: str | Path | None = None,
        hardware: Hardware | None = None,
    ) -> None:
        """`model` is a model's folder, or the name of an experiment in `results`."""
        self.folder, self.card = find_model("socialiqa", model, results)
        # Only now, so that a missing model is reported without waiting for torch.
        from commonwhy.knowledge.generate import open_decoder
        from commonwhy.qa.models import load
        from commonwhy.training.device import choose_device

        hardware = hardware or Hardware()
        self._network, self._device = load(self.folder), choose_device(hardware)
        self._decoder = open_decoder(self.folder / OBJECT_MODEL, hardware) if self.card.relations else None

    def ask(self, question: str, choices: list[str], context: str = "") -> Answered:
        return next(self.ask_many([Query(context, question, choices)]))

    def ask_many(self, queries: Iterable[Query]) -> Iterator[Answered]:
        """In order, a batch at a time."""
        from commonwhy.qa.base import with_steps

        card = self.card
        for batch in pieces_of((query.numbered(index) for index, query in enumerate(queries)), BATCH):
            asked = [(head, name) for head in dict.fromkeys(q.head for q in batch) for name in card.relations]
            prompts = [make_prompt(card.prompt, *both) for both in asked]
            decoded = self._decoder(prompts, card.max_tokens) if self._decoder else []
            inferences = by_head(
                result.as_inference(*both) for result, both in zip(decoded, asked, strict=True)
            )
            with self._device.inference(self._network):
                joints = self._network.assess(with_steps(batch, inferences))
            for q, joint in zip(batch, joints, strict=True):
                steps = joint.prediction().steps
                reasons = [MEANINGS[step.relation].format(object=step.object.rstrip(".")) for step in steps]
                probabilities = joint.choices.round(4).tolist()
                yield Answered(
                    q.id, joint.answer, steps, reasons, probabilities, q.context, q.question, q.choices
                )
