"""A trained model's likeness around another encoder. Its answers mean nothing, but they take as long."""

from dataclasses import replace
from pathlib import Path

from torch import nn

from commonwhy.qa import models as qa
from commonwhy.qa.settings import QuestionDesign
from commonwhy.records import read_json
from commonwhy.serving.folder import CARD, OBJECT_MODEL, PARSER, Serving
from commonwhy.stories import models as stories
from commonwhy.stories.settings import StoryDesign
from commonwhy.training import store
from commonwhy.training.encoder import Encoder
from commonwhy.training.history import HISTORY, History


def with_encoder(served: Path, encoder: Path, parent: Path) -> Path:
    """The encoder keeps all its layers, and reads the steps too."""
    design: StoryDesign | QuestionDesign
    network: nn.Module
    if read_json(Serving, served / CARD).task == "trip":
        design = replace(store.saved_design(StoryDesign, served), layers=None)
        network = stories.build(design, Encoder(encoder), [], [])
    else:
        design = replace(store.saved_design(QuestionDesign, served), step_encoder=None)
        network = qa.build(design, lambda _: Encoder(encoder))
    folder = parent / f"{served.name} with {encoder.name}"
    with store.saving(folder, network, design, read_json(History, served / HISTORY)) as partial:
        for part in filter(Path.exists, (served / name for name in (CARD, OBJECT_MODEL, PARSER))):
            (partial / part.name).symlink_to(part)
    return folder
