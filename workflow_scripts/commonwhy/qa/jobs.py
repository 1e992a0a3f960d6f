"""Training a question-answering model, and predicting with it."""

from collections.abc import Iterable
from pathlib import Path

import torch
from tqdm import tqdm

from commonwhy.data.questions import Question, share_of
from commonwhy.knowledge.objects import read_inferences
from commonwhy.layout import DEV_JOINTS, DEV_PREDICTIONS
from commonwhy.qa.base import with_steps
from commonwhy.qa.joints import Joint
from commonwhy.qa.models import build, load
from commonwhy.qa.settings import QuestionDesign
from commonwhy.records import read_records, record_writer, write_records
from commonwhy.resuming import Pieces
from commonwhy.training import store
from commonwhy.training.checkpoint import Checkpoint
from commonwhy.training.device import choose_device
from commonwhy.training.encoder import Encoder
from commonwhy.training.history import best_trial
from commonwhy.training.loop import fit
from commonwhy.training.settings import Hardware, Trial


def _write(found: Iterable[Joint], joints: Path, predictions: Path) -> None:
    """The joints as they come, since they are large; the predictions by id."""
    answers = []
    with record_writer(joints) as write:
        for joint in found:
            write(joint)
            answers.append(joint.prediction())
    write_records(predictions, sorted(answers, key=lambda answer: answer.id))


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
        history, on_dev = fit(network, examples, held_out, trial, checkpoint)
        with store.saving(model, network, design, history) as folder:
            _write(on_dev, folder / DEV_JOINTS, folder / DEV_PREDICTIONS)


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
        _write(
            pieces.map(network.assess, tqdm(examples, "predict"), Joint, network.piece), joints, predictions
        )
