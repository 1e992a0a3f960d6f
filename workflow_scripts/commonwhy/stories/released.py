"""Reading TRIP predictions: ours, or the JSON list that the code of Storks et al. writes."""

from dataclasses import dataclass
from pathlib import Path

from commonwhy.errors import UserError
from commonwhy.records import decode, parse_json, read_records, read_text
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
    if not (text := read_text(path)).lstrip().startswith("["):
        return read_records(Prediction, path)
    predictions = []
    for number, row in enumerate(parse_json(text, path), start=1):
        where = f"{path}, prediction {number}"
        try:
            predictions.append(decode(Released, row, where).converted())
        except (TypeError, ValueError) as error:
            raise UserError(f"{where}: {error}") from None
    return predictions
