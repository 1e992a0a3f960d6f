rule augment:
    input:
        targets.augment(plan),


rule eda:
    input:
        train=lambda w: plan.data("trip", "train", w.division),
        words=plan.synonyms(),
    output:
        pairs=f"{OUT}/augment/{{division}}/eda.jsonl",
        counts=f"{OUT}/counts/augment/{{division}}/eda.jsonl",
    log:
        f"{OUT}/logs/eda/{{division}}.log",
    conda:
        ENV
    params:
        **job(
            "augmentation.eda:augment",
            lambda w: {
                "settings": settings.augment.eda,
                "stories": settings.augment.stories,
                "division": w.division,
            },
        ),
    shell:
        SHELL


rule back_translate:
    input:
        train=lambda w: plan.data("trip", "train", w.division),
        out_model=plan.source(settings.augment.translation.out_model),
        back_model=plan.source(settings.augment.translation.back_model),
    output:
        pairs=f"{OUT}/augment/{{division}}/translation.jsonl",
        counts=f"{OUT}/counts/augment/{{division}}/translation.jsonl",
    log:
        f"{OUT}/logs/back_translate/{{division}}.log",
    benchmark:
        f"{OUT}/timings/back_translate/{{division}}.tsv"
    conda:
        ENV
    threads: settings.threads
    resources:
        gpu=GPU,
        mem_mb=growing(8000),
        runtime="1h",
    params:
        **job(
            "augmentation.translate:augment",
            lambda w: {
                "out_prefix": settings.augment.translation.out_prefix,
                "back_prefix": settings.augment.translation.back_prefix,
                "stories": settings.augment.stories,
                "hardware": settings.hardware,
                "division": w.division,
            },
        ),
    shell:
        SHELL
