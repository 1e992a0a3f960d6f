from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

if Path("config.yaml").exists():

    configfile: "config.yaml"


report: "rules/report/workflow.rst"


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/own_data.smk"
include: "rules/knowledge.smk"
include: "rules/augment.smk"
include: "rules/graphs.smk"
include: "rules/train.smk"
include: "rules/serving.smk"
include: "rules/explanations.smk"
include: "rules/evaluate.smk"
include: "rules/publish.smk"
include: "rules/benchmarks.smk"


rule all:
    default_target: True
    input:
        rules.report.input,
        rules.train.input,
        rules.predict.input,


onstart:
    stop_without_gpu()
    tie_jobs_to_this_run()


onsuccess:
    say_where_results_are()
