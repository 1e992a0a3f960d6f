import pytest
import torch
from transformers import GenerationConfig

from commonwhy.benchmarks.objects import compare
from commonwhy.data.atomic import Triple
from commonwhy.errors import UserError
from commonwhy.knowledge.decoding import Decoder
from commonwhy.knowledge.finetune import ObjectModel, balanced, finetune, with_names
from commonwhy.knowledge.generate import generate, open_decoder
from commonwhy.knowledge.int8 import quantize
from commonwhy.knowledge.objects import Generation, Inference, make_prompt, read_inferences
from commonwhy.knowledge.settings import Finetuning
from commonwhy.records import read_json, read_records, write_records
from support import CPU

PROMPT = "{head} {relation} [GEN]"
TAILS = {"xNeed": "to open the door of the kitchen", "xWant": "to rest", "xAttr": "kind"}
TRIPLES = [Triple(head, *item) for head in ("Ann runs", "Tom eats a pie") for item in TAILS.items()]


@pytest.fixture(scope="module")
def object_model(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("knowledge")
    write_records(data := folder / "triples.jsonl", TRIPLES)
    settings = Finetuning(steps=400, evaluations=1, learning_rate=3e-3, batch_size=6)
    finetune(tiny("bart"), data, data, PROMPT, settings, CPU, "", folder / "model")
    return folder / "model"


def test_a_tuned_model_gives_its_tails_as_transformers_would(object_model):
    decoder = Decoder(object_model, CPU)
    prompts = [make_prompt(PROMPT, triple.head, triple.relation) for triple in TRIPLES]
    decoded = decoder(prompts, 20)
    assert [result.text for result in decoded] == [triple.tail for triple in TRIPLES]
    greedy = GenerationConfig(max_new_tokens=20, output_scores=True, return_dict_in_generate=True)
    for prompt, ours in zip(prompts, decoded, strict=True):
        theirs = decoder.model.generate(torch.tensor([decoder.tokenizer(prompt)["input_ids"]]), greedy)
        scores = decoder.model.compute_transition_scores(
            theirs.sequences, theirs.scores, normalize_logits=True
        )
        assert ours.log_probability == pytest.approx(scores.sum().item(), abs=2e-3)
    assert [result.finished for result in decoder(prompts[:1], 3)] == [False]


def test_eight_bits_give_the_same_tails(object_model, tmp_path):
    quantize(object_model, tmp_path / "int8")
    prompts = [make_prompt(PROMPT, triple.head, triple.relation) for triple in TRIPLES]
    small, whole = (open_decoder(folder, CPU)(prompts, 20) for folder in (tmp_path / "int8", object_model))
    assert [result.text for result in small] == [triple.tail for triple in TRIPLES]
    assert [r.log_probability for r in small] == pytest.approx([r.log_probability for r in whole], abs=0.3)


def test_an_overlong_prompt_is_refused(object_model):
    with pytest.raises(UserError, match="the limit is 512"):
        Decoder(object_model, CPU)(["word " * 600], 4)


def test_shards_cover_each_context_once_and_record_their_method(object_model, questions, tmp_path):
    write_records(data := tmp_path / "questions.jsonl", questions)
    for shard in range(2):
        files = [tmp_path / f"{name}{shard}" for name in ("objects", "method", "counts")]
        generate(object_model, data, 1.0, 0, "xNeed", shard, 2, PROMPT, 8, CPU, "", *files)
    heads = [row.head for row in read_records(Inference, *tmp_path.glob("objects*"))]
    assert sorted(heads) == sorted({question.context for question in questions})
    method = read_json(Generation, tmp_path / "method0")
    assert (method.prompt, method.decoding, method.max_tokens) == (PROMPT, "greedy", 8)


def test_interrupted_generation_repeats_one_piece(object_model, questions, tmp_path, monkeypatch):
    write_records(data := tmp_path / "questions.jsonl", questions)
    monkeypatch.setattr("commonwhy.knowledge.generate.PIECE", 4)
    decode, asked = Decoder.__call__, []

    def failing_once(self, prompts, max_tokens):
        asked.append(prompts)
        if len(asked) == 3:
            raise OSError("No space left on device")
        return decode(self, prompts, max_tokens)

    def run(folder):
        files = [tmp_path / folder / name for name in ("objects", "method", "counts")]
        generate(object_model, data, 1.0, 0, "xNeed", 0, 1, PROMPT, 8, CPU, "", *files)
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    whole = run("whole")
    monkeypatch.setattr(Decoder, "__call__", failing_once)
    with pytest.raises(OSError):
        run("broken")
    assert not (tmp_path / "broken/objects").exists()
    assert run("broken") == whole
    assert [asked.count(prompts) for prompts in asked[:3]] == [1, 1, 2]


def test_targets_keep_the_start_token_and_a_space(tiny):
    model = ObjectModel(tiny("bart"), PROMPT)
    assert model.tokenizer.decode(model.targets([Triple("", "", "kind")])[0]) == "<s> kind</s>"


def test_people_get_names_and_relations_equal_shares():
    named = with_names(Triple("PersonX thanks PersonY", "xWant", "to hug person y"))
    assert "person" not in f"{named.head} {named.tail}".lower()
    assert named.head.split()[-1] == named.tail.split()[-1] != named.head.split()[0]
    uneven = [Triple(str(n), "xWant", "a") for n in range(50)] + [
        Triple(str(n), "Causes", "a") for n in range(5)
    ]
    assert [triple.relation for triple in balanced(uneven, 10)].count("Causes") == 5
    assert balanced([*uneven[-1:], Triple("a", "Causes", "none"), *uneven[:1]], 9, ["Causes"]) == uneven[-1:]


def test_rouge_treats_none_alike_for_every_model():
    references = [["none", "to eat"], ["to go home", "to rest"], ["none"]]
    rows = compare(references, {"a": ["none", "to go out", "none"], "b": ["to eat", "to rest", "sad"]})
    assert [round(row["rouge_l"].value) for row in rows] == [89, 67]
    assert [(row["answered"], round(row["rouge_l_answered"].value)) for row in rows] == [(1, 67), (1, 100)]


def test_none_is_no_step(tmp_path):
    write_records(tmp_path / "o", [Inference("a", "xWant", "None.", 0), Inference("b", "xWant", "to go", 0)])
    assert {head: len(steps) for head, steps in read_inferences([tmp_path / "o"]).items()} == {"a": 0, "b": 1}
