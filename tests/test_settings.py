import re
from dataclasses import MISSING, fields

import pytest
import yaml

from commonwhy.augmentation.settings import Augment, Eda, Translation
from commonwhy.data.sources import Source
from commonwhy.errors import UserError
from commonwhy.experiments import Experiment
from commonwhy.explanations.settings import Explanations, Sheet
from commonwhy.graphs.settings import EncoderVectors, Graphs, ParserTraining
from commonwhy.knowledge.settings import Finetuning, Knowledge
from commonwhy.own.settings import OwnQuestions, OwnStories, QuestionColumns, StoryColumns
from commonwhy.planning.fingerprints import imported
from commonwhy.planning.load import load_settings
from commonwhy.planning.settings import Benchmarks, Settings
from commonwhy.training.settings import Hardware, Schedule
from support import ROOT


def load(**config):
    return load_settings(config, ROOT / "presets")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"presett": "cpu"}, "presett: no such setting; did you mean preset"),
        ({"preset": "gpu"}, "none of demo, cpu, paper"),
        ({"threads": "many"}, "threads: Input should be a valid integer"),
        ({"experiments": {"story": {"epochs": 0}}}, "experiments.story.epochs: Input should be greater"),
        ({"experiments": {"story": {"losses": "all"}}}, "losses: only tiered models"),
        ({"experiments": {"new": {"model": "story"}}}, "experiments.new.encoder: Field required"),
        ({"experiments": {"../up": {"model": "story", "encoder": "minilm"}}}, "a name has only letters"),
        ({"experiments": {"latent": {"relations": "xAttr"}}}, "add xAttr to knowledge.relations"),
        ({"experiments": {"story": {"holdout": 0, "batch_size": [1, 2]}}}, "no dev split to choose"),
        ({"knowledge": {"relations": ["Cause"]}}, "'Cause' is none of"),
        ({"run": "stroy"}, "there is no experiment 'stroy'"),
    ],
)
def test_a_bad_setting_is_named(config, message):
    with pytest.raises(UserError, match=re.escape(message)):
        load(**config)


def test_strings_from_the_command_line_get_their_types():
    given = {"freeze_embeddings": "false", "learning_rate": "1e-5", "seeds": "1, 2", "steps": "null"}
    tiered = load(experiments={"tiered": given}).experiments["tiered"]
    assert [getattr(tiered, key) for key in given] == [False, [1e-5], [1, 2], None]


def test_a_local_copy_does_not_inherit_the_official_checksum():
    assert load(preset="cpu").sources["trip"].checksum
    assert load(preset="cpu", sources={"trip": "mine.json"}).sources["trip"] == Source("mine.json")


SECTIONS = {
    "General": [("", Settings), ("hardware.", Hardware), ("benchmarks.", Benchmarks)],
    "Knowledge": [("", Knowledge), ("finetune.", Finetuning)],
    "Explanations": [("", Explanations), ("sheet.", Sheet)],
    "Own questions": [("", OwnQuestions), ("columns.", QuestionColumns)],
    "Own stories": [("", OwnStories), ("columns.", StoryColumns)],
    "Augmentation": [("", Augment), ("eda.", Eda), ("translation.", Translation)],
    "Graphs": [("", Graphs), ("train_parser.", ParserTraining), ("make_vectors.", EncoderVectors)],
    "Experiments": [("", Experiment)],
    "Schedule": [("", Schedule)],
}


@pytest.mark.parametrize("section", SECTIONS)
def test_the_docs_give_each_setting_with_its_default(section):
    text = (ROOT / "docs/settings.md").read_text().split(f"\n## {section}\n")[1].split("\n## ")[0]
    documented = dict(re.findall(r"^\| `([\w.]+)` \| (.*?) ?\|", text, re.MULTILINE))
    declared = {
        prefix + field.name: field.default
        for prefix, kind in SECTIONS[section]
        for field in fields(kind)
        if kind is Schedule or not (issubclass(kind, Schedule) and hasattr(Schedule, field.name))
    }
    assert documented.keys() == declared.keys()
    for key, default in declared.items():
        assert default is MISSING or yaml.safe_load(documented[key].strip("`")) == default, key


def test_the_conda_environment_has_the_pinned_versions():
    pinned = {line for line in (ROOT / "envs/pinned.txt").read_text().splitlines() if line[0] != "#"}
    conda = yaml.safe_load((ROOT / "envs/commonwhy.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(conda) == {line for line in pinned if not line.startswith("snakemake")}


@pytest.mark.parametrize("job", ["qa.jobs", "stories.jobs", "knowledge.generate", "knowledge.finetune"])
def test_jobs_for_a_gpu_node_import_no_library_of_the_other_stages(job):
    barred = r"^\s*(?:from|import) (snakemake|datasets|stanza|nltk|nlpaug|pydantic)"
    for module in imported(job) | imported("job"):
        source = (ROOT / "workflow_scripts/commonwhy" / f"{module.replace('.', '/')}.py").read_text()
        assert not re.search(barred, source, re.MULTILINE), module
