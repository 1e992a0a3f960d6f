"""A verdict on a single story, with the conflict behind it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from commonwhy.data.rows import as_text
from commonwhy.data.stories import Pair, checked_sentences
from commonwhy.own.stories import split_sentences
from commonwhy.records import FORMAT_VERSION
from commonwhy.resuming import pieces_of
from commonwhy.serving.calibration import calibrated, fit_calibration
from commonwhy.serving.folder import PARSER, Calibration, find_model
from commonwhy.stories.predictions import State
from commonwhy.stories.words import in_words
from commonwhy.training.settings import Hardware

BATCH = 128


@dataclass(frozen=True)
class Checked:
    id: int
    plausible: bool
    probability: float
    """That the story is implausible."""
    calibrated: bool
    conflict: list[int]
    """Two sentences' indices; none in a plausible story."""
    explanation: list[State] | None
    reason: str | None
    """The explanation in words, which count sentences from 1."""
    sentences: list[str]
    format: int = FORMAT_VERSION


class Checker:
    def __init__(
        self,
        model: str | Path | None = None,
        results: str | Path | None = None,
        hardware: Hardware | None = None,
    ) -> None:
        """`model` is a model's folder, or the name of an experiment in `results`."""
        self.folder, self.card = find_model("trip", model, results)
        # Only now, so that a missing model is reported without waiting for torch.
        from commonwhy.graphs.parse import load_parser
        from commonwhy.stories.models import load
        from commonwhy.training.device import choose_device

        self._network, self._device = load(self.folder, [], []), choose_device(hardware or Hardware())
        self._parser = load_parser(self.folder / PARSER)

    def check(self, story: str | Sequence[str]) -> Checked:
        """A story is a text, or its sentences."""
        return next(self.check_many([story]))

    def check_many(self, stories: Iterable[str | Sequence[str]]) -> Iterator[Checked]:
        """In order, a batch at a time."""
        calibration = self.card.calibration
        for index, (sentences, log_odds, conflict, explanation) in enumerate(self._read(stories)):
            probability = calibrated(log_odds, calibration)
            plausible = probability < 0.5
            conflict, explanation = ([], None) if plausible else (conflict, explanation)
            reason = in_words(*explanation) if explanation else None
            told = conflict, explanation, reason, sentences
            yield Checked(index, plausible, round(probability, 4), calibration is not None, *told)

    def calibrate(self, pairs: Sequence[Pair]) -> Calibration:
        """On the distinct stories of these pairs, with entities found as for any other story."""
        odd = {tuple(s.sentences): place != p.plausible for p in pairs for place, s in enumerate(p.stories)}
        log_odds = [found for _, found, *_ in self._read(odd)]
        return fit_calibration(np.array(log_odds), np.array(list(odd.values())))

    def _read(
        self, stories: Iterable[str | Sequence[str]]
    ) -> Iterator[tuple[list[str], float, list[int], list[State] | None]]:
        from commonwhy.graphs.parse import entities_of
        from commonwhy.stories.base import Text

        for batch in pieces_of(map(_sentences, stories), BATCH):
            found = zip(batch, entities_of(self._parser, batch), strict=True)
            texts = [Text(tuple(sentences), tuple(entities)) for sentences, entities in found]
            with self._device.inference(self._network):
                readings = self._network.read(texts)
            for sentences, text, reading in zip(batch, texts, readings, strict=True):
                verdict = self._network.decide([text], [reading])
                yield sentences, reading.log_odds.item(), verdict.conflict, verdict.explanation


def _sentences(story: str | Sequence[str]) -> list[str]:
    return checked_sentences(split_sentences(story) if isinstance(story, str) else list(map(as_text, story)))
