"""The settings of augmentation."""

from dataclasses import dataclass, field
from typing import Literal

from commonwhy.schema import Strict, setting

Stories = Literal["both", "implausible"]


@dataclass(frozen=True)
class Eda(Strict):
    copies: int = setting(3, ge=1)
    synonyms: Literal["wordnet", "vectors"] = "wordnet"
    replace: float = setting(0.4, ge=0, le=1)
    insert: float = setting(0.05, ge=0, le=1)
    swap: float = setting(0.05, ge=0, le=1)
    delete: float = setting(0.05, ge=0, le=1)
    seed: int = setting(0, ge=0)


@dataclass(frozen=True)
class Translation(Strict):
    out_model: str = "marian_en_es"
    out_prefix: str = ""
    back_model: str = "marian_es_en"
    back_prefix: str = ""


@dataclass(frozen=True)
class Augment(Strict):
    stories: Stories = "both"
    eda: Eda = field(default_factory=Eda)
    translation: Translation = field(default_factory=Translation)
