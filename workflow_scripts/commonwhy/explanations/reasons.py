"""What one run's reasons come to on one question. The tables of explanations are means of these."""

from dataclasses import dataclass

from commonwhy.records import FORMAT_VERSION


@dataclass(frozen=True)
class Reason:
    split: str
    id: int
    answer: int
    without_steps: int | None
    relation: str | None
    """Of the top step."""
    simulated: int | None
    """The choice that the judge finds nearest to the top step's object."""
    falls: list[float] | None
    """Of the answer's probability: without the top step, without a random one, and the latter unsigned."""
    marks: list[int] | None
    """Of the top three, when the frozen steps are ranked."""
    format: int = FORMAT_VERSION
