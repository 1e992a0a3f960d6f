from dataclasses import replace

import numpy as np
import pytest
import torch

from commonwhy.benchmarks.padded import Padded
from commonwhy.benchmarks.stories import time_story_models
from commonwhy.benchmarks.timing import write_speed
from commonwhy.data.states import ATTRIBUTES, DEFAULTS, PHASES, unpack
from commonwhy.data.stories import Story
from commonwhy.errors import UserError
from commonwhy.graphs.parses import write_vectors
from commonwhy.layout import DEV_PREDICTIONS
from commonwhy.records import write_records
from commonwhy.stories import jobs, models
from commonwhy.stories.base import Text
from commonwhy.stories.settings import StoryDesign
from commonwhy.stories.spans import find_spans
from commonwhy.stories.tiered import LOSS_WEIGHTS, conflict_targets
from commonwhy.training.encoder import Encoder
from commonwhy.training.loop import fit
from commonwhy.training.optimizer import make_optimizer
from support import CPU, trial


def design(model, graph=None, losses="no_story"):
    return StoryDesign(
        model=model, layers=None, graph=graph, edges="parse", losses=losses, max_sentences=7, readers=2
    )


@pytest.fixture(scope="module")
def graph_files(parses, tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("graphs"), np.random.default_rng(0)
    write_records(folder / "parses.jsonl", parses)
    words = sorted({word.text.lower() for parse in parses for word in parse.words})
    write_vectors(folder / "vectors.npz", {word: rng.normal(size=8) for word in words}, 8)
    return [folder / "parses.jsonl"], [folder / "vectors.npz"]


@pytest.fixture
def make(tiny, graph_files):
    def build(*arguments, encoder="bert", **options):
        folder = tiny(encoder)
        torch.manual_seed(0)
        return models.build(design(*arguments, **options), Encoder(folder), *graph_files).eval()

    return build


def predictions_of(model, pairs):
    return [found.prediction for found in model.predict(pairs)]


def encoded(model):
    """A list that fills with each sequence that the encoder reads, padding included."""
    rows = []
    model.encoder.transformer.register_forward_pre_hook(
        lambda _, __, inputs: rows.extend(inputs["input_ids"].tolist()), with_kwargs=True
    )
    return rows


@pytest.mark.parametrize(
    ("name", "graph", "encoder"),
    [
        ("tiered", None, "deberta"),
        ("tiered", "simple", "bert"),
        ("tiered", "complex", "roberta"),
        ("story", None, "deberta-v2"),
        ("story", "complex", "roberta"),
    ],
)
def test_every_parameter_gets_a_gradient_and_reaches_the_optimiser(make, trip, name, graph, encoder):
    model = make(name, graph, encoder=encoder).train()
    optimised = {id(w) for group in make_optimizer(model, trial()).param_groups for w in group["params"]}
    model.losses(model.group(trip["train"][:4]))["loss"].backward()
    assert [key for key, w in model.named_parameters() if w.grad is None or not w.grad.any()] == []
    assert optimised == set(map(id, model.parameters()))


@pytest.mark.parametrize("losses", LOSS_WEIGHTS)
def test_the_four_loss_configurations(make, trip, losses):
    model = make("tiered", losses=losses)
    found = model.losses(model.group(trip["train"][:2]))
    parts = [found[name].item() for name in ("precondition", "effect", "conflict", "story")]
    assert found["loss"].item() == pytest.approx(np.dot(parts, LOSS_WEIGHTS[losses]))


def test_conflict_targets_mark_both_sentences_of_the_implausible_story(trip):
    pair = trip["train"][0]
    targets = dict(zip(pair.implausible.entities, conflict_targets(pair, 1).tolist(), strict=True))
    assert (targets["desk lamp"], targets["notebook"]) == ([0, 1, 0, 1, 0], [0] * 5)
    assert not conflict_targets(pair, 0).any()


@pytest.mark.parametrize("name", ["tiered", "story"])
@torch.no_grad()
def test_nothing_is_encoded_twice(make, trip, name):
    model = make(name)
    rows, texts = encoded(model), {Text.of(story) for pair in trip["test"] for story in pair.stories}
    model.predict(trip["test"])
    assert len(rows) == len(texts if name == "story" else {slot for text in texts for slot in text.slots()})


@pytest.mark.parametrize("graph", [None, "complex"])
@torch.no_grad()
def test_swapping_the_stories_or_removing_the_labels_changes_no_prediction(make, trip, graph):
    model, pairs = make("story", graph), trip["test"]
    expected = predictions_of(model, pairs)
    swapped = predictions_of(model, [replace(pair, stories=pair.stories[::-1]) for pair in pairs])
    assert [replace(given, plausible=1 - given.plausible) for given in swapped] == expected
    bare = [
        replace(
            p, base="", plausible=0, conflict=[], stories=[Story(s.sentences, s.entities) for s in p.stories]
        )
        for p in pairs
    ]
    assert predictions_of(model, bare) == expected


@pytest.mark.parametrize("name", ["tiered", "story"])
@torch.no_grad()
def test_a_story_is_read_alike_whatever_is_read_beside_it(make, trip, name):
    model = make(name, "complex")
    for text, among_others in list(model.read_pairs(trip["test"]).items())[:4]:
        (alone,) = model.read([text])
        assert torch.allclose(alone.conflicts, among_others.conflicts, atol=1e-4)
        assert torch.allclose(alone.states, among_others.states, atol=1e-4)


def test_story_learns_to_explain_and_withholds_no_state(make, trip):
    model, pairs = make("story"), trip["train"][:4]
    history, _ = fit(model, model.group(pairs), model.group(pairs), trial(3e-3, 4, steps=80, evaluations=1))
    assert [history.chosen.dev[name] for name in ("consistency", "verifiability", "explained")] == [100] * 3
    with torch.no_grad():
        found = model.eval().predict(pairs)
    for pair, row in zip(pairs, found, strict=True):
        story, given, states = pair.implausible, row.prediction, row.states
        grid = unpack(states.states[1 - pair.plausible], len(story.sentences))
        assert {(s.entity, s.sentence, s.phase, s.attribute) for s in given.states} == {
            (story.entities[e], s, PHASES[p], ATTRIBUTES[a])
            for (e, s, p, a), value in np.ndenumerate(grid)
            if s in given.conflict and value not in (0, DEFAULTS[a])
        }


def test_a_frozen_encoder_reads_each_story_once_in_all_epochs(make, trip):
    model, pairs = make("story"), trip["train"][:6]
    rows = encoded(model)
    fit(model, model.group(pairs), [], trial(epochs=3, freeze_embeddings=True, freeze_layers=2))
    assert len(rows) == len({Text.of(story) for pair in pairs for story in pair.stories})
    with torch.no_grad():
        remembered = model.eval().read_pairs(pairs)
        model.requires_grad_(True)
        for text, reading in model.read_pairs(pairs).items():
            assert torch.allclose(reading.conflicts, remembered[text].conflicts, atol=1e-4)


@torch.no_grad()
def test_a_story_without_entities_gets_a_conflict_but_no_explanation(make, trip):
    pair = trip["test"][0]
    bare = replace(pair, stories=[Story(story.sentences, []) for story in pair.stories])
    (given,) = predictions_of(make("story"), [bare])
    assert len(given.conflict) == 2 and given.explanation is None


def test_tiered_refuses_a_story_that_is_too_long(make):
    with pytest.raises(UserError, match="raise max_sentences"):
        make("tiered").read([Text(("Ann ran.",) * 8, ("Ann",))])


def test_spans_find_sentences_and_whole_words(tiny):
    encoder = Encoder(tiny())
    spans = find_spans(encoder, Text(("Ann has a hot pan.", "Anna drops the pan."), ("Ann", "hot pan")))

    def words(masks):
        return [encoder.tokenizer.decode(np.array(spans.ids)[mask]).strip() for mask in masks]

    assert words(spans.sentences) == ["Ann has a hot pan.", "Anna drops the pan."]
    assert (words(spans.mentions), words(spans.heads)) == (["Ann", "hot pan"], ["Ann", "pan pan"])


@pytest.mark.parametrize(("name", "graph"), [("story", None), ("tiered", "simple")])
def test_a_saved_model_predicts_as_it_did_wherever_it_is_moved(
    tiny, trip, graph_files, tmp_path, name, graph
):
    write_records(data := tmp_path / "pairs.jsonl", trip["dev"][:3])
    schedule = trial(steps=2, evaluations=1)
    jobs.train(tiny(), [data], data, *graph_files, 1.0, design(name, graph), schedule, "", tmp_path / "m")
    moved = (tmp_path / "m").rename(tmp_path / "moved")
    jobs.predict([moved], data, *graph_files, CPU, "", tmp_path / "again.jsonl.gz", tmp_path / "states.jsonl")
    assert (tmp_path / "again.jsonl.gz").read_bytes() == (moved / DEV_PREDICTIONS).read_bytes()


@torch.no_grad()
def test_the_padded_layout_is_that_of_the_authors(tiny, trip):
    model = Padded(Encoder(tiny()), 7).eval()
    model.pad_for(trip["test"])
    rows = encoded(model)
    model.predict(trip["test"][:2])
    most = max(len(story.entities) for pair in trip["test"] for story in pair.stories)
    assert np.shape(rows) == (2 * 2 * most * 7, 16)


def test_the_speed_table_has_its_rows_and_columns(tiny, trip, tmp_path):
    write_records(data := tmp_path / "pairs.jsonl", trip["dev"])
    time_story_models(tiny(), [data], data, 1, 2, CPU, tmp_path / "timings")
    write_speed([tmp_path / "timings"], [tmp_path / "speed.tsv"])
    header, *rows = (line.split("\t") for line in (tmp_path / "speed.tsv").read_text().splitlines())
    assert header == ["task", "baseline", "baseline_seconds", "seconds", "ratio"]
    assert [row[0] for row in rows] == [
        f"trip_{m}_{p}" for m in ("story", "tiered") for p in ("train", "predict")
    ]
