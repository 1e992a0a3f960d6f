"""Training a question-answering model, and predicting with it."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import torch
from tqdm import tqdm

from commonwhy.data.questions import Question, share_of
from commonwhy.knowledge.objects import Inferences, read_inferences
from commonwhy.layout import DEV_JOINTS, DEV_PREDICTIONS
from commonwhy.qa.base import Example, QuestionModel
from commonwhy.qa.joints import Joint
from commonwhy.qa.settings import QuestionDesign
from commonwhy.records import read_records, write_records
from commonwhy.resuming import Pieces
from commonwhy.training import store
from commonwhy.training.checkpoint import Checkpoint
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Encoder
from commonwhy.training.history import best_trial
from commonwhy.training.loop import fit
from commonwhy.training.settings import Hardware, Trial

PIECE = 256


def build(design: QuestionDesign, new_encoder: Callable[[str], Encoder]) -> QuestionModel:
    """Each model's module is imported only for that model, so that a change to it reruns no other."""
    if design.model == "packed":
        from commonwhy.qa.packed import Packed

        for_steps = new_encoder("step_encoder") if design.step_encoder else None
        return Packed(new_encoder("encoder"), for_steps, design.object_likelihood)
    if design.model == "latent":
        from commonwhy.qa.latent import Latent

        return Latent(new_encoder("encoder"), new_encoder("encoder"), design.object_likelihood)
    from commonwhy.qa.baseline import Baseline

    return Baseline(new_encoder("encoder"))


def load(folder: Path) -> QuestionModel:
    network = build(store.saved_design(QuestionDesign, folder), partial(store.saved_encoder, folder))
    store.load_weights(network, folder)
    return network


def with_steps(questions: Iterable[Question], inferences: Inferences) -> list[Example]:
    return [Example(question, inferences[question.head] if inferences else []) for question in questions]


def train(
    encoder: Path,
    step_encoder: list[Path],
    start: list[Path],
    train: Path,
    dev: Path,
    objects: list[Path],
    share: float,
    skip: float,
    design: QuestionDesign,
    trial: Trial,
    code: str,
    model: Path,
) -> None:
    """`start` is the grid of a model trained without steps, if training starts from one."""
    inferences = read_inferences(objects)
    examples = with_steps(share_of(read_records(Question, train), share, skip), inferences)
    held_out = with_steps(read_records(Question, dev), inferences)
    torch.manual_seed(trial.seed)
    network = build(design, lambda name: Encoder(encoder if name == "encoder" else step_encoder[0]))
    network.begin(load(best_trial(start)).answers if start else None)
    inputs = [encoder, *step_encoder, *start, train, dev, *objects]
    with Checkpoint(model, inputs, share, skip, design, trial, code) as checkpoint:
        history = fit(network, examples, held_out, trial, checkpoint)
        if not network.evaluated or history.chosen is not history.curve[-1]:
            with choose_device(trial.hardware).inference(network):
                network.evaluate(held_out)
        with store.saving(model, network, design, history) as folder:
            write_records(folder / DEV_JOINTS, network.evaluated)
            write_records(folder / DEV_PREDICTIONS, (joint.prediction() for joint in network.evaluated))


def predict(
    models: list[Path],
    questions: Path,
    objects: list[Path],
    hardware: Hardware,
    code: str,
    predictions: Path,
    joints: Path,
) -> None:
    network = load(folder := best_trial(models))
    examples = sorted(
        with_steps(read_records(Question, questions), read_inferences(objects)), key=network.length
    )
    with Pieces(predictions, [folder], hardware, code) as pieces, choose_device(hardware).inference(network):
        found = sorted(
            pieces.map(network.joints, tqdm(examples, "predict"), Joint, PIECE), key=lambda joint: joint.id
        )
        write_records(joints, found)
        write_records(predictions, (joint.prediction() for joint in found))
