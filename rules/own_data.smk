rule own_questions:
    input:
        source=lambda w: plan.source(settings.questions.file(w.split)),
    output:
        records=f"{OUT}/data/own/socialiqa/{{split}}.jsonl",
        counts=f"{OUT}/counts/data/own/socialiqa/{{split}}.jsonl",
    log:
        f"{OUT}/logs/own_questions/{{split}}.log",
    priority: 1  # a slip in the file should stop the run before the long jobs start
    localrule: True
    conda:
        ENV
    params:
        **job(
            "own.convert:convert_questions",
            lambda w: plan.own_settings("socialiqa", w.split) | {"labels": settings.questions.labels},
        ),
    shell:
        SHELL


rule own_stories:
    input:
        source=lambda w: plan.source(settings.stories.file(w.split)),
        parser=plan.parser(),
    output:
        records=f"{OUT}/data/own/trip/{{split}}.jsonl",
        counts=f"{OUT}/counts/data/own/trip/{{split}}.jsonl",
    log:
        f"{OUT}/logs/own_stories/{{split}}.log",
    priority: 1
    conda:
        ENV
    resources:
        mem_mb=growing(8000),
        runtime="1h",
    params:
        **job(
            "own.convert:convert_stories",
            lambda w: plan.own_settings("trip", w.split)
            | {"first_sentence": settings.stories.first_sentence},
        ),
    shell:
        SHELL
