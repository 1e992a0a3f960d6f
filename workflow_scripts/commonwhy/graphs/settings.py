"""The settings of parsing and of node features."""

from dataclasses import dataclass

from commonwhy.schema import Strict, setting


@dataclass(frozen=True)
class ParserTraining(Strict):
    steps: int = setting(2000, ge=1)
    width: int = setting(128, ge=8)


@dataclass(frozen=True)
class EncoderVectors(Strict):
    common_words: int = setting(20_000, ge=0)


@dataclass(frozen=True)
class Graphs(Strict):
    parser: str = "stanza_english"
    train_parser: ParserTraining | None = None
    vectors: str = "numberbatch"
    make_vectors: EncoderVectors | None = None
    min_coverage: float = setting(0.5, ge=0, le=1)
