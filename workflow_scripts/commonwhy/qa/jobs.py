"""Training a question-answering model, and predicting with it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from commonwhy.data.questions import Question, share_of
from commonwhy.knowledge.objects import Inferences, read_inferences
from commonwhy.layout import DEV_PREDICTIONS
from commonwhy.qa.base import Example, QuestionModel
from commonwhy.qa.settings import QuestionDesign
from commonwhy.records import read_records, write_records
from commonwhy.training import store
from commonwhy.training.checkpoint import Checkpoint
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Encoder
from commonwhy.training.history import best_trial
from commonwhy.training.loop import fit
from commonwhy.training.settings import Hardware, Trial


def build(design: QuestionDesign, new_encoder: Callable[[], Encoder]) -> QuestionModel:
    """Each model's module is imported only for that model, so that a change to it reruns no other."""
    if design.model == "latent":
        from commonwhy.qa.latent import Latent

        return Latent(new_encoder(), new_encoder(), design.object_likelihood)
    from commonwhy.qa.baseline import Baseline

    return Baseline(new_encoder())


def _examples(questions: Sequence[Question], inferences: Inferences) -> list[Example]:
    return [Example(question, inferences[question.context] if inferences else []) for question in questions]


def _write_predictions(model: QuestionModel, examples: list[Example], hardware: Hardware, path: Path) -> None:
    with choose_device(hardware).inference(model):
        write_records(path, model.predict(examples))


def train(
    encoder: Path,
    train: Path,
    dev: Path,
    objects: list[Path],
    share: float,
    design: QuestionDesign,
    trial: Trial,
    code: str,
    model: Path,
) -> None:
    inferences = read_inferences(objects)
    examples = _examples(share_of(read_records(Question, train), share), inferences)
    held_out = _examples(read_records(Question, dev), inferences)
    torch.manual_seed(trial.seed)
    network = build(design, lambda: Encoder(encoder))
    with Checkpoint(model, [encoder, train, dev, *objects], share, design, trial, code) as checkpoint:
        history = fit(network, examples, held_out, trial, checkpoint)
        with store.saving(model, network, design, history) as folder:
            if network.evaluated and history.chosen is history.curve[-1]:
                write_records(folder / DEV_PREDICTIONS, network.evaluated)
            else:
                _write_predictions(network, held_out, trial.hardware, folder / DEV_PREDICTIONS)


def predict(
    models: list[Path], questions: Path, objects: list[Path], hardware: Hardware, predictions: Path
) -> None:
    folder = best_trial(models)
    network = build(store.saved_design(QuestionDesign, folder), lambda: store.saved_encoder(folder))
    store.load_weights(network, folder)
    examples = _examples(read_records(Question, questions), read_inferences(objects))
    _write_predictions(network, examples, hardware, predictions)
