"""`baseline`: an encoder with a multiple-choice head."""

from collections.abc import Sequence

from torch import Tensor

from commonwhy.qa.base import Example, QuestionModel, Scorer, with_each_choice
from commonwhy.training.encoder import Encoder


class Baseline(QuestionModel):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.answers = Scorer(encoder)

    def log_joint(self, batch: Sequence[Example]) -> list[Tensor]:
        questions = [example.question for example in batch]
        logits = self.answers(with_each_choice(questions))
        return [part.log_softmax(0)[None] for part in logits.split([len(q.choices) for q in questions])]
