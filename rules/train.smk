TRIAL = "{name}/seed{seed}/lr{rate}_batch{batch}"
SOCIALIQA, TRIP = (Place(task, "{name}", "{seed}") for task in ("socialiqa", "trip"))


rule train:
    input:
        targets.train(plan),


rule train_socialiqa:
    input:
        unpack(lambda w: training.training_inputs(plan, w.name, w.seed)),
    output:
        model=directory(f"{OUT}/models/socialiqa/{TRIAL}"),
    log:
        f"{OUT}/logs/train/socialiqa/{TRIAL}.log",
    benchmark:
        f"{OUT}/timings/train/socialiqa/{TRIAL}.tsv"
    conda:
        ENV
    threads: settings.threads
    resources:
        gpu=GPU,
        mem_mb=growing(16000),
        runtime="24h",
    params:
        **job("qa.jobs:train", lambda w: training.training_settings(plan, **w), unused_modules),
    shell:
        SHELL


use rule train_socialiqa as train_trip with:
    output:
        model=directory(f"{OUT}/models/trip/{TRIAL}"),
    log:
        f"{OUT}/logs/train/trip/{TRIAL}.log",
    benchmark:
        f"{OUT}/timings/train/trip/{TRIAL}.tsv"
    params:
        **job(
            "stories.jobs:train",
            lambda w: training.training_settings(plan, **w),
            unused_modules,
        ),


rule predict_socialiqa:
    """On test, with the point of the grid that did best on dev."""
    input:
        unpack(lambda w: training.prediction_inputs(plan, w.name, w.seed)),
    output:
        predictions=f"{OUT}/{SOCIALIQA.predictions}",
        joints=f"{OUT}/{SOCIALIQA.file(TEST_JOINTS)}",
    log:
        f"{OUT}/logs/predict/socialiqa/{{name}}/seed{{seed}}.log",
    conda:
        ENV
    threads: settings.threads
    resources:
        gpu=GPU,
        mem_mb=growing(8000),
        runtime="2h",
    params:
        **job(
            "qa.jobs:predict",
            lambda w: {"hardware": settings.hardware},
            unused_modules,
        ),
    shell:
        SHELL


use rule predict_socialiqa as predict_trip with:
    output:
        predictions=f"{OUT}/{TRIP.predictions}",
        states=f"{OUT}/{TRIP.file(TEST_STATES)}",
    log:
        f"{OUT}/logs/predict/trip/{{name}}/seed{{seed}}.log",
    params:
        **job(
            "stories.jobs:predict",
            lambda w: {"hardware": settings.hardware},
            unused_modules,
        ),


rule record_socialiqa:
    input:
        unpack(lambda w: recording.record_inputs(plan, w.name, w.seed)),
    output:
        record=f"{OUT}/{SOCIALIQA.file(RUN)}",
        on_dev=[f"{OUT}/{SOCIALIQA.file(DEV_PREDICTIONS)}"],
    log:
        f"{OUT}/logs/record/socialiqa/{{name}}/seed{{seed}}.log",
    localrule: True
    conda:
        ENV
    params:
        **job("reporting.record:record_run", lambda w: recording.record_settings(plan, w.name, w.seed)),
    shell:
        SHELL


use rule record_socialiqa as record_trip with:
    output:
        record=f"{OUT}/{TRIP.file(RUN)}",
        on_dev=[f"{OUT}/{TRIP.file(name)}" for name in (DEV_PREDICTIONS, DEV_STATES)],
    log:
        f"{OUT}/logs/record/trip/{{name}}/seed{{seed}}.log",
