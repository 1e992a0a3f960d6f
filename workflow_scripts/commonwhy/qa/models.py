"""A question-answering model from its design, or from its folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from commonwhy.qa.base import QuestionModel
from commonwhy.qa.settings import QuestionDesign
from commonwhy.training import store
from commonwhy.training.encoder import Encoder


def build(design: QuestionDesign, new_encoder: Callable[[str], Encoder]) -> QuestionModel:
    """Each model's module is imported only for that model, so that a change to it reruns no other."""
    if design.model == "packed":
        from commonwhy.qa.packed import Packed

        for_steps = new_encoder("step_encoder") if design.step_encoder else None
        return Packed(new_encoder("encoder"), for_steps, design.object_likelihood, design.prefix)
    if design.model == "latent":
        from commonwhy.qa.latent import Latent

        return Latent(new_encoder("encoder"), new_encoder("encoder"), design.object_likelihood)
    from commonwhy.qa.baseline import Baseline

    return Baseline(new_encoder("encoder"))


def load(folder: Path) -> QuestionModel:
    network = build(store.saved_design(QuestionDesign, folder), partial(store.saved_encoder, folder))
    store.load_weights(network, folder)
    return network
