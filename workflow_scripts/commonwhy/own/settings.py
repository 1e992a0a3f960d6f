"""The settings of a user's own data."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from commonwhy.schema import Strict, setting

LabelStyle = Literal["letters", "text", "from_0", "from_1"]


@dataclass(frozen=True)
class OwnFiles(Strict):
    train: str | None = None
    dev: str | None = None
    test: str | None = None
    predict: str | None = None

    def file(self, split: str) -> str | None:
        """A training file also gives the splits that have none. Without one, those are the official ones."""
        return getattr(self, split) or self.train

    def carved(self) -> list[str]:
        """The splits that are set aside from the training file."""
        return [split for split in ("dev", "test") if self.train and not getattr(self, split)]

    @property
    def replaces_a_split(self) -> bool:
        return bool(self.train or self.dev or self.test)

    def recorded(self) -> dict[str, Any] | None:
        """What a run's record keeps of these settings: nothing, where all splits are the official ones."""
        return asdict(replace(self, predict=None)) if self.replaces_a_split else None


@dataclass(frozen=True)
class QuestionColumns(Strict):
    """Where one is None, the usual names are looked for."""

    question: str = "question"
    context: str | None = None
    choices: list[str] | None = setting(None, min_length=1)
    label: str | None = None


@dataclass(frozen=True)
class OwnQuestions(OwnFiles):
    columns: QuestionColumns = field(default_factory=QuestionColumns)
    labels: LabelStyle | None = None


@dataclass(frozen=True)
class StoryColumns(Strict):
    story: str = "story"
    pair: str = "pair"
    plausible: str = "plausible"
    conflict: str = "conflict"


@dataclass(frozen=True)
class OwnStories(OwnFiles):
    columns: StoryColumns = field(default_factory=StoryColumns)
    first_sentence: int | None = setting(None, ge=0, le=1)
