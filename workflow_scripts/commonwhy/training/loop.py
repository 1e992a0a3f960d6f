"""The one training loop."""

import logging
import math
import time
from collections.abc import Sequence
from itertools import islice

from tqdm import tqdm

from commonwhy.errors import UserError
from commonwhy.resuming import pieces_of
from commonwhy.training import provenance
from commonwhy.training.batches import shuffled_batches
from commonwhy.training.checkpoint import Checkpoint
from commonwhy.training.history import History
from commonwhy.training.settings import Trial
from commonwhy.training.state import Training
from commonwhy.training.trainable import Trainable

log = logging.getLogger(__name__)

STEPS_BETWEEN_CHECKS = 50
"""Reading a loss makes the host wait for the device, so it is checked only now and then."""


def fit[Example, Finding](
    model: Trainable[Example, Finding],
    train: Sequence[Example],
    dev: Sequence[Example],
    trial: Trial,
    checkpoint: Checkpoint | None = None,
) -> tuple[History, list[Finding]]:
    """Train, leave the chosen weights in the model, and give what they found on dev."""
    if not train:
        raise UserError("there are no training examples")
    epoch_steps = math.ceil(len(train) / trial.batch_size)
    total = trial.schedule.steps or trial.schedule.epochs * epoch_steps
    evaluations = trial.schedule.evaluations or math.ceil(total / epoch_steps)
    evaluation_steps = {math.ceil(total * (k + 1) / evaluations) for k in range(evaluations)}
    dev, commit = sorted(dev, key=model.length), provenance.commit()

    training = Training(model, trial, total)
    if state := checkpoint and checkpoint.load():
        training.restore(state)
        log.info("Resuming after step %d of %d.", training.progress.step, total)
    del state
    progress = training.progress

    def save_if_due() -> None:
        if checkpoint and checkpoint.due():
            checkpoint.save(training.state())

    def evaluate_if_due() -> None:
        if progress.step in evaluation_steps and progress.step > progress.evaluated_step:
            training.check_loss()
            for piece in pieces_of(tqdm(dev[progress.assessed :], "dev", leave=False), model.piece):
                training.assess(piece)
                save_if_due()
            training.add_point(dev)

    log.info("Training on %s: %d examples, %d steps.", training.device, len(train), total)
    batches = shuffled_batches([model.length(example) for example in train], trial.batch_size, trial.seed)
    evaluate_if_due()  # one that was interrupted
    for rows in tqdm(
        islice(batches, progress.step, total), "train", total, initial=progress.step, unit="step"
    ):
        training.step([train[row] for row in rows])
        if progress.step % STEPS_BETWEEN_CHECKS == 0:
            training.check_loss()
        evaluate_if_due()
        save_if_due()

    model.load_state_dict(training.best, strict=False)
    history = History(
        learning_rate=trial.learning_rate,
        batch_size=trial.batch_size,
        examples=len(train),
        curve=progress.curve,
        chosen_step=progress.chosen_step,
        seconds=round(time.monotonic() - training.started, 1),
        device=str(training.device),
        commit=commit,
        packages=provenance.packages(),
    )
    return history, progress.chosen_findings
