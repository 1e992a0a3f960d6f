from itertools import islice

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from commonwhy.errors import UserError
from commonwhy.training import checkpoint as checkpoints
from commonwhy.training import store
from commonwhy.training.batches import shuffled_batches, token_batches
from commonwhy.training.checkpoint import Checkpoint
from commonwhy.training.encoder import Encoder, load_pretrained, pad
from commonwhy.training.history import History
from commonwhy.training.loop import fit
from commonwhy.training.trainable import Trainable
from support import trial

DATA = [float(x) for x in range(1, 11)]
LENGTHS = st.lists(st.integers(1, 50), min_size=1, max_size=200)


class Line(Trainable):
    """Its work is 5 steps an epoch, then 3 pieces of dev."""

    finding, piece = float, 4

    def __init__(self, scores=(), dies_at=None):
        super().__init__()
        torch.manual_seed(0)
        self.net = nn.Sequential(nn.Linear(1, 8), nn.Dropout(0.3), nn.Linear(8, 1))
        self.given, self.dies_at, self.work, self.seen = list(scores), dies_at, 0, []

    def forward(self, batch):
        self.work += 1
        if self.work == self.dies_at:
            raise KeyboardInterrupt
        x = torch.tensor(batch)[:, None]
        return (self.net(x) - 2 * x).square()[:, 0]

    def losses(self, batch):
        return {"loss": self(batch).mean()}

    def length(self, example):
        return int(example)

    def assess(self, piece):
        return self(piece).tolist()

    def scores(self, examples, findings):
        self.seen.append((self.net[0].weight.clone(), findings))
        return {"score": self.given.pop(0) if self.given else -sum(findings)}


@pytest.mark.parametrize(("keep", "chosen"), [("best", 1), ("last", 3)])
def test_the_checkpoint_is_chosen_on_dev_and_the_earliest_wins_a_tie(keep, chosen):
    model = Line(scores=[1.0, 3.0, 3.0, 2.0])
    history, findings = fit(model, DATA, DATA, trial(epochs=4, keep=keep))
    assert [point.step for point in history.curve] == [5, 10, 15, 20]
    assert history.chosen == history.curve[chosen]
    assert torch.equal(model.net[0].weight, model.seen[chosen][0])
    assert findings == model.seen[chosen][1] and len(findings) == len(DATA)


@pytest.mark.parametrize(
    ("dies_at", "settings", "work_left"),
    [(19, "same", 14), (17, "same", 16), (15, "same", 18), (32, "same", 1), (19, "other", 32)],
    ids=["in training", "after dev", "in dev", "in the last dev", "with other settings"],
)
def test_an_interrupted_run_ends_as_an_unbroken_one(tmp_path, monkeypatch, dies_at, settings, work_left):
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    whole = Line()
    expected, expected_findings = fit(whole, DATA, DATA, trial(epochs=4))
    with pytest.raises(KeyboardInterrupt), Checkpoint(tmp_path / "m", [], "same") as checkpoint:
        fit(Line(dies_at=dies_at), DATA, DATA, trial(epochs=4), checkpoint)
    resumed = Line()
    with Checkpoint(tmp_path / "m", [], settings) as checkpoint:
        history, findings = fit(resumed, DATA, DATA, trial(epochs=4), checkpoint)
    assert resumed.work == work_left
    assert (history.curve, findings) == (expected.curve, expected_findings)
    assert torch.equal(resumed.net[0].weight, whole.net[0].weight)
    assert not list(tmp_path.iterdir())


def test_a_loss_that_is_not_finite_stops_training():
    with pytest.raises(UserError, match="not finite"):
        fit(Line(), [1e30], [], trial(epochs=1))


@given(LENGTHS, st.integers(1, 9), st.integers(0, 99))
def test_an_epoch_has_each_example_once(lengths, size, seed):
    epoch = list(islice(shuffled_batches(lengths, size, seed), -(-len(lengths) // size)))
    assert sorted(index for batch in epoch for index in batch) == list(range(len(lengths)))


@given(LENGTHS, st.integers(50, 400), st.integers(0, 40))
def test_passes_keep_to_their_budget_and_their_padding(lengths, budget, slack):
    batches = token_batches(lengths, budget, slack)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for sizes in ([lengths[index] for index in batch] for batch in batches):
        assert len(sizes) * max(sizes) <= min(budget, sum(sizes) + slack)


@pytest.mark.parametrize("words", [5, 60, 150])
@torch.no_grad()
def test_deberta_with_fewer_relative_positions_gives_the_same_vectors(tiny, words):
    from transformers import AutoModel

    ours, (theirs, _) = Encoder(tiny("deberta-v2")).eval(), load_pretrained(AutoModel, tiny("deberta-v2"))
    for model in (ours.transformer, theirs):  # so that positions matter
        model.encoder.rel_embeddings.weight *= 500
    ids = ours.tokenize(["Ann opened the " * words, "Tom left."])["input_ids"]
    padded = torch.tensor(pad(ids, 1))
    assert torch.allclose(ours(ids)[0], theirs(padded, (padded != 1).long())[0], atol=1e-5)


@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta", "deberta-v2"])
@torch.no_grad()
def test_first_tokens_are_those_of_a_whole_pass(tiny, kind):
    encoder, pairs = Encoder(tiny(kind)).eval(), (["Ann opened the box.", "Tom left."], ["box", "Tom"])
    found, tokens = encoder.first_tokens(*pairs), encoder.tokenize(*pairs)
    whole = encoder(tokens["input_ids"], tokens["token_type_ids"])[0]
    assert whole.shape[1] > 1 and torch.allclose(found, whole[:, 0], atol=1e-5)


def test_text_that_does_not_fit_is_refused_not_cut(tiny):
    with pytest.raises(UserError, match="the encoder reads 512"):
        Encoder(tiny()).tokenize(["word " * 600])


def test_tied_weights_are_stored_and_loaded(tiny, tmp_path):
    saved, loaded = (nn.Sequential(nn.Linear(4, 4), nn.Linear(4, 4)) for _ in range(2))
    for model in (saved, loaded):
        model[1].weight = model[0].weight
        model.append(Encoder(tiny()))
    with store.saving(tmp_path / "model", saved, {}, History(0.1, 1, 1, [], 0, 0.0, "CPU", None, {})):
        pass
    store.load_weights(loaded, tmp_path / "model")
    assert torch.equal(loaded[:2](torch.ones(4)), saved[:2](torch.ones(4)))
