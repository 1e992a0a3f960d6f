import math
from copy import deepcopy
from dataclasses import replace

import pytest
import torch

from commonwhy.explanations.untrained import by_likelihood, by_rule
from commonwhy.knowledge.objects import Inference
from commonwhy.qa.base import Example
from commonwhy.qa.models import build
from commonwhy.qa.settings import QuestionDesign
from commonwhy.training.encoder import Encoder
from commonwhy.training.loop import fit
from commonwhy.training.settings import Hardware
from support import trial

STEPS = [
    Inference("", relation, text, log_probability)
    for relation, text, log_probability in (
        ("xNeed", "to practise", -3.0),
        ("xWant", "to go home and rest for a while", -1.0),
        ("xAttr", "kind", -2.0),
        ("xReact", "glad", -4.0),
    )
]


def make(tiny, model="latent", object_likelihood=False, kind="bert", **design):
    torch.manual_seed(0)
    network = build(QuestionDesign(model, object_likelihood, **design), lambda _: Encoder(tiny(kind)))
    for name, weight in network.named_parameters():  # at their first size, every text scores nearly alike
        if weight.dim() == 2 and "embeddings" not in name:
            torch.nn.init.normal_(weight, std=0.3)
    return network.eval()


def predict(model, examples):
    return [joint.prediction() for joint in model.assess(examples)]


def normalised(logits):
    return [math.exp(logit) / sum(map(math.exp, logits)) for logit in logits]


@pytest.mark.parametrize("object_likelihood", [False, True])
@torch.no_grad()
def test_the_marginal_and_the_posterior_match_a_brute_force_sum(tiny, questions, object_likelihood):
    model = make(tiny, object_likelihood=object_likelihood)
    examples = [Example(question, STEPS[: 4 - index]) for index, question in enumerate(questions[:3])]
    losses = []
    for example, answer in zip(examples, predict(model, examples), strict=True):
        q, steps = example.question, example.steps
        prior = normalised(
            [
                model.relations([(q.context, q.question, s.relation)]).item()
                + object_likelihood * s.log_probability
                for s in steps
            ]
        )
        given_step = [
            normalised(
                [model.answers([(q.context, s.relation, s.object, q.question, c)]).item() for c in q.choices]
            )
            for s in steps
        ]
        marginal = [sum(p * row[c] for p, row in zip(prior, given_step, strict=True)) for c in range(3)]
        best = marginal.index(max(marginal))
        posterior = {s.relation: prior[i] * given_step[i][best] / marginal[best] for i, s in enumerate(steps)}
        top = sorted(posterior, key=posterior.get, reverse=True)[:3]
        assert answer.answer == best
        assert [step.relation for step in answer.steps] == top
        assert [step.probability for step in answer.steps] == pytest.approx(
            [posterior[r] for r in top], abs=2e-4
        )
        losses.append(-math.log(marginal[q.answer]))
    assert model.losses(examples)["loss"].item() == pytest.approx(sum(losses) / 3, abs=1e-4)


@pytest.mark.parametrize("name", ["baseline", "latent", "packed"])
def test_every_parameter_gets_a_gradient(tiny, questions, name):
    model = make(tiny, name).train()
    model.losses([Example(question, STEPS) for question in questions[:2]])["loss"].backward()
    assert [key for key, w in model.named_parameters() if w.grad is None or not w.grad.any()] == []


@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta-v2"])
@pytest.mark.parametrize("name", ["baseline", "packed"])
def test_training_in_bf16_keeps_to_the_masks_of_fp32(tiny, questions, name, kind):
    model, examples = make(tiny, name, kind=kind), [Example(question, STEPS) for question in questions[:4]]

    def joints(precision):
        barely = replace(trial(1e-9, steps=1), hardware=Hardware("cpu", precision))
        _, found = fit(deepcopy(model), examples, examples, barely)
        return torch.tensor([joint.log_probabilities for joint in found]).exp()

    torch.testing.assert_close(joints("bf16"), joints("fp32"), atol=0.02, rtol=0)


@pytest.mark.parametrize("name", ["latent", "packed"])
@torch.no_grad()
def test_the_gold_answer_changes_no_step(tiny, questions, name):
    model = make(tiny, name)
    changed = [replace(question, answer=(question.answer + 1) % 3) for question in questions]
    first, second = (predict(model, [Example(q, STEPS) for q in asked]) for asked in (questions, changed))
    assert first == second


@pytest.mark.parametrize("name", ["latent", "packed"])
@torch.no_grad()
def test_a_question_whose_objects_are_all_none_is_still_answered(tiny, questions, name):
    (answer,) = predict(make(tiny, name), [Example(questions[0], [])])
    assert answer.answer in range(3) and answer.steps == []


