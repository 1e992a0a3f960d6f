"""Reading TRIP predictions: ours, or the JSON list that the code of Storks et al. writes."""

from dataclasses import dataclass
from pathlib import Path

from commonwhy.errors import UserError
from commonwhy.records import decode, json_rows
from commonwhy.stories.predictions import Prediction, State

States = dict[str, dict[str, dict[str, int]]]
"""By entity, sentence and attribute."""


@dataclass(frozen=True)
class Released:
    example_id: str
    story_pred: int
    conflict_pred: list[int]
    preconditions_pred: States
    effects_pred: States

    def converted(self) -> Prediction:
        states = [
            State(entity, int(sentence), phase, attribute, value)
            for phase, said in (("precondition", self.preconditions_pred), ("effect", self.effects_pred))
            for entity, sentences in said.items()
            for sentence, values in sentences.items()
            for attribute, value in values.items()
        ]
        return Prediction(self.example_id, self.story_pred, self.conflict_pred, states)


def read_predictions(path: Path) -> list[Prediction]:
    predictions = []
    for where, row in json_rows(path):
        try:
            theirs = "story_pred" in row
            predictions.append(
                decode(Released, row, where).converted() if theirs else decode(Prediction, row, where)
            )
        except (TypeError, ValueError) as error:
            raise UserError(f"{where}: {error}") from None
    return predictions
