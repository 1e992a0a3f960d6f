rule predict:
    input:
        targets.predict(plan),


rule bundle:
    input:
        unpack(lambda w: serving.bundle_inputs(plan, w.name)),
    output:
        folder=directory(f"{OUT}/{TRAINED}/{{name}}"),
    log:
        f"{OUT}/logs/bundle/{{name}}.log",
    conda:
        ENV
    threads: settings.threads
    resources:
        gpu=lambda w: GPU * (plan.experiment(w.name).task == "trip"),
        mem_mb=growing(8000),
        runtime="1h",
    params:
        **job(
            "serving.bundle:bundle",
            lambda w: serving.bundle_settings(plan, w.name),
            unused_modules,
        ),
    shell:
        SHELL


rule ask:
    input:
        model=rules.bundle.output.folder,
        source=lambda w: plan.source(settings.questions.predict),
    output:
        predictions=f"{OUT}/predictions/own/socialiqa/{{name}}.jsonl",
    log:
        f"{OUT}/logs/ask/{{name}}.log",
    conda:
        ENV
    threads: settings.threads
    resources:
        gpu=GPU,
        mem_mb=growing(8000),
        runtime="4h",
    params:
        **job(
            "serving.jobs:ask",
            lambda w: serving.predict_settings(plan, "socialiqa"),
            unused_modules,
        ),
    shell:
        SHELL


use rule ask as check with:
    input:
        model=rules.bundle.output.folder,
        source=lambda w: plan.source(settings.stories.predict),
    output:
        predictions=f"{OUT}/predictions/own/trip/{{name}}.jsonl",
    log:
        f"{OUT}/logs/check/{{name}}.log",
    params:
        **job(
            "serving.jobs:check",
            lambda w: serving.predict_settings(plan, "trip"),
            unused_modules,
        ),