@pytest.mark.parametrize("prefix", ["both", "context", "none"])
@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta-v2"])
@torch.no_grad()
def test_packed_texts_read_only_what_they_should(tiny, questions, kind, prefix):
    model = make(tiny, "packed", kind=kind, prefix=prefix)
    question = questions[0]
    (alone,) = model.read([Example(question, STEPS)])
    plain = model.answers.encoder.sentences([step.object for step in STEPS])
    torch.testing.assert_close(alone.objects, plain, atol=1e-4, rtol=0)

    turned = replace(question, choices=["one more choice, and a long one", *question.choices[::-1]])
    other, _ = model.read([Example(turned, STEPS[:2]), Example(questions[1], STEPS)])
    torch.testing.assert_close(other.by_text[1:].flip(0).log_softmax(0), alone.by_text, atol=1e-4, rtol=0)

    (elsewhere,) = model.read([Example(replace(question, context=questions[5].context), STEPS)])
    assert not torch.allclose(elsewhere.by_text, alone.by_text, atol=1e-3)
    torch.testing.assert_close(elsewhere.choices, alone.choices, atol=1e-4, rtol=0)


@pytest.mark.parametrize("prefix", ["both", "context", "none"])
@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta-v2"])
@torch.no_grad()
def test_only_with_no_prefix_does_packed_score_the_text_as_its_baseline_does(tiny, questions, kind, prefix):
    baseline, packed = make(tiny, "baseline", kind=kind), make(tiny, "packed", kind=kind, prefix=prefix)
    packed.begin(baseline.answers)
    batch = [Example(question, STEPS) for question in questions[:3]]
    by_text = torch.stack([reading.by_text for reading in packed.read(batch)])
    assert torch.allclose(by_text, torch.cat(baseline.log_joint(batch)), atol=1e-4) == (prefix == "none")


@torch.no_grad()
def test_a_shared_context_is_read_once(tiny, questions):
    question, lengths = questions[0], []
    for prefix in ("context", "none"):
        model = make(tiny, "packed", prefix=prefix)
        encoder = model.answers.encoder
        encoder.transformer.register_forward_hook(lambda *call: lengths.append(call[2][0].shape[1]))
        model.assess([Example(question, [])])
    after_first = len(encoder.tokenize([question.context])["input_ids"][0]) - 1
    assert lengths[0] == lengths[1] - 2 * after_first + 1  # the prefix has a first token of its own


@torch.no_grad()
def test_packed_takes_one_pass(tiny, questions):
    model, passes = make(tiny, "packed"), []
    model.answers.encoder.transformer.register_forward_hook(lambda *call: passes.append(call[2][0].shape[0]))
    (joint,) = model.assess([Example(questions[0], STEPS)])
    assert passes == [1]
    assert torch.tensor(joint.log_probabilities).exp().sum().item() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("name", ["latent", "packed"])
@torch.no_grad()
def test_a_fall_is_what_the_model_does_without_that_step(tiny, questions, name):
    model = make(tiny, name)
    (whole,) = model.assess([Example(questions[0], STEPS)])
    without = model.assess([Example(questions[0], STEPS[:i] + STEPS[i + 1 :]) for i in range(len(STEPS))])
    falls = [whole.choices[whole.answer] - joint.choices[whole.answer] for joint in without]
    assert whole.falls() == pytest.approx(falls, abs=2e-4)
    assert max(map(abs, falls)) > 1e-3


@pytest.mark.parametrize(
    ("question", "relation"),
    [
        ("How would you describe Kai?", "xAttr"),
        ("How would Kai feel afterwards?", "xReact"),
        ("What does Kai need to do before this?", "xNeed"),
        ("What will Kai want to do next?", "xWant"),
    ],
)
def test_the_rule_goes_by_the_wording(question, relation):
    assert [step.relation for step in by_rule(question, STEPS)] == [relation]


def test_the_likelihood_baseline_ranks_by_the_object_model():
    assert [step.relation for step in by_likelihood(STEPS)] == ["xWant", "xAttr", "xNeed"]


@pytest.mark.parametrize("name", ["latent", "packed"])
def test_a_model_starts_from_a_trained_one(tiny, name):
    trained, model = make(tiny, "baseline").answers, make(tiny, name)
    for weight in trained.parameters():
        torch.nn.init.normal_(weight)
    model.begin(trained)
    assert all(map(torch.equal, model.answers.parameters(), trained.parameters(), strict=True))
