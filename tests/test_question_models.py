import math
from dataclasses import replace

import pytest
import torch

from commonwhy.knowledge.objects import Inference
from commonwhy.qa.base import Example
from commonwhy.qa.jobs import build
from commonwhy.qa.rationales import by_likelihood, by_rule
from commonwhy.qa.settings import QuestionDesign
from commonwhy.training.encoder import Encoder

STEPS = [
    Inference("", relation, text, log_probability)
    for relation, text, log_probability in (
        ("xNeed", "to practise", -3.0),
        ("xWant", "to go home and rest for a while", -1.0),
        ("xAttr", "kind", -2.0),
        ("xReact", "glad", -4.0),
    )
]


def make(tiny, model="latent", object_likelihood=False):
    torch.manual_seed(0)
    network = build(QuestionDesign(model, object_likelihood), lambda: Encoder(tiny()))
    for name, weight in network.named_parameters():  # at their first size, every text scores nearly alike
        if weight.dim() == 2 and "embeddings" not in name:
            torch.nn.init.normal_(weight, std=0.3)
    return network.eval()


def normalised(logits):
    return [math.exp(logit) / sum(map(math.exp, logits)) for logit in logits]


@pytest.mark.parametrize("object_likelihood", [False, True])
@torch.no_grad()
def test_the_marginal_and_the_posterior_match_a_brute_force_sum(tiny, questions, object_likelihood):
    model = make(tiny, object_likelihood=object_likelihood)
    examples = [Example(question, STEPS[: 4 - index]) for index, question in enumerate(questions[:3])]
    losses = []
    for example, answer in zip(examples, model.predict(examples), strict=True):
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


@pytest.mark.parametrize("name", ["baseline", "latent"])
def test_every_parameter_gets_a_gradient(tiny, questions, name):
    model = make(tiny, name).train()
    model.losses([Example(question, STEPS) for question in questions[:2]])["loss"].backward()
    assert [key for key, w in model.named_parameters() if w.grad is None or not w.grad.any()] == []


@torch.no_grad()
def test_the_gold_answer_changes_no_prediction(tiny, questions):
    model = make(tiny)
    changed = [replace(question, answer=(question.answer + 1) % 3) for question in questions]
    first, second = (model.predict([Example(q, STEPS) for q in asked]) for asked in (questions, changed))
    assert first == second


@torch.no_grad()
def test_a_question_whose_objects_are_all_none_is_still_answered(tiny, questions):
    (answer,) = make(tiny).predict([Example(questions[0], [])])
    assert answer.answer in range(3) and answer.steps == []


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
